"""The sheet, a CSV file with a row for each submission."""

from typing import TextIO

from aicd.output.cells import write_sheet_rows
from aicd.scan.reports.pairs import pairs_by_name
from aicd.scan.results import Scan, overall

SHEET_COLUMNS = (
    *("submission", "verdict", "reason", "highest_score", "files", "judged_files", "flagged_files"),
    *("lines", "flagged_lines", "flagged_share", "skipped_files", "note", "score", "rank", "found", "closest"),
)
_SHEET_NOTE = "a lead, not proof"


def write_sheet(scan: Scan, out: TextIO) -> None:
    closest = {name: own[0].second for name, own in pairs_by_name(scan.pairs).items()}
    rows = [
        (
            *(it.name, it.verdict, it.reason, it.highest_score, it.files, it.judged_files, it.flagged_files, it.lines),
            it.flagged_lines,
            None if it.share is None else round(it.share, 3),
            it.skipped,
            _SHEET_NOTE if it.flagged_lines else None,
            *(it.score, it.rank, it.found or None, closest.get(it.name)),
        )
        for it in scan.submissions or [overall(scan)]
    ]
    write_sheet_rows(out, SHEET_COLUMNS, rows)
