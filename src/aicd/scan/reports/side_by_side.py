"""Align the two sides of a matching passage, line by line."""

import re
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import starmap, zip_longest
from typing import NamedTuple

from aicd.scan.values.documents import Document
from aicd.scan.values.findings import Passage, Place

WORD = re.compile(r"(\w+)")
_IGNORED = re.compile(r""""[^"]*"|'[^']*'|[;,(){}]""")


class Row(NamedTuple):
    """One row of a passage: the position of the line on each side, or None where that side has no line."""

    own: int | None
    other: int | None
    renamed: tuple[list[str], ...] = ()
    """If the two lines correspond, the words on each side that differ from the other's."""


def side_by_side(passage: Passage) -> list[Row]:
    """Pair the lines that differ only in names, comments, strings and layout. The others fill the rows between."""
    own, other = _code(passage.own), _code(passage.other)
    own_at, other_at = list(own), list(other)
    own_shapes, other_shapes = (
        ["".join(WORD.sub("w", line).split()) for line in side.values()] for side in (own, other)
    )
    blocks = SequenceMatcher(None, own_shapes, other_shapes).get_matching_blocks()
    rows: list[Row] = []
    starts = (passage.own.lines.start, passage.other.lines.start)
    for a, b in ((own_at[a + step], other_at[b + step]) for a, b, size in blocks for step in range(size)):
        rows += starmap(Row, zip_longest(range(starts[0], a), range(starts[1], b)))
        words = [it for it in zip(WORD.findall(own[a]), WORD.findall(other[b]), strict=False) if it[0] != it[1]]
        rows.append(Row(a, b, ([it[0] for it in words], [it[1] for it in words])))
        starts = a + 1, b + 1
    rest = zip_longest(range(starts[0], passage.own.lines.stop), range(starts[1], passage.other.lines.stop))
    return [*rows, *starmap(Row, rest)]


def _code(place: Place) -> dict[int, str]:
    """Return the lines that hold code, by position, without their comments, strings and brackets."""
    lines = _bare_lines(place.document)
    return {at: code for at in place.lines if (code := _IGNORED.sub(" ", lines[at]).strip())}


_bare_lines = lru_cache(maxsize=16)(Document.bare_lines)
