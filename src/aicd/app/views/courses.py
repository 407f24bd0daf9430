"""The list of courses, and a course's short list, files and sheet."""

import io

from flask import Blueprint, abort, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue

from aicd.app import uploads
from aicd.app.changes import was_checked
from aicd.app.jobs import Done
from aicd.app.served_course import LEADS_ON_A_PAGE, REASONS_ON_THE_LIST, Checked, ServedCourse
from aicd.app.views.pages import render, served, start, workspace
from aicd.output.text import counted
from aicd.scan.course.copies import COPIES
from aicd.scan.course.decisions import REOPENED, TO_TALK_TO, Review
from aicd.scan.course.layout import ANSWERS
from aicd.scan.course.results import Course, Student
from aicd.scan.reports.course.decisions import decision_columns
from aicd.scan.reports.course.records import write_sheet

routes = Blueprint("courses", __name__)


@routes.get("/")
def index() -> ResponseReturnValue:
    names = list(workspace().folders())
    if workspace().only:
        return redirect(url_for(".short_list", course=names[0]))
    return render("app_courses.html", names=names)


@routes.post("/")
def make() -> ResponseReturnValue:
    if workspace().only:
        abort(404)
    return redirect(url_for(".files", course=workspace().make_course(request.form["name"])), 303)


@routes.get("/courses/<course>/")
def short_list(course: str) -> ResponseReturnValue:
    own = served()
    was_opened, own.was_opened = own.was_opened, True
    if not (checked := own.checked):
        return check(course) if not was_opened and was_checked(own.folder) else redirect(url_for(".files"))
    reviews = own.decisions.reviews(checked.course)
    waiting, settled = waiting_and_settled(checked.course, reviews.by_student)
    first = LEADS_ON_A_PAGE * max(0, min(request.args.get("page", 1, int) - 1, (len(waiting) - 1) // LEADS_ON_A_PAGE))
    closed = {it.name for it in settled}
    copies = [
        pair
        for pair in checked.course.pairs
        if any(it.grade in COPIES for it in pair.assignments) and not {pair.first, pair.second} <= closed
    ]
    return render(
        "app_short_list.html",
        checked.values,
        waiting=waiting,
        shown=waiting[first : first + LEADS_ON_A_PAGE],
        page=first // LEADS_ON_A_PAGE + 1,
        settled=settled,
        copies=copies,
        reviews=reviews.by_student,
        unclaimed=reviews.unclaimed,
        changes=checked.changes,
        is_outdated=own.is_outdated(),
        most_reasons=REASONS_ON_THE_LIST,
    )


def waiting_and_settled(course: Course, reviews: dict[str, Review]) -> tuple[list[Student], list[Student]]:
    """Return the students who still need the teacher, and those whose case is closed, each in order of rank."""
    listed = [it for it in course.students if it.concerns or it.name in reviews]
    closed = {name for name, it in reviews.items() if it.status not in (TO_TALK_TO, REOPENED)}
    return [it for it in listed if it.name not in closed], [it for it in listed if it.name in closed]


@routes.post("/courses/<course>/check")
def check(course: str) -> ResponseReturnValue:
    own = served()

    def work() -> Done:
        earlier, checked = own.checked, own.check()
        if not checked:
            return to_settle(own)
        return Done(url_for(".short_list"), "Nothing has changed since the last check." * (checked is earlier))

    return start("Checking the course", work, changes_files=False)


def to_settle(course: ServedCourse) -> Done:
    name = course.census and course.census.unsettled
    return Done(url_for("assignments.show", assignment=name), "Settle this first, and then try again.")


def last_check(course: ServedCourse) -> Checked:
    return course.checked or abort(redirect(url_for("courses.short_list")))


@routes.get("/courses/<course>/files")
def files(course: str) -> ResponseReturnValue:
    own = served()
    layout = own.layout
    if not own.census or own.census.listings.keys() != {it.name for it in layout.assignments if it.handed_in}:
        return find_students(own, url_for(".files"))
    answers = {it.name: len(uploads.items_of(it, ANSWERS)) for it in layout.assignments}
    return render("app_files.html", answers=answers, layout=layout, census=own.census)


def find_students(course: ServedCourse, then: str) -> ResponseReturnValue:
    def work() -> Done:
        course.find_students()
        return Done(then)

    return start("Finding the students", work, changes_files=False)


@routes.post("/courses/<course>/roster")
def add_roster(course: str) -> ResponseReturnValue:
    own = served()
    upload = uploads.Upload(request.files.getlist("files"), own.folder)

    def work() -> Done:
        with upload.used() as paths:
            count = uploads.add_roster(own.layout, paths, workspace().encoding)
        own.find_students()
        return Done(url_for(".files"), f"The roster lists {counted(count, 'student')}.")

    return start("Reading the roster", work)


@routes.post("/courses/<course>/assignments")
def add_assignment(course: str) -> ResponseReturnValue:
    own, given = served(), [it for it in request.files.getlist("files") if it.filename]
    name = uploads.folder_name(request.form["name"], "assignment")
    upload = uploads.Upload(given, own.folder) if given else None

    def work() -> Done:
        if upload:
            with upload.used() as paths:
                uploads.check_readable(paths, workspace().encoding)
                uploads.add_work(uploads.make_assignment(own.layout, name), paths)
        else:
            uploads.make_assignment(own.layout, name)
        own.find_students()
        return Done(url_for("assignments.show", assignment=name))

    return start(f"Adding {name}", work)


@routes.get("/courses/<course>/sheet.csv")
def sheet(course: str) -> ResponseReturnValue:
    term = last_check(own := served()).course
    write_sheet(term, term.students, text := io.StringIO(), decision_columns(own.decisions.reviews(term).by_student))
    data = io.BytesIO(text.getvalue().encode(errors="backslashreplace"))
    return send_file(data, "text/csv", as_attachment=True, download_name=f"{course}.csv")
