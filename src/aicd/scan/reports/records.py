"""A scan as JSONL or CSV, and the sheet with a row for each submission."""

import io
import json
from typing import Any, TextIO

from aicd.output.cells import write_table
from aicd.scan.decide.results import FileResult
from aicd.scan.reports.pairs import pairs_by_name
from aicd.scan.results import Scan, overall
from aicd.scan.values.documents import Document

FILE_COLUMNS = tuple(FileResult(document=Document()).record())
SHEET_COLUMNS = (
    *("submission", "verdict", "reason", "highest_score", "files", "judged_files", "flagged_files"),
    *("lines", "flagged_lines", "flagged_share", "skipped_files", "note", "score", "rank", "found", "closest"),
)
_LISTS = ("spans", "findings")
_SHEET_NOTE = "a lead, not proof"


def write_jsonl(scan: Scan, out: TextIO) -> None:
    out.writelines(json.dumps(file.record()) + "\n" for file in scan.files)


def write_csv(scan: Scan, out: TextIO) -> None:
    names = next((list(file.probabilities) for file in scan.files if file.probabilities), [])
    columns = [*FILE_COLUMNS, *["class"] * bool(names), *(f"p_{name}" for name in names)]

    def cells(file: FileResult) -> list[Any]:
        record = file.record() | {f"p_{name}": it for name, it in (file.probabilities or {}).items()}
        return [json.dumps(record[key]) if key in _LISTS else record.get(key) for key in columns]

    write_table(out, columns, map(cells, scan.files))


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
    write_table(sheet := io.StringIO(), SHEET_COLUMNS, rows)
    text = sheet.getvalue()
    # Excel needs the mark to read names with accents.
    out.write(text if text.isascii() else f"\ufeff{text}")
