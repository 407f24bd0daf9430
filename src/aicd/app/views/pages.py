"""What every page shares: finding the course, rendering, running jobs, and showing errors."""

import re
import secrets
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from flask import (
    Blueprint,
    abort,
    copy_current_request_context,
    current_app,
    flash,
    g,
    redirect,
    request,
    session,
    url_for,
)
from flask.helpers import get_flashed_messages
from flask.typing import ResponseReturnValue
from jinja2 import Environment
from werkzeug.exceptions import HTTPException, SecurityError

from aicd.app.jobs import Done, Job
from aicd.app.served_course import ServedCourse
from aicd.app.workspace import Workspace
from aicd.core.errors import InputError
from aicd.output.pages import environment_of
from aicd.output.text import printable

routes = Blueprint("pages", __name__)

_SECONDS_BEFORE_PROGRESS = 0.7
_LONGEST_MESSAGE, _MAX_WARNINGS = 400, 3
# Some messages name command-line options, which these replace with the app's own words.
_IN_THE_APP = {
    r"(?s)\nTo choose for this assignment alone.*": "",
    r" A higher --temperature[^.]*\.": "",
    "give aicd course its path": "start aicd serve on it",
    "--group": "The grouping",
    r" See --[\w-]+\.": "",
    "name its variable with --api-key-env": "type it into the form",
    "with --base-url|as --base-url": "as the server's address",
    "--model needs": "The form needs",
}


def workspace() -> Workspace:
    found: Workspace = current_app.extensions["workspace"]
    return found


def served() -> ServedCourse:
    """Return the course that the address names."""
    name = (request.view_args or {}).get("course", "")
    return workspace().course(name) or abort(404, "There is no such course.")


@routes.app_url_defaults
def _stay_within(endpoint: str, values: dict[str, Any]) -> None:
    """Fill in the current course and assignment in a URL, unless it names others."""
    for name, value in (request.view_args or {}).items():
        if current_app.url_map.is_endpoint_expecting(endpoint, name):
            values.setdefault(name, value)


def render(template: str, values: Mapping[str, Any] = {}, **more: Any) -> str:
    name = (request.view_args or {}).get("course")
    common = {"course_name": name if name in workspace().folders() else None, "session": session, "request": request}
    return _environment().get_template(template).render(**{**common, "workspace": workspace(), **values, **more})


def start(title: str, work: Callable[[], Done], *, changes_files: bool = True) -> ResponseReturnValue:
    """Do the work once the course's earlier jobs have ended, and show its progress meanwhile."""
    course, number = served(), secrets.token_hex(8)

    @copy_current_request_context
    def run() -> Done:
        if changes_files:
            course.mark_changed()
        return work()

    workspace().jobs[number] = Job(title, run, course.lock)
    return redirect(url_for("pages.job", number=number), 303)


@routes.get("/courses/<course>/jobs/<number>")
def job(course: str, number: str) -> ResponseReturnValue:
    if not (found := workspace().jobs.get(number)):
        return redirect(url_for("courses.index"))
    if not found.finished.wait(_SECONDS_BEFORE_PROGRESS):
        return render("app_progress.html", job=found), {"Refresh": "1"}
    workspace().jobs.pop(number, None)
    if not isinstance(found.outcome, Done):
        return _failure(found.outcome or InputError("The work was stopped."), found.messages)
    for message in filter(None, [found.outcome.message, *found.messages[:_MAX_WARNINGS]]):
        flash(plainly(message)[:_LONGEST_MESSAGE])
    return redirect(found.outcome.url)


def plainly(message: object) -> str:
    text = str(message)
    for option, words in _IN_THE_APP.items():
        text = re.sub(option, words, text)
    return printable(text, lines=True)


@routes.app_errorhandler(Exception)
def _failure(error: Exception, warnings: list[str] | None = None) -> ResponseReturnValue:
    if isinstance(error, SecurityError):
        return error
    if isinstance(error, HTTPException):
        message, status = str(error.description), error.code or 400
    elif isinstance(error, InputError | OSError):
        message, status = str(error), 400
    else:
        current_app.logger.error("A page failed.", exc_info=error)
        message, status = f"Unexpected {type(error).__name__}: {error}", 500
    lines = [plainly(it) for it in (message, *(warnings or [])[:_MAX_WARNINGS])]
    return render("app_error.html", lines=lines, typed=g.get("typed", "")), status


@cache
def _environment() -> Environment:
    environment = environment_of("aicd.app", "aicd.scan.reports")
    environment.globals |= {"url_for": url_for, "flashed": get_flashed_messages, "plainly": plainly}
    environment.globals |= {"printable": printable}
    return environment
