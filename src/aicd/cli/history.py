from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from aicd.cli import options
from aicd.cli.scan import Encoding, Exclude, Out
from aicd.core.errors import InputError

Format = StrEnum("Format", ["table", "jsonl", "csv", "html"])
_DAY = ["%Y-%m-%d"]

Repo = Annotated[Path, Argument(metavar="REPO", help="A git repository, bare or not, or any folder in one.")]
Range = Annotated[str, Option("--range", metavar="A..B", help="The commits that B has and A lacks, or one branch.")]
Since = Annotated[datetime | None, Option(formats=_DAY, metavar="DATE", help="List commits written from this day on.")]
Until = Annotated[datetime | None, Option(formats=_DAY, metavar="DATE", help="List commits written up to this day.")]
HumanBefore = Annotated[
    datetime | None,
    Option(formats=_DAY, metavar="DATE", help="Commits before this day count as human. Default: 2022-11-30."),
]
OutputFormat = Annotated[Format | None, Option("--format", help="Default: by the extension of -o, or else table.")]
NoLines = Annotated[bool, Option("--no-lines", help="Skip the count of today's lines, which is slow.")]
NoCode = Annotated[bool, Option("--no-code", help="Leave the commits' messages and code out of the page.")]
InferredAuthors = Annotated[bool, Option("--inferred-authors", help="Show inferred figures in the tables by author.")]
NoCache = Annotated[bool, Option("--no-cache", help="Read every commit again, and keep nothing for the next run.")]


def history(
    repository: Repo = Path(),
    revisions: Range = "HEAD",
    since: Since = None,
    until: Until = None,
    detector: options.DetectorName = "fast",
    output_format: OutputFormat = None,
    out: Out = None,
    overwrite: options.Overwrite = False,
    human_before: HumanBefore = None,
    exclude: Exclude = None,
    encoding: Encoding = None,
    no_lines: NoLines = False,
    no_code: NoCode = False,
    inferred_authors: InferredAuthors = False,
    no_cache: NoCache = False,
) -> None:
    """Show which commits, and how many of today's lines, are declared or inferred to be AI-written."""
    from aicd.core.events import note
    from aicd.output.progress import showing_progress
    from aicd.scan.history.api import read_history
    from aicd.scan.history.log import CHATGPT_RELEASE
    from aicd.scan.history.reports import figures, page, records, terminal
    from aicd.scan.reports.formats import format_of
    from aicd.scan.reports.output import STANDARD_OUTPUT, check_targets, writing

    writers = {
        "table": terminal.write_table,
        "jsonl": records.write_jsonl,
        "csv": records.write_csv,
        "html": page.write_page,
    }
    chosen, out = output_format or format_of(out), out or STANDARD_OUTPUT
    if chosen not in writers:
        raise InputError(f"A history can't be written as {chosen}. Its formats are {', '.join(writers)}.")
    if ".." in repository.name.strip(".") and not repository.exists():
        raise InputError(f"There is no folder {repository}. For a range of commits, give --range {repository}.")
    check_targets([out], [], overwrite=overwrite)
    with showing_progress():
        result = read_history(
            repository,
            options.open_detector(detector, quiet=True),
            revisions=revisions,
            since=since.date() if since else None,
            until=until.date() if until else None,
            human_before=human_before.date() if human_before else CHATGPT_RELEASE,
            exclude=exclude or (),
            encoding=encoding,
            lines=chosen in ("table", "html") and not no_lines,
            inferred_authors=inferred_authors,
            cache=not no_cache,
            listings=chosen == "html" and not no_code,
        )
    with writing(out, for_terminal=chosen == "table", overwrite=overwrite) as file:
        writers[chosen](result, file)
    with showing_progress():
        if out != STANDARD_OUTPUT or chosen != "table":
            note(f"{figures.headline(result)}\n{figures.LEADS}")
            if result.hidden:
                note(result.hidden, warning=True)
        if out != STANDARD_OUTPUT:
            note(f"Wrote {out}.")
