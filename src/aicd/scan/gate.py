"""Whether a scan fails the check that the user asked for."""

from collections.abc import Sequence

from aicd.core.decisions import LIKELY_MACHINE, UNCERTAIN
from aicd.core.errors import InputError
from aicd.scan.decide.results import FileResult
from aicd.scan.decide.rollup import roll_up
from aicd.scan.history.claims import Declaration
from aicd.scan.results import Scan

ANY_FILE, UNDISCLOSED, DECLARED = "any-file", "undisclosed", "declared"
NEEDS_COMMITS = "--fail-on {} reads commit messages, so it needs --diff with a branch, a range or a patch file."
_MAX_NAMED = 10


def gate(scan: Scan, fail_on: str) -> tuple[bool, str]:
    """Whether it fails, and why. Only `likely-machine` keeps the false-positive limit, however many files there are."""
    if fail_on in (UNDISCLOSED, DECLARED):
        if scan.declared is None:
            raise InputError(NEEDS_COMMITS.format(fail_on))
        if scan.declared:
            fails = fail_on == DECLARED
            return fails, f"--fail-on {fail_on} {'fails' if fails else 'passes'}: {_declared_notice(scan.declared)}"
        if fail_on == DECLARED:
            return False, f"--fail-on {fail_on} passes: nothing in the change names a coding agent."
    # Files that are merely too short can make a report's verdict uncertain, but they fail no gate.
    scored = [file for file in scan.files if file.human_tail is not None and not file.unjudged]
    whole = roll_up(scan.subject, scored or scan.files, scan.false_positive_limit)
    is_flagged = {
        LIKELY_MACHINE: whole.verdict == LIKELY_MACHINE,
        UNDISCLOSED: whole.verdict == LIKELY_MACHINE,
        UNCERTAIN: whole.verdict in (LIKELY_MACHINE, UNCERTAIN),
        ANY_FILE: whole.flagged_files > 0,
    }[fail_on]
    finding = whole.reason or whole.verdict
    silence = ", and nothing in the change names a coding agent" * (fail_on == UNDISCLOSED)
    problems = [f"{finding}{silence}. That is a lead, not proof."] if is_flagged else []
    if unjudged := [file for file in scan.files if file.unjudged]:
        problems.append(_unjudged_notice(unjudged))
    if not problems:
        return False, f"--fail-on {fail_on} passes: {finding}."
    return True, "\n".join(f"--fail-on {fail_on} fails: {problem}" for problem in problems)


def _declared_notice(declared: Sequence[Declaration]) -> str:
    return _listed(
        "the change declares an agent.", [f"{it.commit[:10] or 'patch'}: {it.evidence[0]}" for it in declared]
    )


def _unjudged_notice(files: list[FileResult]) -> str:
    heading = "some source could not be judged, which says nothing of who wrote it. Mend it, or give --exclude."
    return _listed(heading, [f"{file.path}: {file.reason}" for file in files])


def _listed(heading: str, items: list[str]) -> str:
    more = [f"and {len(items) - _MAX_NAMED:,} more"] * (len(items) > _MAX_NAMED)
    return "\n  ".join([heading, *items[:_MAX_NAMED], *more])
