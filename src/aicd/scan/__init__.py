"""Files, archives and changes in a repository -> verdicts."""

from aicd.scan.api import scan_paths
from aicd.scan.course.api import open_course
from aicd.scan.decide.results import FileResult, Rollup, skip_counts, strength
from aicd.scan.decide.rollup import UNCALIBRATED, roll_up
from aicd.scan.diff import scan_diff
from aicd.scan.find.likeness import Copy, find_copies
from aicd.scan.find.pairs import closest_pairs, clusters
from aicd.scan.find.starter import most_of
from aicd.scan.gate import clean_line, is_clean
from aicd.scan.history.api import read_history
from aicd.scan.policy.contributions import Outcome
from aicd.scan.read.entries import embeds_code, is_notebook
from aicd.scan.reports.comparisons import chance_of_error, comparisons
from aicd.scan.reports.page import write_scan_page
from aicd.scan.reports.pairs import ShortList, short_list
from aicd.scan.reports.wording import LEADS, declarations, false_flags, findings, tally
from aicd.scan.results import Scan, by_folder, by_language, by_submission, overall, strongest_files
from aicd.scan.score.files import Span
from aicd.scan.values.documents import EXCLUDED
from aicd.scan.values.findings import CLASSMATE, KNOWN_SOLUTION, MODEL_ANSWER, REFERENCE, Grade, Match, Pair
from aicd.scan.values.known import KnownCode

__all__ = [
    "CLASSMATE",
    "EXCLUDED",
    "KNOWN_SOLUTION",
    "LEADS",
    "MODEL_ANSWER",
    "REFERENCE",
    "UNCALIBRATED",
    "Copy",
    "FileResult",
    "Grade",
    "KnownCode",
    "Match",
    "Outcome",
    "Pair",
    "Rollup",
    "Scan",
    "ShortList",
    "Span",
    "by_folder",
    "by_language",
    "by_submission",
    "chance_of_error",
    "clean_line",
    "closest_pairs",
    "clusters",
    "comparisons",
    "declarations",
    "embeds_code",
    "false_flags",
    "find_copies",
    "findings",
    "is_clean",
    "is_notebook",
    "most_of",
    "overall",
    "open_course",
    "read_history",
    "roll_up",
    "scan_diff",
    "scan_paths",
    "short_list",
    "skip_counts",
    "strength",
    "strongest_files",
    "tally",
    "write_scan_page",
]
