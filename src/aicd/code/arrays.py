"""Vectorized tokenization: a batch of code as one NumPy array of bytes, with arrays that describe its tokens."""

from collections.abc import Callable, Hashable, Iterator
from functools import cache, cached_property
from itertools import count, pairwise
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from aicd.code.lexing import is_comment, neutral_layout, split_regions
from aicd.core.rows import Array, Rows

CODE, COMMENT, STRING = 0, 1, 2
LOWER, UPPER, DIGIT, UNDERSCORE, FOREIGN = 1, 2, 4, 8, 16
NEWLINE, SPACE = b"\n "
BYTES_AT_ONCE, MAX_ROWS = 200_000, 1024
_MAX_CACHED_BYTES = 2_000_000

_COUNT_BUCKETS = np.searchsorted([2, 3, 5, 8, 13, 20], np.arange(32), side="right").astype(np.uint32)

Made = TypeVar("Made")
_cached_runs: "WeakKeyDictionary[Rows, dict[Hashable, Any]]" = WeakKeyDictionary()

_KEYWORDS = """
abstract and any as assert async await bool boolean break byte case catch chan char class const continue def default
defer del do double echo elif else enum except export extends false False final finally float fn for foreach from
func function global go goto if impl implements import in include inline instanceof int interface internal is lambda
let long loop map match mod mut namespace new nil None not null NULL nullptr number or override package pass private
protected pub public raise range readonly return self short sizeof static string struct super switch template this
throw throws trait true True try type typedef typename typeof unsigned use using var virtual void while with yield auto
"""
_RANGES = {LOWER: b"az", UPPER: b"AZ", DIGIT: b"09", UNDERSCORE: b"__", FOREIGN: b"\x80\xff"}
_KINDS = bytes(sum(kind for kind, (low, high) in _RANGES.items() if low <= byte <= high) for byte in range(256))


def mix(values: Array) -> Array:
    """Return a hash of each 32-bit value. Saved detectors depend on these constants."""
    values = (values ^ (values >> 16)) * np.uint32(0x7FEB352D)
    values = (values ^ (values >> 15)) * np.uint32(0x846CA68B)
    return np.asarray(values ^ (values >> 16))


class Text:
    """A tokenized batch, as arrays by byte (`bytes`, `kinds`, `rows`, `regions`) and by token.

    A token is a word, a punctuation mark or a line end.
    """

    def __init__(self, rows: Rows, keep_layout: bool = False) -> None:
        self.source = rows.with_languages()
        pieces, regions, piece_counts = [], [], []
        for code, language in zip(self.source.code, self.source.languages, strict=True):
            parts = split_regions(code if keep_layout else neutral_layout(code), language)
            parts[-1] += "\n"  # This separates the rows, and lies outside any comment.
            kinds = [CODE] * len(parts)
            kinds[1::2] = [COMMENT if comment else STRING for comment in map(is_comment, parts[::2], parts[1::2])]
            pieces += parts
            regions += kinds
            piece_counts.append(len(parts))
        encoded = [piece.encode("utf-8", "replace") for piece in pieces]
        lengths = np.fromiter(map(len, encoded), dtype=np.int64, count=len(encoded))
        self.data = b"".join(encoded)
        self.bytes = np.frombuffer(self.data, dtype=np.uint8)
        self.kinds = np.frombuffer(self.data.translate(_KINDS), dtype=np.uint8)
        self.rows = np.arange(len(rows), dtype=np.uint32).repeat(piece_counts).repeat(lengths)
        self.row_starts = np.searchsorted(self.rows, np.arange(len(rows), dtype=np.uint32))
        self.regions = np.array(regions, dtype=np.uint8).repeat(lengths)
        self.opens_piece = np.zeros(len(self.bytes), dtype=bool)
        self.opens_piece[(np.cumsum(lengths) - lengths)[lengths > 0]] = True

        word, visible = self.kinds > 0, self.bytes != SPACE
        joined = word & np.roll(word, 1) & ~self.opens_piece
        self._opens_token = visible & ~joined
        self.starts = np.flatnonzero(self._opens_token)
        self.ends = np.flatnonzero(visible & ~np.roll(joined, -1)) + 1
        self.hashes = hash_spans(self.bytes, self.starts, self.ends)
        self.first_bytes = self.bytes.take(self.starts)
        self.first_kinds = self.kinds.take(self.starts)
        self.token_kinds = np.bitwise_or.reduceat(self.kinds, self.starts)
        self.token_regions = self.regions.take(self.starts)
        self.token_opens_piece = self.opens_piece.take(self.starts)

    @cached_property
    def token_numbers(self) -> Array:
        """For each byte, the token that it belongs to or follows."""
        return np.asarray(np.cumsum(self._opens_token, dtype=np.int32) - 1)

    @cached_property
    def is_name(self) -> Array:
        """Whether each token is a word or a number other than a keyword."""
        keywords = _keyword_table()
        return np.asarray((self.token_kinds > 0) & (keywords.take(self.hashes % len(keywords)) != self.hashes))

    @cached_property
    def sizes(self) -> Array:
        return np.asarray(self.ends - self.starts)

    @cached_property
    def casing(self) -> Array:
        """For each token, a bit mask of the kinds of character that it holds and of the kind that it starts with."""
        return np.asarray(self.token_kinds | self.first_kinds.astype(np.uint32) << 5)

    @cached_property
    def name_words(self) -> tuple[Array, Array, Array]:
        """The start, end and token number of each word in an identifier. `maxRow` and `max_row` have two each."""
        letters = (self.kinds & (LOWER | UPPER) > 0) & (self.regions == CODE)
        joined = letters & np.roll(letters, 1) & ~((self.kinds == UPPER) & (np.roll(self.kinds, 1) == LOWER))
        starts = np.flatnonzero(letters & ~joined)
        ends = np.flatnonzero(letters & ~np.roll(joined, -1)) + 1
        names = self.token_numbers.take(starts)
        keep = self.is_name.take(names)
        return starts[keep], ends[keep], names[keep]

    @cached_property
    def lines(self) -> tuple[Array, Array]:
        """The positions of each line's first byte and of its newline."""
        ends = np.flatnonzero(self.bytes == NEWLINE)
        return np.append(0, ends[:-1] + 1), ends


