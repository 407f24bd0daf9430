from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from aicd.cli.scan import Encoding
from aicd.core.errors import InputError, needing_extra, unknown

Task = Annotated[Path, Argument(metavar="TASK", help="The assignment, as a text or Markdown file.")]
Folder = Annotated[Path, Option("--out", "-o", metavar="DIR", help="Each answer becomes a folder in this one.")]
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
        help="The environment variable that holds the server's key. Default: OPENAI_API_KEY, but only for this "
        "machine and for the server in OPENAI_BASE_URL, or else OpenAI's.",
    ),
]
Templates = Annotated[
    list[str] | None, Option("--template", metavar="PATH", help="Starter code to send too: a file, folder or archive.")
]
Language = Annotated[str | None, Option(help="The language to answer in, if the task doesn't say.")]
Count = Annotated[int, Option("--count", "-n", min=1, max=1000, help="How many answers to get from each model.")]
MaxTokens = Annotated[int | None, Option(min=1, help="The longest reply. Default: the server's.")]
Temperature = Annotated[float | None, Option(min=0, max=2, help="How much the replies vary. Default: the server's.")]
Timeout = Annotated[float, Option(min=0.1, metavar="SECONDS", help="How long to wait for each reply.")]
Jobs = Annotated[int, Option(min=1, max=64, help="How many calls to make at once.")]


def answers(
    task: Task,
    out: Folder,
    models: Models,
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
    """Ask models to solve an assignment, for `aicd scan --model-answers`."""
    from aicd.code.languages import EXTENSIONS, language_name
    from aicd.core.events import note
    from aicd.output.progress import showing_progress
    from aicd.scan.answers.prompts import assignment_text, read_task
    from aicd.scan.read.archives import Unpacker
    from aicd.scan.read.scratch import scratch_space
    from aicd.scan.read.templates import starter_code

    with needing_extra("answers", "aicd answers"):
        from aicd.scan.answers.collecting import Collector
        from aicd.scan.answers.endpoint import Endpoint

    if language and (language := language_name(language)) not in EXTENSIONS:
        raise InputError(f"--language names an {unknown('language', language, EXTENSIONS)}")
    with scratch_space() as scratch:
        starter = list(starter_code(templates or (), Unpacker(scratch, encoding)))
    collector = Collector(
        assignment=assignment_text(read_task(task, encoding), starter, language),
        endpoint=Endpoint(base_url, key_variable, timeout),
        folder=out,
        language=language,
        max_tokens=max_tokens,
        temperature=temperature,
    )
    with showing_progress():
        written, kept, missing = collector.collect(models, count, jobs)
        summary = f"Answers in {out}: {written:,} new" + (f", {kept:,} from before" if kept else "")
        if missing:
            raise InputError(f"{summary}, {missing:,} missing. The same command asks for only the missing ones.")
        note(f"{summary}. Compare a class with them: aicd scan CLASS --model-answers {out}")
