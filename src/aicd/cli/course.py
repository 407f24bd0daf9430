from collections.abc import Callable
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from aicd.cli import options
from aicd.cli.scan import Encoding, Exclude, Group, Out
from aicd.core.errors import InputError

Format = StrEnum("Format", ["table", "jsonl", "csv", "html"])

Folder = Annotated[
    Path, Argument(metavar="FOLDER", help="The course: a folder or an export's zip for each assignment.")
]
OutputFormat = Annotated[Format | None, Option("--format", help="Default: by the extension of -o, or else table.")]
Sheet = Annotated[Path | None, Option(help="Also write a CSV file with a row for each student.")]
Student = Annotated[
    str | None, Option(metavar="NAME", help="Report on this student alone. As HTML, that is a case file to print.")
]
NoCache = Annotated[bool, Option("--no-cache", help="Scan every assignment again, and keep nothing for the next run.")]


def course(
    folder: Folder,
    detector: options.DetectorName = "fast",
    output_format: OutputFormat = None,
    out: Out = None,
    sheet: Sheet = None,
    student: Student = None,
    overwrite: options.Overwrite = False,
    group: Group = "auto",
    exclude: Exclude = None,
    encoding: Encoding = None,
    no_cache: NoCache = False,
) -> None:
    """Scan a whole term, and list the students to talk to. Each is also compared with their own other work."""
    from aicd.core.events import note
    from aicd.output.progress import showing_progress
    from aicd.scan.course.api import open_course
    from aicd.scan.course.decisions import Decisions
    from aicd.scan.reports.added_columns import edited_sheet, writing_sheet
    from aicd.scan.reports.course import pages, records, terminal, wording
    from aicd.scan.reports.course.decisions import decision_columns
    from aicd.scan.reports.formats import format_of
    from aicd.scan.reports.output import STANDARD_OUTPUT, check_targets, writing

    chosen = output_format or format_of(out)
    if chosen not in list(Format):
        raise InputError(f"A course can't be written as {chosen}. Its formats are {', '.join(Format)}.")
    targets = [target for target in (out, sheet) if target]
    with showing_progress():
        opened = open_course(
            folder, options.open_detector(detector, quiet=True), group=group, exclude=exclude or (), encoding=encoding
        )
        merged = sheet if edited_sheet(sheet, "student") else None
        check_targets(targets, [*filter(None, [opened.layout.roster])], overwrite=overwrite, merged=merged)
        term = opened.judge(cache=not no_cache)
        students = term.students if student is None else [term.student(student)]
        cases = (
            opened.case(students[0], term.matched_in(students[0])) if student is not None and chosen == "html" else {}
        )
    reviews = Decisions(folder).reviews(term).by_student
    write_sheet = partial(records.write_sheet, more=decision_columns(reviews))
    if sheet:
        with writing_sheet(sheet, overwrite=overwrite) as file:
            write_sheet(term, students, file)
    with writing(out or STANDARD_OUTPUT, for_terminal=chosen == "table", overwrite=overwrite) as file:
        if chosen != "html":
            writers: dict[str, Callable[..., None]] = {
                "table": terminal.write_table,
                "jsonl": records.write_jsonl,
                "csv": write_sheet,
            }
            writers[chosen](term, students, file)
        elif student is None:
            pages.write_course_page(term, file)
        else:
            pages.write_case_page(term, students[0], cases, file, review=reviews.get(students[0].name))
    with showing_progress():
        if student is None and (out or chosen != "table"):
            note("\n".join([wording.headline(term), *wording.notes(term)]))
        for target in targets:
            if target != STANDARD_OUTPUT:
                note(f"Wrote {target}.")
