"""Files, archives and changes in a repository -> verdicts."""

from aicd.scan.api import scan_paths
from aicd.scan.diff import scan_diff
from aicd.scan.history.api import read_history
from aicd.scan.results import FileResult, Scan, Span
from aicd.scan.score.rollup import Rollup, by_folder, by_language, by_submission, roll_up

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
