"""Find where two versions of a file differ."""

import os
import re

from aicd.code.git import complaint, run_git
from aicd.core.errors import InputError
from aicd.scan.read.scratch import scratch_folder

Hunks = list[tuple[range, range]]
"""The removed and the added positions of each difference, from 0. An empty range still says where it lies."""

COMPARING = ("--no-ext-diff", "--no-textconv", "--no-color", "--unified=0", "--patience", "--ignore-all-space")
"""The options with which git compares any two versions."""

_HEADER = re.compile(rb"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.MULTILINE)
# A re-wrapped statement is recognised by the tokens around it too.
_CONTEXT_LINES = 2


def hunks_in(patch: bytes) -> Hunks:
    """Return the removed and added line ranges of each hunk in one file's patch."""
    return [(_positions(*hunk[:2]), _positions(*hunk[2:])) for hunk in _HEADER.findall(patch)]


def differing_lines(old: list[str], new: list[str]) -> Hunks:
    """Return the differences that aren't white space."""
    if not (old and new):
        return [(range(len(old)), range(len(new)))]
    with scratch_folder() as folder:
        for side, lines in (("old", old), ("new", new)):
            (folder / side).write_bytes("".join(f"{line}\n" for line in lines).encode(errors="replace"))
        unconfigured = {
            **{"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_PARAMETERS": ""},
            **{"GIT_DIFF_OPTS": "", "GIT_CEILING_DIRECTORIES": str(folder.parent)},
        }
        answer = run_git(folder, "diff", "--no-index", "--text", *COMPARING, "old", "new", settings=unconfigured)
    if answer.returncode not in (0, 1):
        raise InputError(f"git diff failed: {complaint(answer) or 'it was killed'}")
    return hunks_in(answer.stdout)


def with_context(run: range) -> slice:
    return slice(max(run.start - _CONTEXT_LINES, 0), run.stop + _CONTEXT_LINES)


def _positions(first: bytes, count: bytes) -> range:
    # For an empty range, a hunk header gives the number of the line before it.
    start = int(first) - (count != b"0")
    return range(start, start + int(count or 1))
