"""Where two versions of a file differ."""

import re

Hunks = list[tuple[range, range]]
"""The removed and the added positions of each difference, from 0. An empty range still says where it lies."""

_HEADER = re.compile(rb"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.MULTILINE)
# A re-wrapped statement is recognised by the tokens around it too.
_CONTEXT_LINES = 2


def hunks_in(patch: bytes) -> Hunks:
    """The lines that each hunk of one file's patch covers."""
    return [(_positions(*hunk[:2]), _positions(*hunk[2:])) for hunk in _HEADER.findall(patch)]


def with_context(run: range) -> slice:
    return slice(max(run.start - _CONTEXT_LINES, 0), run.stop + _CONTEXT_LINES)


def _positions(first: bytes, count: bytes) -> range:
    # For no lines at all, a header gives the number of the line before.
    start = int(first) - (count != b"0")
    return range(start, start + int(count or 1))
