"""Find the lines of a batch that hold code, and the tokens and the words of names on them."""

import re
import zlib
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from aicd import Array, Rows, arrays, single_spaced, split_lines

# Data sets often remove these lines, so a model would learn them as a sign of a person.
_PREAMBLE = re.compile(r"\n(?:(?:package|namespace) [\w.\\]+;?|<\?php)$", re.MULTILINE)
ANY_NAME = np.uint32(7)


class Grams(NamedTuple):
    """Hashed n-grams. `places` gives the number of the line or comment that each belongs to."""

    hashes: Array
    places: Array
    doubled: bool = False
    """Whether they count twice. A view with few n-grams would otherwise be drowned by the others."""


class Layout:
    """A batch of rows as tokens. `code_lines` numbers the lines with code, and other arrays are indexed by those.

    Words and marks beyond ASCII are left out, so that no script or typographic mark can be evidence.
    """

    def __init__(self, rows: Rows) -> None:
        self.text = text = arrays.Text(rows.with_columns(code=map(_plain, rows.code)), keep_layout=True)
        starts, ends = text.lines
        self.row_of_line = text.rows[ends].astype(np.int64)
        self.is_blank = (starts == ends) & (text.regions[ends] == arrays.CODE)
        self.ends_line = text.first_bytes == arrays.NEWLINE
        self.line_of_token = np.cumsum(self.ends_line) - self.ends_line
        self.is_ascii = (text.token_kinds & arrays.FOREIGN == 0) & ~self.ends_line
        self.in_code = self.is_ascii & (text.token_regions != arrays.COMMENT)
        self.has_code = np.zeros(len(ends), dtype=bool)
        self.has_code[self.line_of_token[self.in_code]] = True
        self.code_lines = np.flatnonzero(self.has_code)
        self.code_rows = self.row_of_line[self.code_lines]
        self.last_code_line = np.cumsum(self.has_code) - 1
        """For each line of the text, the index of the nearest line of code at or above it."""

        outside_strings = self.in_code & ((text.token_regions == arrays.CODE) | text.token_opens_piece)
        self.tokens = np.flatnonzero(self.has_code[self.line_of_token] & (self.ends_line | outside_strings))
        """The positions of the code's tokens and line ends. A string is reduced to its opening quote."""
        self.token_places = self.last_code_line[self.line_of_token[self.tokens]]
        is_name = text.is_name[self.tokens]
        self.nameless = np.where(
            is_name & (text.first_kinds[self.tokens] != arrays.DIGIT), ANY_NAME, text.hashes[self.tokens]
        )
        line_ends = np.flatnonzero(self.ends_line[self.tokens])
        self.first_tokens = previous(line_ends + 1)
        self.openings = self.nameless[self.first_tokens]
        self.last_tokens = np.maximum(line_ends - 1, self.first_tokens)
        self.closings = np.where(is_name[self.last_tokens], ANY_NAME, self.nameless[self.last_tokens])

    @cached_property
    def lower_case(self) -> Array:
        return np.frombuffer(self.text.data.lower(), dtype=np.uint8)

    @cached_property
    def follows_space(self) -> Array:
        return np.asarray(self.text.bytes.take(self.text.starts - 1) == arrays.SPACE)

    @cached_property
    def blanks_above(self) -> Array:
        """For each line of code, the number of blank lines since the previous line of code in its row."""
        blanks = np.diff(np.cumsum(self.is_blank)[self.code_lines], prepend=0)
        return np.asarray(blanks * (previous(self.code_rows, -1) == self.code_rows))

    @cached_property
    def words(self) -> tuple[Array, Array, Array]:
        """The hash of each word within a name, the token of that name, and its line of code."""
        starts, ends, names = self.text.name_words
        kept = self.is_ascii[names]
        hashes = arrays.hash_spans(self.lower_case, starts[kept], ends[kept])
        return hashes, names[kept], self.last_code_line[self.line_of_token[names[kept]]]

    def line_numbers(self, lines: Array) -> Array:
        """Return each line's number within its own row, counted from 0."""
        return np.asarray(lines - np.searchsorted(self.row_of_line, self.row_of_line[lines]))


def ngrams(view: str, symbols: Array, runs: Array, places: Array, sizes: range) -> Iterator[Grams]:
    """Yield the n-grams whose symbols have the same value in `runs`. Each gets the place of its middle symbol."""
    hashes = np.full(len(symbols), zlib.crc32(view.encode()), dtype=np.uint32)
    for size in range(1, sizes.stop):
        count = max(len(symbols) - size + 1, 0)
        hashes = arrays.mix(hashes[:count] + symbols[size - 1 :])
        if size in sizes:
            whole = runs[:count] == runs[size - 1 :]
            yield Grams(hashes[whole], places[size // 2 :][:count][whole])


def facts(view: str, places: Array, *values: Array) -> Grams:
    """Return one feature for each place, by hashing its values together."""
    hashes = np.full(len(places), zlib.crc32(view.encode()), dtype=np.uint32)
    for value in values:
        hashes = arrays.mix(hashes + value.astype(np.uint32))
    return Grams(hashes, places)


def previous(values: Array, first: int = 0) -> Array:
    """Return the values shifted one position later, with `first` at the start."""
    return np.concatenate([np.array([first], dtype=values.dtype), values])[:-1]


def _plain(code: str) -> str:
    return _PREAMBLE.sub("\n", "\n" + single_spaced(split_lines(code.removeprefix("\ufeff"))))[1:]
