"""The `habits` encoder. It lies in this package because it shares the work of `line_ngrams`."""

from collections.abc import Iterator

import attrs
import numpy as np

from aicd import Array, FeatureEncoder, Features, Rows, arrays
from aicd_plugins.encoders.line_ngrams.layout import previous
from aicd_plugins.encoders.line_ngrams.pages import Page, pages_of

_WIDTH = 33
_ABSENT = -1.0
"""The value of a mean of nothing, such as the length of comments where there are none."""


@attrs.define(kw_only=True, slots=False)
class Habits(FeatureEncoder):
    """Measures of how a row is commented and divided into paragraphs, which mean the same in every language.

    It sees no header, licence, indentation or text beyond ASCII, and doubling every blank line changes nothing.
    """

    def encode(self, rows: Rows) -> Features:
        blocks = [np.column_stack(list(_measures(page))) for page in pages_of(rows)]
        return np.vstack([np.empty((0, _WIDTH)), *blocks]).astype(np.float32)


class _Tally:
    """Statistics by row of items such as lines or comments, from the row of each item."""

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
    """Each measure's value for each row. Saved detectors depend on their order."""
    lines = _Tally(page, page.layout.code_rows)
    yield lines.count
    yield from _paragraphs(page, lines)
    yield from _uneven_gaps(page)
    yield from _comment_places(page, lines)
    yield from _comment_forms(page)


def _paragraphs(page: Page, lines: _Tally) -> Iterator[Array]:
    """How long the paragraphs are, and how often a blank line stands at each kind of place."""
    layout, rows = page.layout, page.layout.code_rows
    follows_blank, follows_code = layout.blanks_above > 0, previous(rows, -1) == rows
    starts = np.flatnonzero(follows_blank | ~follows_code)
    sizes, paragraphs = np.diff(starts, append=len(rows)), _Tally(page, rows[starts])
    yield from (lines.mean(follows_blank), paragraphs.spread(sizes), paragraphs.mean(sizes == 1))
    marks = layout.text.first_bytes[layout.tokens]
    ending_above, closes_block = previous(marks[layout.last_tokens]), marks[layout.first_tokens] == ord("}")
    for place in (*(arrays.one_of(ending_above, endings) for endings in (b"{:", b"}", b";")), closes_block):
        at = np.flatnonzero(place & follows_code)
        yield _Tally(page, rows[at]).mean(follows_blank[at])


def _uneven_gaps(page: Page) -> Iterator[Array]:
    """The shares of the gaps between paragraphs that are wider than the row's narrowest, and over twice as wide."""
    at = np.flatnonzero(page.layout.blanks_above)
    rows, sizes = page.layout.code_rows[at], page.layout.blanks_above[at]
    narrowest = np.full(page.row_count, sizes.max(initial=0))
    np.minimum.at(narrowest, rows, sizes)
    yield from (_Tally(page, rows).mean(sizes > times * narrowest[rows]) for times in (1, 2))


def _comment_places(page: Page, lines: _Tally) -> Iterator[Array]:
    """How dense the comments are, what stands around them, and how far down the row they lie."""
    rows, forms = page.comments.rows, page.comments.forms
    comments = _Tally(page, rows)
    # The added counts keep one comment from moving a short row far.
    size, paragraphs = lines.count + 5, lines.total(page.layout.blanks_above > 0) + 2
    yield from (comments.count, 100 * comments.count / size, 100 * comments.total(forms.lines) / size)
    yield comments.total(forms.follows_blank) / paragraphs
    yield from map(comments.mean, (forms.is_beside_code, forms.follows_blank, forms.precedes_blank))
    depths = (page.comments.code_before - np.searchsorted(page.layout.code_rows, rows)) / lines.count[rows]
    yield from (comments.mean(depths), comments.spread(depths))


def _comment_forms(page: Page) -> Iterator[Array]:
    """How comments begin and end, and how long they are: all of them, and then those that aren't blocks."""
    rows, forms = page.comments.rows, page.comments.forms
    comments, words_a_line = _Tally(page, rows), forms.words / forms.lines
    has_capital, has_stop = forms.first_letter_kind == arrays.UPPER, forms.ending == ord(".")
    ends_like_code, ends_with_word = arrays.one_of(forms.ending, b";{})]"), forms.ending == 0
    yield from map(comments.mean, (forms.lines == 1, forms.is_block, forms.has_space_after_mark, has_capital))
    yield from map(comments.mean, (has_stop, ends_like_code, ends_with_word, forms.lines, words_a_line))
    yield comments.spread(words_a_line)
    at = np.flatnonzero(~forms.is_block)
    plain = _Tally(page, rows[at])
    yield from map(plain.mean, (has_capital[at], has_stop[at], forms.words[at]))
    yield plain.spread(forms.words[at])
