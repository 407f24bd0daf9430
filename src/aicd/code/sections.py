"""Find classes, functions and paragraphs by their indentation. It needs no parser, so diffs and broken code work."""

from collections.abc import Iterator

import attrs

from aicd.code.eligibility import MIN_LINES
from aicd.code.length import filled_positions
from aicd.code.lexing import continued_lines

MAX_LINES = 200


@attrs.define
class _Level:
    """A level of indentation. Its positions count only the lines that aren't blank."""

    margin: int
    start: int
    """Where its current section began."""
    run_start: int
    """Where the current run of short sections began. They are merged until they reach `MIN_LINES`."""

    def close(self, stop: int) -> Iterator[tuple[int, int]]:
        """End the current section. Yield its bounds, or those of its run of short sections, if long enough."""
        start, self.start = self.start if stop - self.start >= MIN_LINES else self.run_start, stop
        if stop - start >= MIN_LINES:
            self.run_start = stop
            yield start, stop


def find_sections(lines: list[str], language: str) -> list[range]:
    """Return sections of `MIN_LINES` to `MAX_LINES` non-blank lines. Any two are either nested or disjoint."""
    filled = filled_positions(lines)
    return [
        range(filled[start], filled[stop - 1] + 1)
        for start, stop in _bounds(lines, filled, language)
        if stop - start <= MAX_LINES and stop - start < len(filled)
    ]


def _bounds(lines: list[str], filled: list[int], language: str) -> Iterator[tuple[int, int]]:
    """Yield the start and stop of each section.

    A section ends where the indentation falls below its own, or returns to it after a block or a blank line.
    """
    inside = continued_lines(lines, language)
    levels: list[_Level] = []
    after_block = False
    for number, at in enumerate(filled):
        if at in inside:
            continue
        code = lines[at].lstrip()
        margin = len(lines[at][: -len(code)].expandtabs(4))
        while levels and levels[-1].margin > margin:
            after_block = True
            yield from levels.pop().close(number)
        if code[0] in "{})]":
            continue
        if not levels or levels[-1].margin < margin:
            levels.append(_Level(margin, number, number))
        elif after_block or filled[number - 1] < at - 1:
            yield from levels[-1].close(number)
        after_block = False
    for level in reversed(levels):
        yield from level.close(len(filled))
