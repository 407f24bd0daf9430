"""Deleting a student, an assignment or a course. Each asks first."""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from flask import Blueprint, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from aicd.app.belongings import belongings_of
from aicd.app.erasing import Eraser
from aicd.app.jobs import Done
from aicd.app.views.assignments import named_assignment
from aicd.app.views.courses import find_students, last_check, to_settle
from aicd.app.views.pages import render, served, start, workspace
from aicd.app.views.students import named_student
from aicd.core.errors import InputError
from aicd.output.text import listed
from aicd.scan.course.layout import Choices, write_choices
from aicd.scan.read.entries import as_text

routes = Blueprint("deleting", __name__, url_prefix="/courses/<course>")

_MAX_NAMED = 5


@routes.route("/student/delete", methods=["GET", "POST"])
def student(course: str) -> ResponseReturnValue:
    own = served()
    found = named_student(last_check(own).course)
    if request.method == "GET":
        return render("app_delete.html", kind="student", name=found.name, student=found)
    _check_typed(found.name)
    with_groups = "groups" in request.form

    def work() -> Done:
        if not (checked := own.check()):
            return to_settle(own)
        name, everyone = named_student(checked.course).name, own.find_students().students
        eraser = Eraser(own.open(), next(it for it in everyone if it.name == name), everyone, groups=with_groups)
        review = own.decisions.reviews(checked.course).by_student.get(name)
        own.forget()
        kept = eraser.erase()
        # The decisions are deleted last, so that they survive if deleting the files fails.
        if review:
            own.decisions.erase(review)
        # With the last student gone, there is nothing to check.
        with suppress(InputError):
            own.check()
        is_gone = all(it.name != name for it in own.find_students().students)
        rest = f" These were kept, and may still mention them: {_some(kept)}." if kept else ""
        return Done(url_for("courses.short_list"), f"The student is {'' if is_gone else 'only partly '}deleted.{rest}")

    return start("Deleting the student", work)


@routes.post("/decisions/delete")
def unclaimed_decisions(course: str) -> ResponseReturnValue:
    own = served()
    for review in own.decisions.reviews(last_check(own).course).unclaimed:
        if review.latest.thread == request.form["thread"]:
            own.decisions.erase(review)
            flash("Those decisions are deleted.")
    return redirect(url_for("courses.short_list"), 303)


@routes.route("/assignments/<assignment>/delete", methods=["GET", "POST"])
def whole_assignment(course: str, assignment: str) -> ResponseReturnValue:
    path = named_assignment(own := served()).path
    if path == own.folder:
        return redirect(url_for(".whole_course"), 303)
    if request.method == "GET":
        return render("app_delete.html", kind="assignment", name=assignment, path=path, items=_names_in(path))
    _check_typed(assignment)

    def work() -> Done:
        own.forget()
        _delete(path)
        if (choices := own.layout.choices) != Choices():
            groups = {name: it for name, it in choices.groups.items() if name != assignment}
            students = {key: it for key, it in choices.students.items() if not key.startswith(f"{assignment}/")}
            write_choices(own.folder, Choices(groups, students))
        own.find_students()
        return Done(url_for("courses.files"), "The assignment is deleted.")

    return start("Deleting the assignment", work)


@routes.route("/delete", methods=["GET", "POST"])
def whole_course(course: str) -> ResponseReturnValue:
    own = served()
    if not (census := own.census):
        return find_students(own, url_for(".whole_course"))

    def named(paths: Iterable[Path]) -> dict[str, Path]:
        return {as_text(it.relative_to(own.folder).as_posix()): it for it in paths}

    if request.method == "GET":
        items, others = (list(named(it)) for it in belongings_of(own.layout, census))
        return render("app_delete.html", kind="course", name=course, path=own.folder, items=items, others=others)
    _check_typed(course)
    ticked = request.form.getlist("also")

    def work() -> Done:
        surely, others = map(named, belongings_of(own.layout, census))
        doomed = {name: it for name, it in others.items() if name in ticked} | surely
        kept = [name for name in others if name not in doomed]
        kept += [f"what the link {name} points to" for name, it in doomed.items() if it.is_symlink()]
        own.forget()
        for path in doomed.values():
            _delete(path)
        for parent in {it.parent for it in doomed.values()} - {own.folder}:
            with suppress(OSError):
                parent.rmdir()
        # The folder that the server was started on stays.
        if not workspace().only and others.keys() <= doomed.keys():
            _delete(own.folder)
        else:
            own.find_students()
        rest = f" These were kept: {_some(kept)}." if kept else ""
        return Done(url_for("courses.index"), f"The course is deleted.{rest}")

    return start("Deleting the course", work)


def _some(names: list[str]) -> str:
    return listed([*names[:_MAX_NAMED], f"{len(names) - _MAX_NAMED:,} more"] if len(names) > _MAX_NAMED else names)


def _check_typed(name: str) -> None:
    if request.form["confirm"].split() != name.split():
        raise InputError(f"Nothing was deleted. To confirm, type the name exactly: {name}")


def _names_in(path: Path) -> list[str]:
    return [as_text(it.name) for it in sorted(path.glob("*"))]


def _delete(path: Path) -> None:
    shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
