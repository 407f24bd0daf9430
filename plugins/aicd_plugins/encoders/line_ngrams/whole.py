"""The features of each line of a file, with its code, comments and blank lines read as one text."""

from collections.abc import Iterator

import numpy as np

from aicd import Array, arrays
from aicd_plugins.encoders.line_ngrams.comments import Comments, word_outlines
from aicd_plugins.encoders.line_ngrams.layout import ANY_NAME, Grams, Layout, ngrams, previous

_WIDEST_GAP = 3


class WholeFile:
    """The lines of code and of comments. It leaves out the same comments as `Comments`, such as headers."""

    def __init__(self, layout: Layout, comments: Comments) -> None:
        self.layout = layout
        is_read = layout.in_code.copy()
        is_read[comments.tokens] = True
        has_text = np.zeros_like(layout.has_code)
        has_text[layout.line_of_token[is_read]] = True
        self.first_lines = self.last_lines = np.flatnonzero(has_text)
        self.rows = layout.row_of_line[self.first_lines]
        self.code_before = np.arange(len(self.rows))
        self._tokens = np.flatnonzero(is_read | layout.ends_line & has_text[layout.line_of_token])
        self._ends_line = layout.ends_line[self._tokens]
        self._opens_line = previous(self._ends_line, True)
        self._places = np.cumsum(self._opens_line) - 1
        self._regions = np.where(self._ends_line, arrays.CODE, layout.text.token_regions[self._tokens])
        self._opens_piece = layout.text.token_opens_piece[self._tokens]
        self._gaps = self._gaps_below()
        hashes = layout.text.hashes.copy()
        hashes[comments.tokens] = comments.hashes
        self._hashes = hashes[self._tokens]
        self._hashes[self._ends_line] += self._gaps

    def features(self) -> Iterator[Grams]:
        yield from self._code()
        for grams in (*self._outlines(), *self._comments()):
            yield grams._replace(doubled=True)

    def _gaps_below(self) -> Array:
        """Return the blank lines below each line, in units of its row's narrowest gap, so doubling changes nothing."""
        blanks = np.cumsum(self.layout.is_blank)[self.first_lines]
        gaps = np.diff(blanks, append=0) * (np.diff(self.rows, append=-1) == 0)
        narrowest = np.full(len(self.layout.text.source), gaps.max(initial=1))
        np.minimum.at(narrowest, self.rows[gaps > 0], gaps[gaps > 0])
        # It rounds up, because a `namespace` line counts as one blank line however many lie around it.
        return np.asarray(np.minimum(np.ceil(gaps / narrowest[self.rows]), _WIDEST_GAP), dtype=np.uint32)

    def _code(self) -> Iterator[Grams]:
        """Yield n-grams of the tokens and of their shapes. A comment leaves only its opening mark."""
        text, at = self.layout.text, self._tokens
        spaced = self.layout.follows_space[at] & ~self._opens_line & ~self._ends_line
        shapes = np.where(text.is_name[at], text.casing[at] | arrays.rough(text.sizes[at]) << 10, self._hashes)
        for view, symbols, is_kept, sizes in (
            ("tokens", self._hashes, self._regions != arrays.COMMENT, range(2, 3)),
            ("shapes", arrays.mix(shapes + spaced), self._regions == arrays.CODE, range(3, 5)),
        ):
            kept = np.flatnonzero(is_kept | self._opens_piece)
            places = self._places[kept]
            yield from ngrams(view, symbols[kept], self.rows[places], places, sizes)

    def _outlines(self) -> Iterator[Grams]:
        """Yield n-grams of lines, each reduced to its first and last token and the gap below it."""
        is_word = self.layout.text.is_name[self._tokens] | (self._regions == arrays.STRING)
        symbols = np.where(is_word, ANY_NAME, self._hashes) * (self._regions != arrays.COMMENT)
        firsts, lasts = symbols[self._opens_line], symbols[np.flatnonzero(self._ends_line) - 1]
        outlines = arrays.mix(arrays.mix(arrays.mix(firsts) + lasts) + self._gaps)
        return ngrams("outlines", outlines, self.rows, self.code_before, range(1, 5))

    def _comments(self) -> Iterator[Grams]:
        """Yield n-grams of the comments' words in lower case, and of their phrasing without the longer words."""
        text, in_comment = self.layout.text, self._regions == arrays.COMMENT
        kept = np.flatnonzero(in_comment | previous(in_comment) & self._ends_line)
        at, hashes, places = self._tokens[kept], self._hashes[kept], self._places[kept]
        pieces = np.cumsum((in_comment & self._opens_piece)[kept]) + (self.rows[places] << 32)
        yield from ngrams("words", hashes, pieces, places, range(1, 3))
        phrasing = np.where(text.sizes[at] <= 3, hashes, word_outlines(self.layout, at))
        yield from ngrams("phrasing", phrasing, pieces, places, range(1, 5))
