"""Lines that a submission shares with the AI answers, and that people seldom write."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from aicd.code.lexing import unspaced

_SHORTEST_LINE = 20
_RARE_SHARE = 0.05

Place = TypeVar("Place")


def long_lines(lines: Iterable[tuple[Place, str]]) -> dict[str, Place]:
    """Return the first place of each long line, keyed by its text without spaces."""
    return {key: place for place, line in reversed(list(lines)) if len(key := unspaced(line)) >= _SHORTEST_LINE}


def distinctive_lines(
    lines: Iterable[str], in_answers: Callable[[str], int], people: Sequence[tuple[Callable[[str], int], int]]
) -> list[str]:
    """Return the lines that AI answers have and people rarely do, the most distinctive first.

    `in_answers` counts the answers that contain a line. `people` has such a function for each group of people, with the
    group's size.
    """
    # A line that as many people as answers have is merely the obvious one to write.
    margins = {it: in_answers(it) - max(count(it) for count, _ in people) for it in lines if in_answers(it)}
    rare = (it for it in margins if all(count(it) <= _RARE_SHARE * size for count, size in people))
    return sorted((it for it in rare if margins[it] > 0), key=lambda it: (-margins[it], -len(it), it))
