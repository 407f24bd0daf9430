"""A term as JSONL, and as a sheet with a row for each student."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import TextIO

from aicd.output.cells import write_sheet_rows
from aicd.scan.course.results import Course, Student

_COLUMNS = ("student", "rank", "verdict", "reason")


def write_jsonl(course: Course, students: Sequence[Student], out: TextIO) -> None:
    """Write a record for each student. A report on one student omits `closest` and group names, which name others."""
    closest: dict[str, str] = {}
    for pair in reversed(course.pairs if len(students) > 1 else ()):
        closest |= {pair.first: pair.second, pair.second: pair.first}
    records = (it.record(names_groups=len(students) > 1) | {"closest": closest.get(it.name)} for it in students)
    out.writelines(json.dumps(it) + "\n" for it in records)


def write_sheet(
    course: Course, students: Sequence[Student], out: TextIO, more: Mapping[str, Callable[[Student], object]] = {}
) -> None:
    """Write a CSV row for each student. `more` gives any extra columns by header."""
    names = [it.name for it in course.assignments]
    headers = [f"{it} (assignment)" if it in (*_COLUMNS, *more) else it for it in names]
    rows = (
        [it.name, it.rank, it.verdict, it.reason, *map(it.verdicts.get, names), *(cell(it) for cell in more.values())]
        for it in students
    )
    write_sheet_rows(out, [*_COLUMNS, *headers, *more], rows)
