"""Cut windows from one piece of code."""

from collections.abc import Iterator
from random import Random

from aicd import LANGUAGES, find_blocks

_TRIES_PER_RUN = 4


def cut_windows(code: str, language: str, count: int, sizes: range, random: Random) -> list[str]:
    """Up to `count` windows that don't overlap: whole functions, or runs of lines if no function fits."""
    lines = code.removeprefix("\ufeff").split("\n")
    blocks = find_blocks(code, language) if language in LANGUAGES else []
    functions = [it.lines for block in blocks for it in block.statements if it.is_function and len(it.lines) in sizes]
    random.shuffle(functions)
    chosen: list[range] = []
    for span in functions or _runs(lines, count * _TRIES_PER_RUN, sizes, random):
        if len(chosen) < count and all(span.stop <= it.start or it.stop <= span.start for it in chosen):
            chosen.append(span)
    return [_dedented(lines[span.start : span.stop], is_function=bool(functions)) for span in chosen]


def _runs(lines: list[str], count: int, sizes: range, random: Random) -> Iterator[range]:
    for _ in range(count):
        size = random.choice(sizes)
        start = random.randrange(len(lines) - size + 1)
        filled = [index for index in range(start, start + size) if lines[index].strip()]
        if filled and len(span := range(filled[0], filled[-1] + 1)) in sizes:
            yield span


def _dedented(lines: list[str], *, is_function: bool) -> str:
    margins = [line[: len(line) - len(line.lstrip())] for line in lines if line.strip()]
    # In a function, a line further left than the first is in a string or is a directive.
    margin = margins[0] if is_function else min(margins, key=len)
    return "".join(line.removeprefix(margin) + "\n" for line in lines)
