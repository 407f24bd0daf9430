"""The `habits` encoder. It lies in this package because it shares the work of `line_ngrams`."""

from collections.abc import Iterator

import attrs
import numpy as np

from aicd import Array, FeatureEncoder, Features, Rows, arrays
from aicd_plugins.encoders.line_ngrams.layout import ANY_NAME, previous
from aicd_plugins.encoders.line_ngrams.pages import Page, pages_of

_WIDTH, _CODE_WIDTH = 24, 15
_ABSENT = -1.0
"""The value of a mean of nothing, such as the length of comments where there are none."""


@attrs.define(kw_only=True, slots=False)
class Habits(FeatureEncoder):
    """Measures of how a row is commented, and of its stray blank lines, which mean the same in every language.

    `with_code` adds measures of the row's names and line lengths. Headers, licences, indentation, capitals in comments
    and text beyond ASCII are ignored, and doubling all blank lines changes nothing.
    """

    with_code: bool = False

    def encode(self, rows: Rows) -> Features:
        blocks = [
            np.column_stack([*_measures(page), *(_code_measures(page) if self.with_code else ())])
            for page in pages_of(rows)
        ]
        return np.vstack([np.empty((0, _WIDTH + _CODE_WIDTH * self.with_code)), *blocks]).astype(np.float32)


class _Tally:
    """Computes statistics for each row over items such as lines or comments, given the row of each item."""

    def __init__(self, page: Page, rows: Array) -> None:
        self._rows = rows
        self.count = np.bincount(rows, minlength=page.row_count)

    def total(self, values: Array) -> Array:
        return np.bincount(self._rows, values, len(self.count))

    def mean(self, values: Array) -> Array:
        return np.where(self.count > 0, self.total(values) / np.maximum(self.count, 1), _ABSENT)

    def spread(self, values: Array) -> Array:
        variance = np.maximum(self.mean(values**2) - self.mean(values) ** 2, 0)
        return np.where(self.count > 1, np.sqrt(variance), _ABSENT)


def _measures(page: Page) -> Iterator[Array]:
    """Yield each measure's value for every row. Saved detectors depend on the order of the measures."""
    yield (line_counts := _Tally(page, page.layout.code_rows).count)
    yield from _odd_blank_lines(page)
    yield from _comment_places(page, line_counts)
    yield from _comment_forms(page)


def _odd_blank_lines(page: Page) -> Iterator[Array]:
    """Yield the shares of blocks that begin or end with a blank line, and of gaps wider than the row's narrowest.

    The frequency of ordinary blank lines is left out, since deleting them would then remove many flags.
    """
    layout, rows, gaps = page.layout, page.layout.code_rows, page.layout.blanks_above
    marks = layout.text.first_bytes[layout.tokens]
    for at_edge in (arrays.one_of(previous(marks[layout.last_tokens]), b"{:"), marks[layout.first_tokens] == ord("}")):
        at = np.flatnonzero(at_edge & (previous(rows, -1) == rows))
        yield _Tally(page, rows[at]).mean(gaps[at] > 0)
    rows, gaps = rows[gaps > 0], gaps[gaps > 0]
    narrowest = np.full(page.row_count, gaps.max(initial=0))
    np.minimum.at(narrowest, rows, gaps)
    yield from (np.maximum(_Tally(page, rows).mean(gaps > times * narrowest[rows]), 0) for times in (1, 2))


def _comment_places(page: Page, line_counts: Array) -> Iterator[Array]:
    """Yield measures of how dense the comments are, what surrounds them, and how far down the row they are."""
    rows, forms = page.comments.rows, page.comments.forms
    comments = _Tally(page, rows)
    size = line_counts + 5  # The added lines keep one comment from moving a short row far.
    yield from (comments.count, comments.count / size, comments.total(forms.lines) / size)
    yield from map(comments.mean, (forms.is_beside_code, forms.precedes_blank))
    depths = (page.comments.code_before - np.searchsorted(page.layout.code_rows, rows)) / line_counts[rows]
    yield from (comments.mean(depths), comments.spread(depths))


def _comment_forms(page: Page) -> Iterator[Array]:
    """Yield measures of how comments begin and end and of their length, first for all and then for line comments."""
    rows, forms = page.comments.rows, page.comments.forms
    comments, words_a_line = _Tally(page, rows), forms.words / forms.lines
    has_stop = forms.ending == ord(".")
    ends_like_code, ends_with_word = arrays.one_of(forms.ending, b";{})]"), forms.ending == 0
    yield from map(comments.mean, (forms.lines == 1, forms.is_block, forms.has_space_after_mark))
    yield from map(comments.mean, (has_stop, ends_like_code, ends_with_word, forms.lines, words_a_line))
    yield comments.spread(words_a_line)
    at = np.flatnonzero(~forms.is_block)
    plain = _Tally(page, rows[at])
    yield from map(plain.mean, (has_stop[at], forms.words[at]))
    yield plain.spread(forms.words[at])


def _code_measures(page: Page) -> Iterator[Array]:
    """Yield measures of the lines' lengths, of the kinds of token, and of the names' lengths and variety."""
    layout, text, at = page.layout, page.layout.text, page.layout.tokens
    sizes, rows = text.sizes[at], layout.code_rows[layout.token_places]
    lines, lengths = _Tally(page, layout.code_rows), np.bincount(layout.token_places, sizes)
    yield from (lines.mean(lengths), lines.spread(lengths), *(lines.mean(lengths > it) for it in (10, 35, 65)))
    is_name, is_number = layout.nameless == ANY_NAME, text.first_kinds[at] == arrays.DIGIT
    yield from map(_Tally(page, rows).mean, (is_name, is_number, (text.token_kinds[at] > 0) & ~text.is_name[at]))
    names, sizes = _Tally(page, rows[is_name]), sizes[is_name]
    yield from (names.mean(sizes), names.spread(sizes), *(names.mean(sizes > it) for it in (1, 3, 15)))
    yield names.mean(text.token_kinds[at[is_name]] & arrays.DIGIT > 0)
    distinct = arrays.distinct(rows[is_name] << 32 | text.hashes[at[is_name]])
    yield _Tally(page, distinct >> 32).count / np.maximum(names.count, 1)
