"""Code as streams of hashed symbols. A whole batch is one array, so the work is NumPy's and not Python's."""

from collections.abc import Iterator
from functools import cache, cached_property
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from aicd import Array, Rows, is_comment, neutral_layout, split_regions

CODE, COMMENT, STRING = 0, 1, 2
LOWER, UPPER, DIGIT, UNDERSCORE, FOREIGN = 1, 2, 4, 8, 16
NEWLINE, SPACE = b"\n "
BYTES_AT_ONCE = 200_000

_KEYWORDS = """
abstract and any as assert async await bool boolean break byte case catch chan char class const continue def default
defer del do double echo elif else enum except export extends false False final finally float fn for foreach from
func function global go goto if impl implements import in include inline instanceof int interface internal is lambda
let long loop map match mod mut namespace new nil None not null NULL nullptr number or override package pass private
protected pub public raise range readonly return self short sizeof static string struct super switch template this
throw throws trait true True try type typedef typename typeof unsigned use using var virtual void while with yield auto
"""

_BYTES = np.arange(256, dtype=np.uint8)
_KINDS = np.select(
    [
        (_BYTES >= ord("a")) & (_BYTES <= ord("z")),
        (_BYTES >= ord("A")) & (_BYTES <= ord("Z")),
        (_BYTES >= ord("0")) & (_BYTES <= ord("9")),
        _BYTES == ord("_"),
        _BYTES >= 128,
    ],
    [LOWER, UPPER, DIGIT, UNDERSCORE, FOREIGN],
).astype(np.uint8)
_LOWERCASE = np.where(_KINDS == UPPER, _BYTES + 32, _BYTES).astype(np.uint8)
_LENGTH_BUCKETS = np.searchsorted([2, 3, 5, 8, 13, 20], np.arange(32), side="right").astype(np.uint32)


def mix(values: Array) -> Array:
    """Scramble 32-bit values. Saved detectors depend on these constants."""
    values = (values ^ (values >> 16)) * np.uint32(0x7FEB352D)
    values = (values ^ (values >> 15)) * np.uint32(0x846CA68B)
    return np.asarray(values ^ (values >> 16))


_BY_PLACE = mix(np.arange(1, 64 * 256 + 1, dtype=np.uint32))


class Stream(NamedTuple):
    """Symbols, each with the bytes that it spans. An n-gram stays within one value of `runs`."""

    symbols: Array
    starts: Array
    ends: Array
    runs: Array


