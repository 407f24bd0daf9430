"""Measures of the length of code."""

from collections.abc import Iterable
from itertools import compress, count

import numpy as np

from aicd.code.lexing import lines_of, visible_length
from aicd.core.rows import Array, Rows


def count_filled(lines: Iterable[str]) -> int:
    return sum(map(bool, map(str.strip, lines)))


def filled_positions(lines: Iterable[str]) -> list[int]:
    """Return the positions of the lines that aren't blank."""
    return list(compress(count(), map(str.strip, lines)))


def filled_lines(code: str) -> int:
    return count_filled(lines_of(code))


def log_length(rows: Rows) -> Array:
    """Return the log of each row's length in thousands of non-space characters, clipped to 0.1 to 20 thousand."""
    sizes = [visible_length(code.removeprefix("\ufeff")) for code in rows.code]
    return np.asarray(np.log(np.clip(sizes, 100, 20_000) / 1000))
