from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from aicd.cli.scan import Encoding
from aicd.core.errors import InputError, needing_extra, unknown

if TYPE_CHECKING:
    from aicd.scan.answers.prompts import Question

Task = Annotated[
    Path,
    Argument(
        metavar="TASK",
        help="The assignment, as a text or Markdown file. Or a course's folder, to answer each assignment that has "
        "a task.md.",
    ),
]
Folder = Annotated[
    Path | None,
    Option("--out", "-o", metavar="DIR", help="The folder to save the answers in. Not needed for a course."),
]
Models = Annotated[list[str], Option("--model", metavar="NAME", help="A model of that server. Repeat it for several.")]
BaseUrl = Annotated[
    str | None,
    Option(
        metavar="URL", help="An OpenAI-compatible server, such as http://localhost:8000/v1. Default: OPENAI_BASE_URL."
    ),
]
KeyVariable = Annotated[
    str | None,
    Option(
        "--api-key-env",
        metavar="VARIABLE",
        help="The environment variable that holds the server's key. Default: OPENAI_API_KEY, which is sent only to a "
        "local server, and to the one in OPENAI_BASE_URL or, if that is unset, to OpenAI.",
    ),
]
Templates = Annotated[
    list[str] | None, Option("--template", metavar="PATH", help="Starter code to send too: a file, folder or archive.")
]
Language = Annotated[str | None, Option(help="The language to answer in, if the task doesn't say.")]
Count = Annotated[int, Option("--count", "-n", min=1, max=1000, help="How many answers to get from each model.")]
MaxTokens = Annotated[int | None, Option(min=1, help="The most tokens in a reply. Default: the server's.")]
Temperature = Annotated[float | None, Option(min=0, max=2, help="How much the replies vary. Default: the server's.")]
Timeout = Annotated[float, Option(min=0.1, metavar="SECONDS", help="How long to wait for each reply.")]
Jobs = Annotated[int, Option(min=1, max=64, help="How many calls to make at once.")]


def answers(
    task: Task,
    models: Models,
    out: Folder = None,
    base_url: BaseUrl = None,
    key_variable: KeyVariable = None,
    templates: Templates = None,
    language: Language = None,
    count: Count = 12,
    max_tokens: MaxTokens = None,
    temperature: Temperature = None,
    timeout: Timeout = 600,
    jobs: Jobs = 4,
    encoding: Encoding = None,
) -> None:
    """Ask AI models to solve an assignment, or each one of a course, to compare a class with."""
    from aicd.code.languages import EXTENSIONS, language_name
    from aicd.core.events import note
    from aicd.output.progress import showing_progress

    with needing_extra("answers", "aicd answers"):
        from aicd.scan.answers.collecting import Collector
        from aicd.scan.answers.endpoint import Endpoint

    if language and (language := language_name(language)) not in EXTENSIONS:
        raise InputError(f"--language names an {unknown('language', language, EXTENSIONS)}")
    questions = _questions(task, out, templates or [], language, encoding)
    endpoint, given_up = Endpoint(base_url, key_variable, timeout), set[str]()
    collectors = [
        Collector(
            endpoint=endpoint,
            question=it,
            folder=folder,
            max_tokens=max_tokens,
            temperature=temperature,
            given_up=given_up,
        )
        for folder, it in questions.items()
    ]
    for collector in collectors:
        collector.prepare_folder()
    with showing_progress():
        outcomes = [it.collect(models, count, jobs) for it in collectors]
        written, kept, missing = map(sum, zip(*outcomes, strict=True))
        summary = f"Answers in {out or task}: {written:,} new" + (f", {kept:,} from before" if kept else "")
        if missing:
            raise InputError(f"{summary}, {missing:,} missing. The same command asks for only the missing ones.")
        then = f"aicd scan CLASS --model-answers {out}" if out else f"aicd course {task}"
        note(f"{summary}. Compare a class with them: {then}")


def _questions(
    task: Path, out: Path | None, templates: list[str], language: str | None, encoding: str | None
) -> dict[Path, "Question"]:
    """Return what to ask, by the folder that its answers go to."""
    from aicd.core.events import note
    from aicd.output.progress import showing_progress
    from aicd.output.text import listed
    from aicd.scan.answers.courses import answers_folder, question_about
    from aicd.scan.answers.prompts import read_question
    from aicd.scan.course.layout import read_layout

    if not task.is_dir():
        question = read_question(task, templates, language, encoding)
        if not out:
            raise InputError("Name a folder for the answers, with -o.")
        return {out: question}
    if out or templates:
        raise InputError(
            f"{task} is a folder, so it is read as a course, whose assignments have their own answers/ and starter/. "
            "Leave out -o and --template, or name one task's file."
        )
    assignments = read_layout(task).assignments
    if not any(it.task for it in assignments):
        raise InputError(f"No assignment in {task} has a task.md. Save each one's text as ASSIGNMENT/task.md.")
    if without := [it.name for it in assignments if not it.task]:
        with showing_progress():
            note(f"There is no task.md in {listed(without)}, so no answers are asked for there.")
    return {answers_folder(it): question_about(it, language, encoding) for it in assignments if it.task}
