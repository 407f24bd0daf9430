"""The reviewers' decisions as columns of a term's sheet."""

from collections.abc import Callable, Mapping
from functools import partial

from aicd.scan.course.decisions import Review
from aicd.scan.course.results import Student

_CELLS: dict[str, Callable[[Review], str]] = {
    "decision_status": lambda it: f"{it.status} (was {it.latest.status})" if it.reopened_because else it.status,
    "decision_note": lambda it: " ".join(it.latest.note.split()),
    "decision_by": lambda it: it.latest.reviewer,
    "decision_time": lambda it: it.latest.local_time,
}


def decision_columns(reviews: Mapping[str, Review]) -> dict[str, Callable[[Student], object]]:
    """Return the decision columns for `write_sheet`, or none if the course has no decisions."""

    def cell(text_of: Callable[[Review], str], student: Student) -> str | None:
        return text_of(reviews[student.name]) if student.name in reviews else None

    return {header: partial(cell, it) for header, it in _CELLS.items()} if reviews else {}
