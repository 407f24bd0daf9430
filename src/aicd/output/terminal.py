"""Print text, tables and JSON to standard output."""

import json
import sys
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Column, Table

from aicd.core import processes
from aicd.output.text import printable


def say(text: str = "", style: str | None = None) -> None:
    _console().print(printable(text), style=style, soft_wrap=True)


def print_json(value: object) -> None:
    if processes.rank() == 0:
        print(json.dumps(value, indent=2))


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]], *, text_columns: int = 1) -> None:
    """Print a table. The first `text_columns` columns align left, and the others right."""
    columns = [
        Column(header, justify="left" if index < text_columns else "right", overflow="fold")
        for index, header in enumerate(headers)
    ]
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*(printable(str(cell)) for cell in row))
    _console().print(table)
    say()


def _console() -> Console:
    # A file or a pipe has no width, and a folded path could not be searched for.
    width = None if sys.stdout.isatty() else 400
    return Console(width=width, quiet=processes.rank() > 0, markup=False, highlight=False, emoji=False)
