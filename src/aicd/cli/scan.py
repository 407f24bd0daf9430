import os
from enum import StrEnum
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from aicd.cli import options
from aicd.cli.exiting import GATE_FAILED
from aicd.core.errors import InputError

Gate = StrEnum("Gate", ["likely-machine", "uncertain", "any-file", "undisclosed", "declared", "policy"])

Paths = Annotated[
    list[str] | None, Argument(metavar="PATH", help="Files, folders, zip or tar archives, or - for standard input.")
]
OutputFormat = Annotated[
    str | None,
    Option(
        "--format",
        metavar="NAME",
        help="table, jsonl, csv, html, sarif, markdown or a plugin's. Default: by the extension of -o, or else table.",
    ),
]
Out = Annotated[Path | None, Option("--out", "-o", help="Write to this file, not to standard output.")]
Sheet = Annotated[Path | None, Option(help="Also write a CSV file with a row for each submission.")]
Templates = Annotated[
    list[str] | None, Option("--template", metavar="PATH", help="Starter code to leave out: a file, folder or archive.")
]
ModelAnswers = Annotated[
    list[str] | None,
    Option(metavar="PATH", help="AI answers to the assignment, to compare the class with. It can be repeated."),
]
Reference = Annotated[
    list[str] | None,
    Option(metavar="PATH", help="Submissions known to be human, to calibrate the verdicts on. It can be repeated."),
]
Group = Annotated[
    str,
    Option(
        metavar="HOW",
        help="How to find submissions: auto, none, files (each file or folder is a student), a folder depth, "
        "a platform such as canvas, or a pattern such as '^(.+?)-'.",
    ),
]
Roster = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        help="A CSV or Excel file with the students' ids and names, such as a gradebook export. "
        "Students who handed in nothing are listed.",
    ),
]
Submission = Annotated[
    str | None, Option(metavar="NAME", help="Report on this submission alone. As HTML, that is a case file to print.")
]
Diff = Annotated[
    str | None,
    Option(metavar="CHANGE", help="Judge only the code that is new: since a branch, in A..B, or in a patch file."),
]
Staged = Annotated[bool, Option("--staged", help="Judge only code that is staged for a commit.")]
PreCommit = Annotated[bool, Option("--pre-commit", help="Run as a pre-commit hook, on the files that it checks.")]
FailOn = Annotated[
    Gate | None,
    Option(
        help="Exit with 1 if: the files together get this verdict (likely-machine, uncertain); any file is flagged "
        "(any-file); a flagged change declares no AI use (undisclosed); a change declares AI use (declared); "
        "or a change breaks the project's policy (policy)."
    ),
]
Policy = Annotated[
    Path | None, Option(metavar="FILE", help="The policy for a change. Default: .aicd-policy.toml in its base.")
]
PullRequest = Annotated[
    Path | None,
    Option(metavar="FILE", help="The change's description as text, or its author, description and labels as JSON."),
]
Exclude = Annotated[list[str] | None, Option(metavar="PATTERN", help="Leave out files that match a gitignore pattern.")]
Everything = Annotated[bool, Option("--all", help="Judge vendored, generated and ignored files too.")]
Encoding = Annotated[
    str | None,
    Option(help="The encoding of files that are not Unicode, such as cp1251. Default: detected for each file."),
]
Language = Annotated[str | None, Option(help="The language of standard input, or of a named file with no extension.")]


def check_hook_arguments(arguments: list[str]) -> None:
    """Raise an error if a file name that pre-commit appends, such as `--help`, would be read as an option."""
    if "--pre-commit" in arguments:
        for argument in takewhile("--".__ne__, arguments):
            if argument.startswith("-") and os.path.lexists(argument):
                raise InputError(f"The file {argument} would be taken for an option. End the hook's args with `--`.")