class Text:
    """A batch's bytes, with the row and the region (code, comment or string) of each."""

    def __init__(self, rows: Rows, keep_layout: bool = False) -> None:
        pieces, regions, piece_rows = [], [], []
        self.source = rows = rows.with_languages()
        for row, (code, language) in enumerate(zip(rows.code, rows.languages, strict=True)):
            parts = split_regions(code if keep_layout else neutral_layout(code), language)
            parts[-1] += "\n"  # It parts the rows, and lies outside any comment.
            kinds = [CODE] * len(parts)
            kinds[1::2] = [COMMENT if comment else STRING for comment in map(is_comment, parts[::2], parts[1::2])]
            pieces += [part.encode(errors="replace") for part in parts]
            regions += kinds
            piece_rows += [row] * len(parts)
        lengths = np.fromiter(map(len, pieces), dtype=np.int64, count=len(pieces))
        self.data = b"".join(pieces)
        self.bytes = np.frombuffer(self.data, dtype=np.uint8)
        self.kinds = _KINDS.take(self.bytes)
        self.rows = np.repeat(np.array(piece_rows, dtype=np.uint32), lengths)
        self.regions = np.repeat(np.array(regions, dtype=np.uint8), lengths)
        self.opens_piece = np.zeros(len(self.bytes), dtype=bool)
        self.opens_piece[(np.cumsum(lengths) - lengths)[lengths > 0]] = True

    def characters(self) -> Stream:
        places = np.arange(len(self.bytes))
        return Stream(self.bytes.astype(np.uint32), places, places + 1, self.rows)

    def tokens(self) -> Stream:
        """Words and marks outside comments. A comment leaves its first mark."""
        symbols, starts, ends = self.all_tokens
        keep = (self.regions[starts] != COMMENT) | self.opens_piece[starts]
        return self._stream(symbols, starts, ends, keep)

    def shapes(self) -> Stream:
        """Keywords and marks, with the spaces between them. A name leaves its casing and rough length."""
        symbols, starts, ends = self.all_tokens
        kinds = self.token_kinds.astype(np.uint32)
        shapes = (
            kinds | (self.kinds[starts].astype(np.uint32) << 5) | (_LENGTH_BUCKETS[np.minimum(ends - starts, 31)] << 10)
        )
        symbols = np.where(self.is_name, shapes, symbols)
        symbols += self.bytes[starts - 1] == SPACE
        return self._stream(mix(symbols), starts, ends, (self.regions[starts] == CODE) | self.opens_piece[starts])

    def comments(self) -> Stream:
        """The words and marks of comments and docstrings, with the line end that follows."""
        symbols, starts, ends = self.all_tokens
        inside = self.regions[starts] == COMMENT
        keep = inside | np.roll(inside, 1) & (self.bytes[starts] == NEWLINE)
        return Stream(symbols[keep], starts[keep], ends[keep], np.cumsum(inside & self.opens_piece[starts])[keep])

    def words(self) -> Stream:
        """The lower-case words within names: `maxRowCount` and `max_row_count` give the same three."""
        letters = (self.kinds & (LOWER | UPPER) > 0) & (self.regions == CODE)
        joined = letters & np.roll(letters, 1) & ~((self.kinds == UPPER) & (np.roll(self.kinds, 1) == LOWER))
        starts = np.flatnonzero(letters & ~joined)
        ends = np.flatnonzero(letters & ~np.roll(joined, -1)) + 1
        names = np.searchsorted(self.all_tokens[1], starts, side="right")
        keep = self.is_name[names - 1]
        starts, ends = starts[keep], ends[keep]
        return Stream(_hash_spans(_LOWERCASE.take(self.bytes), starts, ends), starts, ends, names[keep])

    @cached_property
    def token_kinds(self) -> Array:
        """The kinds of character in each token."""
        return np.asarray(np.bitwise_or.reduceat(self.kinds, self.all_tokens[1]))

    @cached_property
    def is_name(self) -> Array:
        """Whether each token is a word or a number, and no keyword."""
        symbols, keywords = self.all_tokens[0], _keyword_table()
        return np.asarray((self.token_kinds > 0) & (keywords[symbols % len(keywords)] != symbols))

    @cached_property
    def all_tokens(self) -> tuple[Array, Array, Array]:
        """The hash, start and end of each word, mark and line end."""
        word, visible = self.kinds > 0, self.bytes != SPACE
        joined = word & np.roll(word, 1) & ~self.opens_piece
        starts = np.flatnonzero(visible & ~joined)
        ends = np.flatnonzero(visible & ~np.roll(joined, -1)) + 1
        return _hash_spans(self.bytes, starts, ends), starts, ends

    def _stream(self, symbols: Array, starts: Array, ends: Array, keep: Array) -> Stream:
        return Stream(symbols[keep], starts[keep], ends[keep], self.rows[starts[keep]])


def _hash_spans(data: Array, starts: Array, ends: Array) -> Array:
    """A hash of each span: the sum of a fixed random number for each byte at its place within the span."""
    lengths = ends - starts
    offsets = np.cumsum(lengths) - lengths
    places = np.arange(lengths.sum()) - np.repeat(offsets, lengths)
    values = _BY_PLACE.take((places & 63) << 8 | data.take(np.repeat(starts, lengths) + places))
    return np.asarray(np.add.reduceat(values, offsets, dtype=np.uint32)) if len(starts) else values


@cache
def _keyword_table() -> Array:
    """Keywords' hashes, each at its remainder: one look-up, where a search would take seven."""
    hashes = np.unique(Text(Rows({"code": [_KEYWORDS], "language": ["c"]})).all_tokens[0])
    size = next(size for size in count(1024) if len(np.unique(hashes % size)) == len(hashes))
    table = np.zeros(size, dtype=np.uint32)
    table[hashes % size] = hashes
    return table


def texts(rows: Rows, keep_layout: bool = False) -> Iterator[tuple[int, Text]]:
    """The rows in runs that fit the processor's cache, each with the position of its first row."""
    runs = np.cumsum([len(code) + 1 for code in rows.code]) // BYTES_AT_ONCE
    bounds = [*np.flatnonzero(np.diff(runs, prepend=-1)).tolist(), len(rows)]
    for start, end in pairwise(bounds):
        yield start, Text(rows.take(slice(start, end)), keep_layout)
