"""Files, archives and changes in a repository -> verdicts."""

from aicd.scan.api import scan_paths
from aicd.scan.decide.results import FileResult, Rollup
from aicd.scan.decide.rollup import roll_up
from aicd.scan.diff import scan_diff
from aicd.scan.find.likeness import Copy, find_copies
from aicd.scan.find.pairs import closest_pairs, clusters
from aicd.scan.find.starter import most_of
from aicd.scan.history.api import read_history
from aicd.scan.results import Scan, by_folder, by_language, by_submission
from aicd.scan.score.files import Span
from aicd.scan.values.documents import EXCLUDED
from aicd.scan.values.findings import CLASSMATE, KNOWN_SOLUTION, MODEL_ANSWER, REFERENCE, Grade, Match, Pair
from aicd.scan.values.known import KnownCode

__all__ = [
    "CLASSMATE",
    "EXCLUDED",
    "KNOWN_SOLUTION",
    "MODEL_ANSWER",
    "REFERENCE",
    "Copy",
    "FileResult",
    "Grade",
    "KnownCode",
    "Match",
    "Pair",
    "Rollup",
    "Scan",
    "Span",
    "by_folder",
    "by_language",
    "by_submission",
    "closest_pairs",
    "clusters",
    "find_copies",
    "most_of",
    "read_history",
    "roll_up",
    "scan_diff",
    "scan_paths",
]
