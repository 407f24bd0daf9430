"""Getting AI answers to an assignment, from a chat or from a server."""

from flask import Blueprint, flash, g, redirect, request, session, url_for
from flask.typing import ResponseReturnValue

from aicd.app import uploads
from aicd.app.served_course import ServedCourse
from aicd.app.views.assignments import changing, named_assignment
from aicd.app.views.pages import plainly, render, served, workspace
from aicd.core.errors import InputError, needing_extra
from aicd.output.files import replacing
from aicd.output.text import counted, listed
from aicd.scan.answers.courses import answers_folder, commonest_language, language_handed_in, question_about
from aicd.scan.answers.prompts import MAX_CHARACTERS, prompt, read_task
from aicd.scan.answers.saving import save_pasted_reply
from aicd.scan.course.layout import ANSWERS, TASK, AssignmentFolder
from aicd.scan.read import limits
from aicd.scan.read.entries import is_code

routes = Blueprint("answers", __name__, url_prefix="/courses/<course>/assignments/<assignment>/answers")

_TIMEOUT, _AT_ONCE, _MAX_ANSWERS = 600, 4, 30
_MAX_SHOWN = 50


@routes.get("/")
def show(course: str, assignment: str) -> ResponseReturnValue:
    folder = named_assignment(own := served())
    answers, task, text, problem = uploads.items_of(folder, ANSWERS), "", "", ""
    try:
        if folder.task:
            task = read_task(folder.task, workspace().encoding)
            text = prompt(question_about(folder, _language(own, folder), workspace().encoding).text, len(answers)).text
    except InputError as error:
        problem = plainly(error)
    code = {it: _code_in(folder, it) for it in list(answers)[:_MAX_SHOWN]}
    return render(
        "app_answers.html", assignment=folder, task=task, prompt=text, problem=problem, answers=answers, code=code
    )


def _language(course: ServedCourse, folder: AssignmentFolder) -> str | None:
    listing = course.census and course.census.listings.get(folder.name)
    if listing and listing.submissions:
        return commonest_language(path for it in listing.submissions for path in it.code_files)
    return language_handed_in(folder, workspace().encoding)


def _code_in(assignment: AssignmentFolder, item: str) -> dict[str, str]:
    paths = [assignment.path / item, *sorted((assignment.path / item).rglob("*"))]
    return {
        it.name: it.read_text("utf-8", errors="replace")
        for it in paths[:_MAX_SHOWN]
        if is_code(it.name) and it.is_file() and it.stat().st_size <= limits.SOURCE_BYTES
    }


@routes.post("/task")
def save_task(course: str, assignment: str) -> ResponseReturnValue:
    g.typed = text = "\n".join(request.form["task"].strip().splitlines())
    if not 0 < len(text) <= MAX_CHARACTERS:
        raise InputError(f"Paste the task's text, which may have at most {MAX_CHARACTERS:,} characters.")

    def change(_: ServedCourse, folder: AssignmentFolder) -> str:
        with replacing(folder.task or uploads.as_folder(folder).path / f"{TASK}.md") as draft:
            draft.write_text(f"{text}\n", encoding="utf-8")
        return "The task is saved."

    return changing("Saving the task", change, "answers.show")


@routes.post("/reply")
def save_reply(course: str, assignment: str) -> ResponseReturnValue:
    own, g.typed = served(), request.form["reply"]
    with own.lock:
        folder = uploads.as_folder(named_assignment(own))
        files = save_pasted_reply(answers_folder(folder), g.typed, _language(own, folder))
        own.mark_changed()
    lines = sum(len(it.splitlines()) for it in files.values())
    flash(f"Kept {counted(lines, 'line')} of code, as {listed(list(files)[:5])}. The next prompt is ready.")
    return redirect(url_for(".show"), 303)


@routes.post("/server")
def ask_server(course: str, assignment: str) -> ResponseReturnValue:
    with needing_extra("answers", "Asking a server"):
        from aicd.scan.answers.collecting import Collector
        from aicd.scan.answers.endpoint import Endpoint

    model, count = request.form["model"].strip(), request.form.get("count", 0, int)
    if not 0 < count <= _MAX_ANSWERS:
        raise InputError(f"Ask for 1 to {_MAX_ANSWERS} answers.")
    endpoint = Endpoint(request.form["url"], None, _TIMEOUT, request.form["key"])
    # An address's query may hold a key, which no cookie should.
    session["server"] = {"url": request.form["url"].partition("?")[0][:300], "model": model[:200]}

    def change(own: ServedCourse, folder: AssignmentFolder) -> str:
        question = question_about(folder, _language(own, folder), workspace().encoding)
        collector = Collector(endpoint=endpoint, question=question, folder=answers_folder(folder))
        written, kept, missing = collector.collect([model], count, _AT_ONCE)
        summary = f"Answers from {model}: {written} new" + f", {kept} from before" * bool(kept)
        return summary + (f", {missing} missing. Ask again to get only the missing ones." if missing else ".")

    return changing(f"Asking {model}", change, "answers.show")
