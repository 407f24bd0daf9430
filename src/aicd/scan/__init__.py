"""Files, archives and changes in a repository -> verdicts."""

from aicd.scan.api import scan_paths
from aicd.scan.decide.results import FileResult, Rollup
from aicd.scan.decide.rollup import roll_up
from aicd.scan.diff import scan_diff
from aicd.scan.history.api import read_history
from aicd.scan.results import Scan, by_folder, by_language, by_submission
from aicd.scan.score.files import Span

__all__ = [
    "FileResult",
    "Rollup",
    "Scan",
    "Span",
    "by_folder",
    "by_language",
    "by_submission",
    "read_history",
    "roll_up",
    "scan_diff",
    "scan_paths",
]
