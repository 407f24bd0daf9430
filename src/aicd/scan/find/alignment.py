"""The passages that two works have in common."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from aicd.code.arrays import among
from aicd.scan.find.fingerprints import RUN_TOKENS, Work
from aicd.scan.values.findings import Passage, Place

# Repetitive code offers a run in many places. Trying only a few keeps the time linear.
_PLACES_TRIED = 8
# Passages this close on both sides are shown as one, with the edit between them.
_GAP_LINES = 3


class Tile(NamedTuple):
    """Fingerprints in a row that are the same from `own` on in one work, and from `other` on in another."""

    own: int
    other: int
    runs: int

    @property
    def mirrored(self) -> "Tile":
        return Tile(self.other, self.own, self.runs)

    @property
    def tokens(self) -> int:
        return self.runs + RUN_TOKENS - 1


def align(own: Work, other: Work) -> list[Tile]:
    """Tiles in the order of `own`. No fingerprint of either work is used twice."""
    own_runs, free = own.runs.tolist(), other.runs.tolist()
    places: dict[int, list[int]] = defaultdict(list)
    for at in np.flatnonzero(among(other.runs, own.fingerprints))[::-1].tolist():
        places[free[at]].append(at)
    tiles, reached = [], 0
    for start in np.flatnonzero(among(own.runs, other.fingerprints)).tolist():
        if start < reached:
            continue
        offered = places[own_runs[start]]
        while offered and not free[offered[-1]]:
            offered.pop()
        if offered:
            runs, at = max((_length(own_runs, start, free, at), -at) for at in offered[-_PLACES_TRIED:])
            tiles.append(Tile(start, -at, runs))
            free[-at : runs - at] = [0] * runs
            reached = start + runs
    return tiles


def _length(own: list[int], start: int, other: list[int], at: int) -> int:
    # Every file ends in zeros, so this stays within both.
    length = 0
    while own[start + length] == other[at + length] != 0:
        length += 1
    return length


def share_of(work: Work, tiles: list[Tile]) -> float:
    """How many of the author's own tokens lie in a tile, as a share."""
    found = np.zeros(len(work.runs), dtype=bool)
    for tile in tiles:
        found[tile.own : tile.own + tile.tokens] = True
    return float(found[work.is_own].mean())


def passages(own: Work, other: Work, tiles: list[Tile]) -> tuple[Passage, ...]:
    found: list[Passage] = []
    for tile in tiles:
        passage = Passage(own.place(tile.own, tile.tokens), other.place(tile.other, tile.tokens))
        if found and _continues(found[-1].own, passage.own) and _continues(found[-1].other, passage.other):
            found[-1] = Passage(_joined(found[-1].own, passage.own), _joined(found[-1].other, passage.other))
        else:
            found.append(passage)
    return tuple(found)


def _continues(first: Place, second: Place) -> bool:
    return (
        first.document is second.document and first.lines.start <= second.lines.start <= first.lines.stop + _GAP_LINES
    )


def _joined(first: Place, second: Place) -> Place:
    return Place(first.document, range(first.lines.start, max(first.lines.stop, second.lines.stop)))
