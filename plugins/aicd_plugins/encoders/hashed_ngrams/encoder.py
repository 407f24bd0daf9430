"""The `hashed_ngrams` encoder."""

import zlib
from collections.abc import Iterator, Sequence

import attrs
import numpy as np

from aicd import Array, FeatureEncoder, Features, Rows, SettingError, arrays, non_negative, positive
from aicd_plugins.encoders.hashed_ngrams import views
from aicd_plugins.encoders.hashed_ngrams.views import Stream

# Each view, with the words that introduce one of its n-grams as evidence.
_VIEWS = {
    "tokens": "the code",
    "shapes": "spacing and naming as in",
    "words": "a name with",
    "lines": "a run of lines like",
    "comments": "a comment with",
    "comment_shapes": "a comment phrased like",
    "comment_characters": "a comment with the letters",
    "characters": "the text",
}
_CHARACTER_VIEWS = ("comment_characters", "characters")


@attrs.define(kw_only=True, slots=False)
class HashedNgrams(FeatureEncoder):
    """Hashed n-grams of tokens, token shapes, name words, lines, comments or characters.

    Each view's setting is its longest n-gram, and 0 turns it off. Indentation, tabs and line ends are ignored unless
    `keep_layout` is set.
    """

    tokens: int = attrs.field(default=2, validator=non_negative)
    shapes: int = attrs.field(default=4, validator=non_negative)
    words: int = attrs.field(default=1, validator=non_negative)
    lines: int = attrs.field(default=4, validator=non_negative)
    comments: int = attrs.field(default=2, validator=non_negative)
    comment_shapes: int = attrs.field(default=4, validator=non_negative)
    comment_characters: int = attrs.field(default=0, validator=non_negative)
    characters: int = attrs.field(default=0, validator=non_negative)
    bits: int = attrs.field(default=18, validator=positive)
    smoothing: float = attrs.field(default=30.0, validator=non_negative)
    keep_layout: bool = False

    def __attrs_post_init__(self) -> None:
        if self.bits > 22:
            raise SettingError("bits", f"must be at most 22, not {self.bits}.")
        if not self._views:
            raise SettingError("tokens", "must be above 0 if every other view is 0.")

    def encode(self, rows: Rows) -> Features:
        from scipy.sparse import csr_array

        # A row's number and a column share 32 bits, which sort twice as fast as 64.
        shift = ((len(self._views) << self.bits) - 1).bit_length()
        columns, counts = [np.empty(0, np.int32)], [np.empty(0, np.int64)]
        for text in arrays.texts(rows, self.keep_layout, max_rows=2 ** (32 - shift)):
            pairs = arrays.distinct(
                np.concatenate(
                    [
                        (stream.rows[: len(whole)] << shift | hashed)[whole]
                        for _, stream, _, whole, hashed in self._ngrams(text)
                    ]
                )
            )
            columns.append((pairs & (1 << shift) - 1).view(np.int32))
            cells = np.add.outer(np.arange(len(text.source)) << shift, np.arange(len(self._views)) << self.bits)
            counts.append(np.diff(np.searchsorted(pairs, cells.ravel().astype(np.uint32)), append=len(pairs)))
        sizes = np.concatenate(counts)
        # Each view has an L2 norm of about 1, so that a long one doesn't dominate. Smoothing shrinks a nearly empty
        # one.
        values = np.repeat(np.maximum(sizes + self.smoothing, 1).astype(np.float32) ** -0.5, sizes)
        pointers = np.append(0, sizes.cumsum())[:: len(self._views)].astype(np.int32)
        return csr_array((values, np.concatenate(columns), pointers), shape=(len(rows), len(self._views) << self.bits))

    def describe(self, row: Rows, columns: Sequence[int]) -> Sequence[tuple[str, int | None]]:
        text, found = arrays.Text(row, self.keep_layout), {}
        # The neutral layout drops the blank lines at the top, and no others.
        code = row.code[0]
        first_line = 1 if self.keep_layout else len((code[: len(code) - len(code.lstrip())] + ".").splitlines())
        for view, stream, size, whole, hashed in self._ngrams(text):
            for at in np.flatnonzero(whole & np.isin(hashed, columns))[::-1]:
                found[int(hashed[at])] = view, stream.starts[at], stream.ends[at + size - 1]
        return [_in_words(text, *found[column], first_line) for column in columns]

    @property
    def _views(self) -> list[str]:
        return [view for view in _VIEWS if getattr(self, view)]

    def _ngrams(self, text: arrays.Text) -> Iterator[tuple[str, Stream, int, Array, Array]]:
        """Yield each view and size of n-gram, with whether one starts at each symbol, and its feature column."""
        for number, view in enumerate(self._views):
            stream: Stream = getattr(views, view)(text)
            hashes = np.full(len(stream.symbols), zlib.crc32(view.encode()), dtype=np.uint32)
            for size in range(1, getattr(self, view) + 1):
                symbols = stream.symbols[size - 1 :]
                hashes = arrays.mix(hashes[: len(symbols)] + symbols)
                # Short character n-grams are skipped, since nearly every row has them all.
                if view not in _CHARACTER_VIEWS or size >= min(3, getattr(self, view)):
                    whole = stream.runs[: len(symbols)] == stream.runs[size - 1 :]
                    yield view, stream, size, whole, hashes >> (32 - self.bits) | number << self.bits


def _in_words(text: arrays.Text, view: str, start: int, end: int, first_line: int) -> tuple[str, int]:
    # An n-gram of bytes may begin or end within a character.
    while text.data[start] & 0xC0 == 0x80:
        start -= 1
    while end < len(text.data) and text.data[end] & 0xC0 == 0x80:
        end += 1
    lines = text.data[start:end].decode(errors="replace").split("\n")
    # Truncate long lines, since a comment, a string or a line is one symbol however long it is.
    shown = "\u21b5".join(line if len(line) <= 40 else f"{line[:39]}\u2026" for line in lines[:4])
    return f"{_VIEWS[view]} \u201c{shown}\u201d", first_line + text.data.count(b"\n", 0, start)
