"""Pack a commit's message, new lines and reasons, for the history page to unpack when the commit is opened."""

import json
import zlib
from collections.abc import Mapping, Sequence
from typing import Any

from aicd.scan.decide.results import FileResult, strength
from aicd.scan.explain.reasons import Reason
from aicd.scan.history.log import Commit

_MAX_LINES = 2000
_LONGEST_LINE = 500


def listing_of(commit: Commit, files: Sequence[FileResult], reasons: Mapping[str, Sequence[Reason]]) -> bytes:
    """Return a commit's listing as compressed JSON. The most suspicious files come first and get the line budget."""
    records, room = [], _MAX_LINES
    for file in sorted(files, key=strength):
        records.append(_record(file, reasons.get(file.path, ()), room))
        room -= len(records[-1]["lines"])
    return zlib.compress(json.dumps({"message": commit.message, "files": records}).encode(), 3)


def _record(file: FileResult, reasons: Sequence[Reason], room: int) -> dict[str, Any]:
    document = file.document
    new = [at for run in document.added_lines or () for at in run]

    def line(at: int) -> list[Any]:
        cell, number = document.place(at)
        is_flagged = any(it.cell == cell and it.start_line <= number <= it.end_line for it in file.spans)
        return [at, f"{cell}:{number}" if cell else number, document.lines[at][:_LONGEST_LINE], int(is_flagged)]

    return {
        "path": file.path,
        "verdict": file.verdict,
        "reason": file.reason,
        "reasons": [[it.text, bool(it.is_for_model), it.line] for it in reasons],
        "count": len(new),
        "lines": [line(at) for at in new[:room]],
    }
