"""CSV whose text stays text in a spreadsheet, with each record on one line."""

import re
from collections.abc import Iterable
from typing import TextIO

from aicd.output.text import printable

# A number, or a word that neither starts a formula nor holds anything that a spreadsheet splits cells at.
_PLAIN = re.compile(r"(?:\w[\w./:+-]*|[+-](?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)?", re.ASCII)
_FORMULA_STARTS = ("=", "+", "-", "@")


def write_rows(out: TextIO, rows: Iterable[Iterable[object]]) -> None:
    """Write each row as a line. A header is a row like any other, and None is an empty cell."""
    out.writelines(",".join(map(_cell, row)) + "\n" for row in rows)


def _cell(value: object) -> str:
    text = "" if value is None else str(value)
    if _PLAIN.fullmatch(text):
        return text
    text = printable(text).replace('"', '""')
    return f'"\'{text}"' if text.lstrip().startswith(_FORMULA_STARTS) else f'"{text}"'
