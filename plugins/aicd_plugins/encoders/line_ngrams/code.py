"""The features of each line of code, without its comments."""

import zlib
from collections.abc import Iterator

import numpy as np

from aicd import Array, arrays
from aicd_plugins.encoders.line_ngrams.layout import Grams, Layout, facts, ngrams, previous

_LINE_LENGTHS = (4, 10, 18, 28, 40, 55, 72, 90, 110)
_LONGEST_PARAGRAPH = 12


class CodeLines:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.rows = layout.code_rows
        self.first_lines = self.last_lines = layout.code_lines
        self.code_before = np.arange(len(self.rows))
        self._skeletons = arrays.mix(arrays.mix(layout.openings) + layout.closings)
        self._ends_line = layout.ends_line[layout.tokens]
        self._opens_line = previous(self._ends_line, True)
        self._spaced = layout.follows_space[layout.tokens] & ~self._ends_line & ~self._opens_line

    def features(self) -> Iterator[Grams]:
        yield from self._tokens()
        yield from self._blank_lines()
        for grams in (*self._whole_lines(), *self._words()):
            yield grams._replace(doubled=True)

    def _tokens(self) -> Iterator[Grams]:
        """Yield n-grams of the tokens as written, with names reduced to casing and length, and with names masked."""
        layout, text = self.layout, self.layout.text
        at, places = layout.tokens, layout.token_places
        hashes, rows = text.hashes[at], self.rows[places]
        yield from ngrams("tokens", hashes, rows, places, range(1, 3))
        shapes = np.where(text.is_name[at], text.casing[at] | arrays.rough(text.sizes[at]) << 10, hashes)
        yield from ngrams("shapes", arrays.mix(shapes + self._spaced), rows, places, range(2, 5))
        languages = np.array([zlib.crc32(name.encode()) for name in text.source.languages], dtype=np.uint32)
        syntax = arrays.mix(arrays.mix(layout.nameless) + languages[rows] + self._spaced)
        yield from ngrams("syntax", syntax, rows, places, range(3, 4))
        yield facts("language", self.code_before, languages[self.rows])

    def _whole_lines(self) -> Iterator[Grams]:
        layout, places = self.layout, self.code_before
        yield from ngrams("skeletons", self._skeletons, self.rows, places, range(1, 4))
        hashes = layout.text.hashes[layout.tokens]
        pairs = arrays.mix(hashes + previous(hashes) * ~self._opens_line * np.uint32(31))
        yield facts("text", places, self._sums(pairs))
        lengths = self._sums(layout.text.sizes[layout.tokens] + self._spaced)
        yield facts("length", places, layout.openings, np.searchsorted(_LINE_LENGTHS, lengths, side="right"))

    def _words(self) -> Iterator[Grams]:
        layout, text = self.layout, self.layout.text
        yield from ngrams("names", *layout.words, range(1, 3))
        at = np.flatnonzero(layout.in_code & (text.token_regions == arrays.STRING))
        places = layout.last_code_line[layout.line_of_token[at]]
        yield from ngrams("strings", text.hashes[at], np.cumsum(text.token_opens_piece)[at], places, range(1, 3))

    def _blank_lines(self) -> Iterator[Grams]:
        """Yield features of the lines that follow a blank line. The number of blank lines makes no difference."""
        layout = self.layout
        at = np.flatnonzero(layout.blanks_above)
        opening, above = layout.openings[at], layout.closings[at - 1]
        yield facts("paragraph opening", at, opening)
        yield facts("paragraph after", at, above)
        yield facts("paragraph opening after line", at, opening, self._skeletons[at - 1])
        yield facts("paragraph line after", at, self._skeletons[at], above)
        starts = np.maximum(previous(at), np.searchsorted(self.rows, self.rows[at]))
        yield facts("paragraph length", at, np.minimum(at - starts, _LONGEST_PARAGRAPH))

    def _sums(self, by_token: Array) -> Array:
        return np.asarray(np.add.reduceat(by_token, self.layout.first_tokens, dtype=np.uint32))