def texts(rows: Rows, keep_layout: bool = False, max_rows: int = MAX_ROWS) -> Iterator[Text]:
    return in_runs(rows, Text, keep_layout, max_rows=max_rows)


def in_runs(rows: Rows, make: Callable[..., Made], *arguments: Hashable, max_rows: int = MAX_ROWS) -> Iterator[Made]:
    """Yield `make(run, *arguments)` for each run of consecutive rows that is small enough for the CPU's cache.

    The results for a small batch are cached, so that other encoders can reuse them.
    """
    sizes, max_rows = np.cumsum([len(code) + 1 for code in rows.code]), min(max_rows, MAX_ROWS)
    runs = sizes // BYTES_AT_ONCE + np.arange(len(rows)) // max_rows
    kept = _cached_runs.setdefault(rows, {})
    for start, end in pairwise([*np.flatnonzero(np.diff(runs, prepend=-1)).tolist(), len(rows)]):
        key = (make, start, end, *arguments)
        made = kept.get(key) or make(rows.take(slice(start, end)), *arguments)
        if sizes[end - 1] <= _MAX_CACHED_BYTES:
            kept[key] = made
        yield made


def rough(counts: Array) -> Array:
    """Return each count's bucket. There are seven, from under 2 to 20 or more."""
    return np.asarray(_COUNT_BUCKETS.take(counts, mode="clip"))


def hash_spans(data: Array, starts: Array, ends: Array) -> Array:
    """Return a hash of each span's length and its first and last eight bytes."""
    windows = np.ndarray(len(data) + 1, dtype="<u8", buffer=data.tobytes() + bytes(8), strides=(1,))
    lengths = (ends - starts).astype(np.uint64)
    unused = (8 - np.minimum(lengths, 8)) << 3
    head, tail = windows[starts] << unused, windows[np.maximum(ends - 8, starts)] << unused
    combined = (head ^ head >> 29) * np.uint64(0x9E3779B97F4A7C15) + (tail ^ tail >> 31) + lengths
    return np.asarray((combined ^ combined >> 32) * np.uint64(0xD6E8FEB86659FD93) >> 32, dtype=np.uint32)


def one_of(values: Array, characters: bytes) -> Array:
    table = np.zeros(256, dtype=bool)
    table[list(characters)] = True
    return np.asarray(table.take(values))


def distinct(values: Array) -> Array:
    # np.unique hashes, which is many times slower here than a sort.
    values = np.sort(values)
    return np.asarray(values.compress(np.append(True, values[1:] != values[:-1])[: len(values)]))


def among(values: Array, ordered: Array) -> Array:
    """Return whether each value is in the sorted array `ordered`. `np.isin` would sort both again."""
    if not len(ordered):
        return np.zeros(len(values), dtype=bool)
    return np.asarray(ordered.take(np.searchsorted(ordered, values), mode="clip") == values)


@cache
def _keyword_table() -> Array:
    """Return a collision-free hash table of the keywords, which is faster than a binary search."""
    hashes = distinct(Text(Rows({"code": [_KEYWORDS], "language": ["c"]})).hashes)
    size = next(size for size in count(4096) if len(distinct(hashes % size)) == len(hashes))
    table = np.zeros(size, dtype=np.uint32)
    table[hashes % size] = hashes
    return table