def scan(
    paths: Paths = None,
    detector: options.DetectorName = "fast",
    output_format: OutputFormat = None,
    out: Out = None,
    sheet: Sheet = None,
    overwrite: options.Overwrite = False,
    templates: Templates = None,
    model_answers: ModelAnswers = None,
    reference: Reference = None,
    group: Group = "auto",
    roster: Roster = None,
    submission: Submission = None,
    diff: Diff = None,
    staged: Staged = False,
    pre_commit: PreCommit = False,
    fail_on: FailOn = None,
    policy: Policy = None,
    pull_request: PullRequest = None,
    exclude: Exclude = None,
    everything: Everything = False,
    encoding: Encoding = None,
    language: Language = None,
) -> None:
    """Find source files and lines that look machine-written. Verdicts are leads, never proof."""
    import attrs

    from aicd.core.events import note
    from aicd.output.progress import showing_progress
    from aicd.output.terminal import say
    from aicd.scan import scan_diff, scan_paths
    from aicd.scan.gate import DECLARED, NEEDS_COMMITS, POLICY, UNDISCLOSED, clean_line, gate, is_clean, outcome_text
    from aicd.scan.hook import scan_for_hook
    from aicd.scan.reports.added_columns import edited_sheet, writing_sheet
    from aicd.scan.reports.formats import format_of, open_format
    from aicd.scan.reports.leads import summary
    from aicd.scan.reports.output import STANDARD_OUTPUT, check_targets, write_scan
    from aicd.scan.reports.sheet import write_sheet

    paths, templates, is_change = paths or [], templates or [], diff is not None or staged or pre_commit
    if is_change and (group != "auto" or roster or submission or language):
        raise InputError("--group, --roster, --submission and --language don't apply to a change in a repository.")
    model_answers, reference = model_answers or [], reference or []
    if is_change and (model_answers or reference):
        raise InputError("--model-answers and --reference are for a class, not for a change in a repository.")
    if pre_commit and (diff is not None or staged):
        raise InputError("--pre-commit chooses what to judge, so it takes neither --diff nor --staged.")
    if (policy and not is_change) or (pull_request and diff is None):
        raise InputError("--policy and --pull-request are for a change, so they need --diff.")
    if fail_on in (UNDISCLOSED, DECLARED, POLICY) and diff is None and not pre_commit:
        raise InputError(NEEDS_COMMITS.format(fail_on))
    chosen_format = open_format(output_format or format_of(out))
    targets = [target for target in (out, sheet) if target]
    inputs = [*paths, *templates, *model_answers, *reference, *filter(None, [roster, diff, policy, pull_request])]
    check_targets(targets, inputs, overwrite=overwrite, merged=sheet if edited_sheet(sheet, "submission") else None)
    with showing_progress():
        opened = options.open_detector(detector, quiet=True)
        if fail_on and fail_on != DECLARED and opened.false_positive_limit is None:
            raise InputError(f"--fail-on needs a detector with a calibrated threshold, and {detector} has none.")
        if pre_commit:
            run = partial(scan_for_hook, paths, policy=policy)
        elif is_change:
            run = partial(scan_diff, diff, staged=staged, paths=paths, policy=policy, pull_request=pull_request)
        else:
            run = partial(
                scan_paths,
                paths,
                model_answers=model_answers,
                reference=reference,
                group=group,
                roster=roster,
                handed_in=bool(sheet),
                submission=submission,
                language=language,
            )
        result = run(
            detector=opened,
            templates=templates,
            exclude=exclude or (),
            encoding=encoding,
            everything=everything,
            listings=chosen_format.needs_code,
        )
    outcome = gate(result, fail_on) if fail_on else None
    result = attrs.evolve(result, outcome=outcome)
    if is_clean(result) and not (output_format or targets):
        say(clean_line(result))
        return
    # The sheet comes first, since a pager may hold standard output up until the user interrupts it.
    if sheet:
        with writing_sheet(sheet, overwrite=overwrite) as file:
            write_sheet(result, file)
    write_scan(result, chosen_format, out or STANDARD_OUTPUT, overwrite=overwrite)
    with showing_progress():
        if out or not chosen_format.is_for_terminal:
            note(clean_line(result) if is_clean(result) else summary(result))
        for target in targets:
            if target != STANDARD_OUTPUT:
                note(f"Wrote {target}.")
        if outcome:
            note(outcome_text(outcome))
    raise Exit(GATE_FAILED if outcome and outcome.fails else 0)
