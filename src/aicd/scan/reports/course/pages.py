"""A term as one page, or one student's term as a case file. Neither has a script."""

from collections.abc import Mapping
from typing import Any, TextIO

from aicd.output.pages import render_page
from aicd.output.text import counted, printable
from aicd.scan.course.reasons import Reasons
from aicd.scan.course.results import Course, Student
from aicd.scan.reports import page_parts
from aicd.scan.reports.course import wording
from aicd.scan.reports.wording import ALIKE, LEADS
from aicd.scan.results import Scan


def template_values(course: Course) -> dict[str, Any]:
    """Return what the templates of a term need, which the app shares."""
    return {
        "course": course,
        "reasons": Reasons(course),
        "words": wording,
        "parts": page_parts,
        "printable": printable,
        "counted": counted,
        "leads": LEADS,
        "alike": ALIKE,
    }


def write_course_page(course: Course, out: TextIO) -> None:
    render_page(out, "aicd.scan.reports", "course.html", **template_values(course))


def write_case_page(course: Course, student: Student, cases: Mapping[str, Scan], out: TextIO, **more: Any) -> None:
    """Write a student's case file. `cases` has the assignments to show in full, and `more` extra template values."""
    values = template_values(course) | {"student": student, "cases": cases} | more
    render_page(out, "aicd.scan.reports", "course_case.html", **values)
