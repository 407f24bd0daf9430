"""The `line_ngrams` encoder."""

from collections.abc import Iterator
from typing import Literal

import attrs
import numpy as np

from aicd import Array, Features, LineEncoder, Lines, Rows, arrays, fraction, positive
from aicd_plugins.encoders.line_ngrams.code import CodeLines
from aicd_plugins.encoders.line_ngrams.comments import Comments
from aicd_plugins.encoders.line_ngrams.layout import Grams, previous
from aicd_plugins.encoders.line_ngrams.pages import Page, pages_of
from aicd_plugins.encoders.line_ngrams.whole import WholeFile

# An n-gram counts fully only this many lines of code after it last occurred, so repetition adds no evidence.
_MEMORY_LINES = 64
_NEAREST_REPEAT = 3
# A line's features are scaled by (their count + 20) ** -0.25, which makes long lines weigh only a little more.
_LENGTH_SMOOTHING, _LENGTH_POWER = 20, -0.25
# At one comment in this many lines, the features of code have shrunk by half of `yields_to_comments`.
_LINES_PER_COMMENT = 10

_Found = CodeLines | Comments | WholeFile


@attrs.define(kw_only=True, slots=False)
class LineNgrams(LineEncoder):
    """Hashed n-grams of each line of code, of each comment or, with `reads = "all"`, of both as one text.

    Indentation, line ends, text beyond ASCII, licences and the comments above the first line of code have no features.
    With `sequences`, a comment also has features for how it continues the form of those before it.
    `yields_to_comments` is the share by which the features of code shrink in a densely commented row. A member that
    reads comments then decides such a row, while a row without comments can be flagged on its code alone.
    """

    reads: Literal["code", "comments", "all"] = "code"
    bits: int = attrs.field(default=21, validator=[positive, attrs.validators.le(24)])
    sequences: bool = False
    yields_to_comments: float = attrs.field(default=0.0, validator=fraction)

    def encode_lines(self, rows: Rows) -> Lines:
        parts, first_row = [], 0
        for page in pages_of(rows):
            found = self._lines_of(page)
            numbers = map(page.layout.line_numbers, (found.first_lines, found.last_lines))
            parts.append(Lines(self._features(found, self._row_scales(page)), found.rows + first_row, *numbers))
            first_row += page.row_count
        return Lines.concat(parts, 1 << self.bits)

    def _lines_of(self, page: Page) -> _Found:
        if self.reads == "comments":
            return page.comments
        return CodeLines(page.layout) if self.reads == "code" else WholeFile(page.layout, page.comments)

    def _row_scales(self, page: Page) -> Array:
        """Return the factor by which each row's features are multiplied."""
        if self.reads != "code" or not self.yields_to_comments:
            return np.ones(page.row_count)
        lines, comments = (
            np.bincount(it, minlength=page.row_count) for it in (page.layout.code_rows, page.comments.rows)
        )
        # The added lines keep one comment from moving a short row far.
        density = _LINES_PER_COMMENT * comments / (lines + _LINES_PER_COMMENT)
        return np.asarray(1 - self.yields_to_comments * density / (1 + density))

    def _grams(self, found: _Found) -> Iterator[Grams]:
        yield from found.features()
        if self.sequences and isinstance(found, Comments):
            yield from found.sequences()

    def _features(self, found: _Found, row_scales: Array) -> Features:
        from scipy.sparse import coo_array

        # One sort by column and then by place removes duplicates, and puts each n-gram after its last occurrence.
        keys = arrays.distinct(
            np.concatenate(
                [
                    (hashes >> 32 - self.bits).astype(np.int64) << 32 | places << 1 | doubled
                    for hashes, places, doubled in self._grams(found)
                ]
            )
        )
        columns, marked = (keys >> 32).astype(np.int32), keys.astype(np.int32)
        places = marked >> 1
        scale = (np.bincount(places, minlength=len(found.rows)) + _LENGTH_SMOOTHING) ** _LENGTH_POWER / _MEMORY_LINES
        scale *= row_scales[found.rows]
        gaps = _gaps(columns, (found.code_before + found.rows * _MEMORY_LINES).astype(np.int32).take(places))
        kept = np.flatnonzero(gaps >= _NEAREST_REPEAT)
        values = (gaps << (marked & 1)).astype(np.float32) * scale.astype(np.float32).take(places)
        cells = values.take(kept), (places.take(kept), columns.take(kept))
        matrix = coo_array(cells, shape=(len(found.rows), 1 << self.bits))
        matrix.has_canonical_format = True  # No cell occurs twice, so none need be looked for.
        return matrix.tocsr()


def _gaps(columns: Array, positions: Array) -> Array:
    """Return the number of lines between each n-gram and its last occurrence, up to `_MEMORY_LINES`."""
    gaps = np.minimum(positions - previous(positions), _MEMORY_LINES)
    is_repeat = columns == previous(columns, -1)
    return np.asarray(_MEMORY_LINES + is_repeat * (gaps - _MEMORY_LINES))
