import json
from typing import Any, TextIO

import attrs

from aicd import Document, Format, write_table
from aicd.scan import FileResult, Scan


@attrs.define(kw_only=True, slots=False)
class Csv(Format):
    """Writes a row for each file, with the fields of the jsonl format. A cell with several values holds JSON."""

    suffixes = (".csv",)

    def write(self, scan: Scan, out: TextIO) -> None:
        names = next((list(file.probabilities) for file in scan.files if file.probabilities), [])
        columns = [*FileResult(document=Document()).record(), *["class"] * bool(names), *(f"p_{it}" for it in names)]
        write_table(out, columns, (_cells(file, columns) for file in scan.files))


def _cells(file: FileResult, columns: list[str]) -> list[Any]:
    record = file.record() | {f"p_{name}": it for name, it in (file.probabilities or {}).items()}
    return [json.dumps(it) if isinstance(it, list) else it for it in map(record.get, columns)]
