"""Write CSV with one line for each record, and with no text that a spreadsheet would run as a formula."""

import io
import re
from collections.abc import Iterable, Sequence
from typing import TextIO

from aicd.output.text import printable

# A number, or a word that neither starts a formula nor holds anything that a spreadsheet splits cells at.
_PLAIN = re.compile(r"(?:\w[\w./:+-]*|[+-](?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)?", re.ASCII)
_FORMULA_STARTS = ("=", "+", "-", "@")


def write_rows(out: TextIO, rows: Iterable[Iterable[object]], *, quote_text: bool = False) -> None:
    """Write each row as a line. None is an empty cell. With `quote_text`, every string is quoted."""
    out.writelines(",".join(_cell(value, quote_text) for value in row) + "\n" for row in rows)


def write_table(out: TextIO, columns: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    write_rows(out, [columns])
    write_rows(out, rows, quote_text=True)


def write_sheet_rows(out: TextIO, columns: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Write a table for a spreadsheet. Excel needs a byte-order mark to read names with accents."""
    write_table(sheet := io.StringIO(), columns, rows)
    text = sheet.getvalue()
    out.write(text if text.isascii() else f"\ufeff{text}")


def _cell(value: object, quote_text: bool) -> str:
    text = "" if value is None else str(value)
    if _PLAIN.fullmatch(text):
        return f'"{text}"' if quote_text and isinstance(value, str | None) else text
    text = printable(text).replace('"', '""')
    return f'"\'{text}"' if text.lstrip().startswith(_FORMULA_STARTS) else f'"{text}"'
