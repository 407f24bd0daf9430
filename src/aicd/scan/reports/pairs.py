"""Choose the pairs of similar submissions that reports list."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from aicd.output.text import counted
from aicd.scan.find.pairs import clusters
from aicd.scan.values.findings import Grade, Pair

_MIN_PAIRS, _MAX_PAIRS = 5, 10


class ShortList(NamedTuple):
    pairs: list[Pair]
    notes: list[str]


def short_list(pairs: Sequence[Pair]) -> ShortList:
    """Return the pairs to look at first, by grade and then by similarity. Ordinary pairs pad the list to five."""
    # One pair stands for each group of three or more, so that a large one can't fill the list.
    groups = [group for group in clusters(pairs) if len(group) > 2]
    numbers = {name: number for number, group in enumerate(groups) for name in group}
    kept: dict[tuple[int | str, ...], Pair] = {}
    for pair in sorted(pairs, key=lambda it: list(Grade).index(it.grade)):
        kept.setdefault(tuple(sorted((numbers.get(it, it) for it in (pair.first, pair.second)), key=repr)), pair)
    notable = sum(it.grade != Grade.ORDINARY for it in kept.values())
    shown = list(kept.values())[: min(max(notable, _MIN_PAIRS), _MAX_PAIRS)]
    notes = [f"{grade.capitalize()}: {grade.advice}" for grade in dict.fromkeys(it.grade for it in shown)]
    if notable > _MAX_PAIRS:
        notes.append(
            f"Not listed: {counted(notable - _MAX_PAIRS, 'more pair')} with similar code. See `closest` in --sheet."
        )
    return ShortList(shown, notes)


def pairs_by_name(pairs: Iterable[Pair]) -> dict[str, list[Pair]]:
    """Return each submission's pairs in the same order, with that submission first in each."""
    own = defaultdict(list)
    for pair in pairs:
        own[pair.first].append(pair)
        own[pair.second].append(pair.mirrored)
    return own
