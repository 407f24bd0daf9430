"""The `hashed_ngrams` encoder."""

import zlib
from collections.abc import Iterator, Sequence
from typing import Literal, get_args

import attrs
import numpy as np

from aicd import (
    Array,
    FeatureEncoder,
    Features,
    Rows,
    SettingError,
    learned,
    map_batches,
    non_negative,
    positive,
)
from aicd_plugins.lexical.streams import Stream, Text, mix, texts

View = Literal["tokens", "shapes", "comments", "words", "characters"]

_VIEW_WORDS = {
    "tokens": "the code",
    "shapes": "spacing and naming as in",
    "comments": "a comment with",
    "words": "a name with",
    "characters": "the text",
}


@attrs.define(kw_only=True, slots=False)
class HashedNgrams(FeatureEncoder):
    """Hashed n-grams of tokens, token shapes, comments, name words or characters, weighted by rarity.

    Each view's setting is its longest n-gram, and 0 leaves it out. Indentation, tabs and line ends are
    ignored unless `keep_layout` is set. An n-gram counts only if `min_groups` training groups hold it.
    """

    tokens: int = attrs.field(default=2, validator=non_negative)
    shapes: int = attrs.field(default=4, validator=non_negative)
    comments: int = attrs.field(default=2, validator=non_negative)
    words: int = attrs.field(default=1, validator=non_negative)
    characters: int = attrs.field(default=0, validator=non_negative)
    bits: int = attrs.field(default=18, validator=positive)
    min_groups: int = attrs.field(default=2, validator=positive)
    keep_layout: bool = False

    rarity: Array | None = learned()

    def __attrs_post_init__(self) -> None:
        if self.bits > 22:
            raise SettingError("bits", f"must be at most 22, not {self.bits}.")
        if not self._views:
            raise SettingError("tokens", "must be above 0 if every other view is 0.")

    @property
    def width(self) -> int:
        return len(self._views) << self.bits

    def fit(self, rows: Rows) -> None:
        groups = rows.cells(["group"]) if "group" in rows else np.arange(len(rows))
        order = np.argsort(groups, kind="stable")
        rows = Rows({"code": rows.code, "language": rows.languages, "group": groups}).take(order)
        counts, last_group = np.zeros(self.width, dtype=np.int64), np.full(self.width, -1)
        for owners, columns in map_batches(self._group_columns, rows, "Counting n-grams"):
            # A group may run on from the batch before, and must count once.
            counts += np.bincount(columns[last_group[columns] != owners], minlength=self.width)
            last_group[columns[owners == owners.max(initial=0)]] = owners.max(initial=0)
        rarity = 1 + np.log((groups.max() + 2) / (counts + 1))
        self.rarity = np.where(counts >= min(self.min_groups, groups.max() + 1), rarity, 0).astype(np.float16)

    def encode(self, rows: Rows) -> Features:
        from scipy.sparse import csr_array

        positions, columns = self._pairs(rows)
        values = np.ones(len(columns), np.float32) if self.rarity is None else self.rarity[columns].astype(np.float32)
        known = values > 0
        positions, columns, values = positions[known], columns[known], values[known]
        # Each view has length 1 in each row, so that a wordy one doesn't drown the others.
        cells = positions * len(self._views) + (columns >> self.bits)
        values /= np.sqrt(np.bincount(cells, values * values)).astype(np.float32)[cells]
        pointers = np.searchsorted(positions, np.arange(len(rows) + 1)).astype(np.int32)
        return csr_array((values, columns, pointers), shape=(len(rows), self.width))

    def describe(self, row: Rows, columns: Sequence[int]) -> Sequence[tuple[str, int | None]]:
        text, found = Text(row, self.keep_layout), {}
        # The neutral layout drops the blank lines at the top, and no others.
        code = row.code[0]
        first_line = 1 if self.keep_layout else len((code[: len(code) - len(code.lstrip())] + ".").splitlines())
        for view, stream, size, firsts, hashed in self._ngrams(text):
            for at in np.flatnonzero(np.isin(hashed, columns))[::-1]:
                start, end = stream.starts[firsts[at]], stream.ends[firsts[at] + size - 1]
                found[int(hashed[at])] = view, start, end
        return [_in_words(text, *found[column], first_line) for column in columns]

    @property
    def _views(self) -> list[View]:
        return [view for view in get_args(View) if getattr(self, view)]

    def _group_columns(self, rows: Rows) -> tuple[Array, Array]:
        positions, columns = self._pairs(rows)
        return np.divmod(_distinct(rows["group"][positions] * self.width + columns), self.width)

    def _pairs(self, rows: Rows) -> tuple[Array, Array]:
        """Each distinct (row position, column), sorted."""
        found = [np.empty(0, dtype=np.int64)]
        for first_row, text in texts(rows, self.keep_layout):
            pairs = [
                text.rows[stream.starts[firsts]].astype(np.int64) << 32 | columns
                for _, stream, _, firsts, columns in self._ngrams(text)
            ]
            found.append(_distinct(np.concatenate(pairs)) + (first_row << 32))
        joined = np.concatenate(found)
        return joined >> 32, joined.astype(np.int32)

    def _ngrams(self, text: Text) -> Iterator[tuple[View, Stream, int, Array, Array]]:
        """For each view and size: where in its stream each n-gram starts, and its column."""
        for number, view in enumerate(self._views):
            stream: Stream = getattr(text, view)()
            hashes = np.full(len(stream.symbols), zlib.crc32(view.encode()), dtype=np.uint32)
            for size in range(1, getattr(self, view) + 1):
                symbols = stream.symbols[size - 1 :]
                hashes = mix(hashes[: len(symbols)] + symbols)
                whole = stream.runs[: len(symbols)] == stream.runs[size - 1 :]
                yield (
                    view,
                    stream,
                    size,
                    np.flatnonzero(whole),
                    hashes[whole] >> (32 - self.bits) | number << self.bits,
                )


def _in_words(text: Text, view: View, start: int, end: int, first_line: int) -> tuple[str, int]:
    lines = text.data[start:end].decode(errors="replace").split("\n")
    # A comment or a string counts as one symbol, however long it is.
    shown = "\u21b5".join(line if len(line) <= 40 else f"{line[:39]}\u2026" for line in lines[:4])
    return f"{_VIEW_WORDS[view]} \u201c{shown}\u201d", first_line + text.data.count(b"\n", 0, start)


def _distinct(values: Array) -> Array:
    # np.unique hashes, which is many times slower here than a sort.
    values = np.sort(values)
    return np.asarray(values[np.diff(values, prepend=-1) != 0])
