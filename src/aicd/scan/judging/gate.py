"""Whether a scan fails the check that the user asked for."""

from aicd.core.decisions import LIKELY_MACHINE, UNCERTAIN
from aicd.scan.judging.rollup import overall
from aicd.scan.results import Scan

ANY_FILE = "any-file"


def gate(scan: Scan, fail_on: str) -> tuple[bool, str]:
    """Whether it fails, and why. Only `likely-machine` keeps the false-positive limit, however many files there are."""
    whole = overall(scan)
    fails = {
        LIKELY_MACHINE: whole.verdict == LIKELY_MACHINE,
        UNCERTAIN: whole.verdict in (LIKELY_MACHINE, UNCERTAIN),
        ANY_FILE: whole.flagged_files > 0,
    }[fail_on]
    outcome = f"--fail-on {fail_on} {'fails' if fails else 'passes'}: {whole.reason or whole.verdict}."
    return fails, f"{outcome} That is a lead, not proof." if fails else outcome
