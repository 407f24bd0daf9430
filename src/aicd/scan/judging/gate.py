"""Whether a scan fails the check that the user asked for."""

from aicd.core.decisions import LIKELY_MACHINE, UNCERTAIN
from aicd.scan.judging.rollup import roll_up
from aicd.scan.results import FileResult, Scan

ANY_FILE = "any-file"
_MAX_NAMED = 10


def gate(scan: Scan, fail_on: str) -> tuple[bool, str]:
    """Whether it fails, and why. Only `likely-machine` keeps the false-positive limit, however many files there are."""
    # Files that are merely too short can make a report's verdict uncertain, but they fail no gate.
    scored = [file for file in scan.files if file.human_tail is not None and not file.unjudged]
    whole = roll_up(scan.subject, scored or scan.files, scan.false_positive_limit)
    is_flagged = {
        LIKELY_MACHINE: whole.verdict == LIKELY_MACHINE,
        UNCERTAIN: whole.verdict in (LIKELY_MACHINE, UNCERTAIN),
        ANY_FILE: whole.flagged_files > 0,
    }[fail_on]
    finding = f"{whole.reason or whole.verdict}."
    problems = [f"{finding} That is a lead, not proof."] if is_flagged else []
    if unjudged := [file for file in scan.files if file.unjudged]:
        problems.append(_unjudged_notice(unjudged))
    if not problems:
        return False, f"--fail-on {fail_on} passes: {finding}"
    return True, "\n".join(f"--fail-on {fail_on} fails: {problem}" for problem in problems)


def _unjudged_notice(files: list[FileResult]) -> str:
    lines = ["some source could not be judged, which says nothing of who wrote it. Mend it, or give --exclude."]
    lines += [f"  {file.path}: {file.reason}" for file in files[:_MAX_NAMED]]
    if len(files) > _MAX_NAMED:
        lines.append(f"  and {len(files) - _MAX_NAMED:,} more")
    return "\n".join(lines)
