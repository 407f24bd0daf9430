"""A history as JSONL or CSV, with a record for each commit."""

import json
from typing import TextIO

from aicd.output.cells import write_table
from aicd.scan.history.results import COLUMNS, History


def write_jsonl(history: History, out: TextIO) -> None:
    out.writelines(json.dumps(commit.record()) + "\n" for commit in history.commits)


def write_csv(history: History, out: TextIO) -> None:
    records = (commit.record() for commit in history.commits)
    rows = (["; ".join(cell) or None if isinstance(cell, list) else cell for cell in it.values()] for it in records)
    write_table(out, COLUMNS, rows)
