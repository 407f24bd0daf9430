"""The pages for all students, for one student and their decisions, and for a case file."""

import io

from flask import Blueprint, abort, flash, g, redirect, request, send_file, session, url_for
from flask.typing import ResponseReturnValue

from aicd.app.jobs import Done
from aicd.app.views.courses import last_check, to_settle, waiting_and_settled
from aicd.app.views.pages import render, served, start
from aicd.core.errors import InputError
from aicd.scan.course.cache import key_of
from aicd.scan.course.decisions import LONGEST_NAME, LONGEST_NOTE, STATUSES
from aicd.scan.course.results import Course, Student
from aicd.scan.group.roster_files import words_of
from aicd.scan.reports.course.pages import write_case_page

routes = Blueprint("students", __name__, url_prefix="/courses/<course>")

_ROWS_ON_A_PAGE = 200


def named_student(course: Course, argument: str = "name") -> Student:
    """Return the student that the URL's query names. A name can't be in the path, since it may contain a slash."""
    found = next((it for it in course.students if it.name == request.args.get(argument)), None)
    return found or abort(404, "No student has that name in the latest check. Find them again under All students.")


@routes.get("/students")
def everyone(course: str) -> ResponseReturnValue:
    checked, query = last_check(own := served()), request.args.get("q", "")
    wanted = words_of(query)

    def fits(student: Student) -> bool:
        names = " ".join(words_of(" ".join([student.name, *student.ids])))
        return all(it in names for it in wanted)

    found = list(filter(fits, checked.course.students))
    page = max(1, request.args.get("page", 1, int))
    shown = found[(page - 1) * _ROWS_ON_A_PAGE : page * _ROWS_ON_A_PAGE]
    values = {"found": found, "shown": shown, "page": page, "query": query, "is_outdated": own.is_outdated()}
    return render("app_students.html", checked.values, **values)


@routes.get("/student")
def show(course: str) -> ResponseReturnValue:
    checked = last_check(own := served())
    student, reviews = named_student(checked.course), own.decisions.reviews(checked.course).by_student
    waiting, _ = waiting_and_settled(checked.course, reviews)
    later = [it for it in waiting if (it.rank or 0) > (student.rank or 0)]
    pairs = [it for it in checked.course.pairs if student.name in (it.first, it.second) and it.above_ordinary]
    return render(
        "app_student.html",
        checked.values,
        student=student,
        review=reviews.get(student.name),
        following=next((it for it in (*later, *waiting) if it is not student), None),
        pairs=pairs,
        seen=_work_key(student),
        has_case_file=student.name in own.case_files,
        statuses=STATUSES,
        longest={"note": LONGEST_NOTE, "name": LONGEST_NAME},
        is_outdated=own.is_outdated(),
    )


def _work_key(student: Student) -> str:
    return key_of(student.concerns, [it.checksum for it in student.hand_ins.values()])


@routes.post("/student")
def decide(course: str) -> ResponseReturnValue:
    form, own = request.form, served()
    g.typed = form["note"].replace("\r\n", "\n")
    if not (checked := own.checked):
        raise InputError("The course is being checked again, so the decision was not saved. Try again in a moment.")
    student = named_student(checked.course)
    if form["seen"] != _work_key(student):
        raise InputError("Their work has changed since you opened the page, so the decision was not saved. Look again.")
    earlier = own.decisions.reviews(checked.course).by_student.get(student.name)
    own.decisions.add(checked.course, student, form.get("status", ""), g.typed, form["reviewer"])
    session["reviewer"] = form["reviewer"].strip()
    own.case_files.pop(student.name, None)
    flash(f"Saved: {form['status']}.")
    if earlier and earlier.latest.number != form.get("after", 0, int):
        other = earlier.latest
        flash(
            f"While you were reading, {other.reviewer} marked this as {other.status}. Both are kept, and yours counts."
        )
    return redirect(url_for(".show", name=student.name), 303)


@routes.post("/case")
def make_case(course: str) -> ResponseReturnValue:
    own = served()

    def work() -> Done:
        # The case file reads the files again, so the verdict must be about those same files.
        if not (checked := own.check()):
            return to_settle(own)
        term = checked.course
        student = named_student(term)
        cases, review = own.open().case(student, term.matched_in(student)), own.decisions.reviews(term).by_student
        write_case_page(term, student, cases, page := io.StringIO(), review=review.get(student.name))
        own.case_files[student.name] = page.getvalue()
        return Done(url_for(".show", name=student.name, _anchor="case"))

    return start("Making the case file", work, changes_files=False)


@routes.get("/case")
def case(course: str) -> ResponseReturnValue:
    name = request.args.get("name", "")
    if (page := served().case_files.get(name)) is None:
        return redirect(url_for(".show", name=name, _anchor="case"))
    data, file_name = io.BytesIO(page.encode(errors="backslashreplace")), f"case-{'-'.join(words_of(name))}.html"
    return send_file(data, "text/html", as_attachment="save" in request.args, download_name=file_name)
