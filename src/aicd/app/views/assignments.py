"""An assignment's page: who was found, whose each submission is, and late work."""

from collections.abc import Callable

import attrs
from flask import Blueprint, abort, request, url_for
from flask.typing import ResponseReturnValue

from aicd.app import uploads
from aicd.app.erasing import without_id
from aicd.app.jobs import Done
from aicd.app.served_course import ServedCourse
from aicd.app.views.courses import find_students
from aicd.app.views.pages import render, served, start, workspace
from aicd.core.errors import InputError
from aicd.output.files import remove
from aicd.scan.course.layout import (
    ANSWERS,
    KNOWN,
    REFERENCE,
    STARTER,
    UPDATES,
    AssignmentFolder,
    Choices,
    write_choices,
)
from aicd.scan.group.ambiguity import AUTO, FILES
from aicd.scan.group.roster_files import words_of

routes = Blueprint("assignments", __name__, url_prefix="/courses/<course>/assignments/<assignment>")

_GROUPINGS = {
    AUTO: "Work it out from the names",
    FILES: "Each file or folder is one student's",
    "0": "All the files are one student's",
    "1": "Each item at the top is one student's",
    "2": "Each item one folder down is one student's",
    "3": "Each item two folders down is one student's",
}
PARTS = {
    STARTER: "Starter code, which is left out of every submission",
    ANSWERS: "AI answers",
    KNOWN: "Known solutions, from the web or from earlier years",
    REFERENCE: "A class known to have used no AI, such as one from before 2022",
}


def named_assignment(course: ServedCourse) -> AssignmentFolder:
    name = (request.view_args or {})["assignment"]
    return next((it for it in course.layout.assignments if it.name == name), None) or abort(
        404, "There is no such assignment."
    )


@routes.get("/")
def show(course: str, assignment: str) -> ResponseReturnValue:
    folder = named_assignment(own := served())
    if not own.census or (folder.handed_in and assignment not in own.census.listings):
        return find_students(own, url_for(".show"))
    layout = own.layout
    return render(
        "app_assignment.html",
        assignment=folder,
        listing=own.census.listings.get(assignment),
        problem=own.census.problem_in(assignment),
        owners=own.census.owners(assignment),
        census=own.census,
        has_roster=bool(layout.roster),
        grouping=layout.choices.groups.get(assignment, AUTO),
        groupings=_GROUPINGS,
        chosen={
            key.partition("/")[2]: it for key, it in layout.choices.students.items() if key.startswith(f"{assignment}/")
        },
        updates=uploads.items_of(folder, UPDATES),
        parts={part: (label, uploads.items_of(folder, part)) for part, label in PARTS.items() if part != ANSWERS},
    )


def changing(
    title: str, change: Callable[[ServedCourse, AssignmentFolder], str], then: str = "assignments.show"
) -> ResponseReturnValue:
    """Start a job that changes the assignment, finds its students again, and shows the message that it returns."""
    named_assignment(own := served())

    def work() -> Done:
        message = change(own, named_assignment(own))
        own.find_students()
        return Done(url_for(then), message)

    return start(title, work)


@routes.post("/work")
def add_work(course: str, assignment: str) -> ResponseReturnValue:
    upload, typed = (
        uploads.Upload(request.files.getlist("files"), served().folder),
        request.form.get("student", "").strip(),
    )

    def change(own: ServedCourse, folder: AssignmentFolder) -> str:
        # New files replace the student's earlier submission if they are stored under its name.
        everyone = own.find_students().students
        known = [it.own.get(assignment) for it in everyone if it.name == typed]
        namesakes = [it.name for it in everyone if sorted(words_of(without_id(it.name))) == sorted(words_of(typed))]
        with upload.used() as paths:
            if typed and not known and len(namesakes) > 1:
                raise InputError(f"Nothing was added. Give the student as {' or '.join(namesakes)}.")
            uploads.check_readable(paths, workspace().encoding)
            uploads.add_work(folder, paths, typed and uploads.folder_name(next(filter(None, known), typed), "student"))
        return "Added. Look over who was found, and then check the course."

    return changing("Adding the work", change)


@routes.post("/parts")
def add_part(course: str, assignment: str) -> ResponseReturnValue:
    upload, part = uploads.Upload(request.files.getlist("files"), served().folder), request.form["part"]

    def change(_: ServedCourse, folder: AssignmentFolder) -> str:
        with upload.used() as paths:
            uploads.check_readable(paths, workspace().encoding)
            uploads.add_part(folder, part, paths)
        return "Added."

    return changing("Adding the files", change, _page_of(part))


@routes.post("/remove")
def remove_item(course: str, assignment: str) -> ResponseReturnValue:
    item, part = request.form["item"], request.form["part"]

    def change(own: ServedCourse, folder: AssignmentFolder) -> str:
        if part not in (*PARTS, UPDATES) or item not in uploads.items_of(folder, part):
            raise InputError("That is no longer there.")
        remove(folder.path / item)
        return "Removed."

    return changing("Removing it", change, _page_of(part))


def _page_of(part: str) -> str:
    return "answers.show" if part == ANSWERS else "assignments.show"


@routes.post("/grouping")
def choose_grouping(course: str, assignment: str) -> ResponseReturnValue:
    group = request.form["group"]

    def change(own: ServedCourse, _: AssignmentFolder) -> str:
        offered = getattr(own.find_students().problem_in(assignment), "readings", {})
        if group not in (*_GROUPINGS, *offered):
            raise InputError("That grouping is no longer offered.")
        choices = own.layout.choices
        groups = {name: it for name, it in {**choices.groups, assignment: group}.items() if it != AUTO}
        write_choices(own.folder, attrs.evolve(choices, groups=groups))
        return ""

    return changing("Finding the students", change)


@routes.post("/owner")
def choose_owner(course: str, assignment: str) -> ResponseReturnValue:
    """Name a submission's student, or several with `;` between them. Without a name, an earlier choice is undone."""
    key = f"{assignment}/{request.form['submission']}"
    names = tuple(filter(None, map(str.strip, request.form["student"].split(";"))))

    def change(own: ServedCourse, _: AssignmentFolder) -> str:
        choices = own.layout.choices
        students = {name: it for name, it in {**choices.students, key: names}.items() if it}
        write_choices(own.folder, Choices(choices.groups, students))
        return ""

    return changing("Finding the students", change)
