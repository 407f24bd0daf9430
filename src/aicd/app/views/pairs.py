"""The page that shows two students' code side by side."""

from flask import Blueprint, abort, url_for
from flask.typing import ResponseReturnValue

from aicd.app.jobs import Done
from aicd.app.views.courses import last_check, to_settle
from aicd.app.views.pages import render, served, start
from aicd.app.views.students import named_student
from aicd.scan.course.api import CourseFolder
from aicd.scan.course.assignments import scan_folder
from aicd.scan.course.copies import TermPair
from aicd.scan.course.results import Course, Student
from aicd.scan.reports.pairs import pairs_by_name
from aicd.scan.values.findings import Passage

routes = Blueprint("pairs", __name__, url_prefix="/courses/<course>")


@routes.get("/pair")
def show(course: str) -> ResponseReturnValue:
    checked = last_check(own := served())
    student, other, pair = _named_pair(checked.course)
    if (passages := checked.passages.get((student.name, other.name))) is not None:
        return render("app_pair.html", checked.values, student=student, other=other, pair=pair, passages=passages)

    def work() -> Done:
        if not (checked := own.check()):
            return to_settle(own)
        student, other, pair = _named_pair(checked.course)
        checked.passages[student.name, other.name] = _passages(own.open(), student, other, pair)
        return Done(url_for(".show", name=student.name, other=other.name))

    return start("Lining up their code", work, changes_files=False)


def _named_pair(course: Course) -> tuple[Student, Student, TermPair]:
    student, other = named_student(course), named_student(course, "other")
    pair = next((it for it in course.pairs if {it.first, it.second} == {student.name, other.name}), None)
    return student, other, pair or abort(404, "Those two are not among the closest pairs in the latest check.")


def _passages(course: CourseFolder, student: Student, other: Student, pair: TermPair) -> dict[str, list[Passage]]:
    """Return the pair's matching passages by assignment. The term's results lack them, so each is scanned again."""
    wanted, passages = {it.assignment for it in pair.above_ordinary}, {}
    for folder in (it for it in course.layout.assignments if it.name in wanted):
        (scan, _), _, _ = scan_folder(folder, course.settings(folder), course.detector)
        own, theirs = (it.hand_ins[folder.name].name for it in (student, other))
        passages[folder.name] = [
            one for it in pairs_by_name(scan.pairs)[own] if it.second == theirs for one in it.passages
        ]
    return passages
