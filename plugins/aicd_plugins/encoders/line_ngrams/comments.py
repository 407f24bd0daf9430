"""The features of each comment. All the comment lines between two lines of code are one comment."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from aicd import Array, arrays
from aicd_plugins.encoders.line_ngrams.layout import Grams, Layout, facts, ngrams, previous

# Separate patterns are searched several times as fast as one pattern with alternatives.
_CREDITS = [
    re.compile(it) for it in rb"copyright|licen[sc]e|author\b|all rights|spdx|created by|written by".split(b"|")
]
_LETTERS = arrays.LOWER | arrays.UPPER
_LONGEST_GAP = 12
_MOST_ECHOES = 3


class Forms(NamedTuple):
    """The form of each comment, ignoring case. `ending` is its last punctuation mark, or 0 if it ends with a word."""

    is_block: Array
    is_beside_code: Array
    follows_blank: Array
    precedes_blank: Array
    has_space_after_mark: Array
    first_word: Array
    ending: Array
    words: Array
    lines: Array


class Comments:
    """A batch's comments, except those above the first line of code, credits, licences and non-ASCII ones."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        at = np.flatnonzero(layout.is_ascii & (layout.text.token_regions == arrays.COMMENT))
        self.tokens = at[self._is_evidence(at)]
        self._lines = layout.line_of_token[self.tokens]
        self._places = self._numbered(self._lines)
        self._firsts = np.flatnonzero(self._places != previous(self._places, -1))
        self._opens_line = self._lines != previous(self._lines, -1)
        self._ends_line = np.roll(self._opens_line, -1)
        self.first_lines = self._lines[self._firsts]
        self.last_lines = self._lines[np.roll(self._firsts, -1) - 1]
        self.rows = layout.row_of_line[self.first_lines]
        self.code_before = layout.last_code_line[self.first_lines]
        text = layout.text
        self.hashes = arrays.hash_spans(layout.lower_case, text.starts[self.tokens], text.ends[self.tokens])
        self._is_word = text.token_kinds[self.tokens] > 0

    def features(self) -> Iterator[Grams]:
        yield from self._wording()
        yield from self._letters()
        yield from self._surroundings()

    @cached_property
    def forms(self) -> Forms:
        layout, text = self.layout, self.layout.text
        starts, lasts = text.starts[self.tokens[self._firsts]], self.tokens[np.roll(self._firsts, -1) - 1]
        words = np.flatnonzero(self._is_word)
        first_words = words[self._places[words] != previous(self._places[words], -1)]
        beside = layout.has_code[self.first_lines]
        return Forms(
            is_block=(text.bytes[starts] != ord("#")) & (text.bytes[starts + 1] != ord("/")),
            is_beside_code=beside,
            follows_blank=layout.is_blank[self.first_lines - 1] & ~beside,
            precedes_blank=self._precedes_blank() & ~beside,
            has_space_after_mark=layout.follows_space[self.tokens[first_words]],
            first_word=self.hashes[first_words],
            ending=text.first_bytes[lasts] * (text.token_kinds[lasts] == 0),
            words=self._totals(self._is_word),
            lines=self._totals(self._ends_line),
        )

    def sequences(self) -> Iterator[Grams]:
        """Yield n-grams of consecutive comments' forms, and each form paired with its row's density of comments."""
        forms, places = self.forms, np.arange(len(self.rows))
        looks = forms.ending, forms.has_space_after_mark, forms.is_beside_code
        look = facts("look", places, self.hashes[self._firsts], *looks).hashes
        yield from ngrams("looks", look, self.rows, places, range(1, 4))
        placed = facts("placed", places, look, arrays.rough(forms.words), forms.follows_blank, forms.precedes_blank)
        yield from ngrams("placed looks", placed.hashes, self.rows, places, range(1, 3))
        yield from ngrams("first words", forms.first_word, self.rows, places, range(1, 3))
        lines_per_comment = (np.bincount(self.layout.code_rows)[self.rows] + 5) / (
            np.bincount(self.rows)[self.rows] + 1
        )
        sparseness = np.rint(2 * np.log2(lines_per_comment)).astype(np.int64)
        yield facts("sparseness", places, sparseness)._replace(doubled=True)
        yield facts("sparseness", places, sparseness, look)

    def _precedes_blank(self) -> Array:
        """Return whether each comment is followed by a blank line and then more code."""
        layout = self.layout
        has_code_below = np.append(layout.code_rows, -1)[self.code_before + 1] == self.rows
        return np.asarray(layout.is_blank.take(self.last_lines + 1, mode="clip") & has_code_below)

    def _numbered(self, lines: Array) -> Array:
        """Return the number of each token's comment, given the tokens' lines in order."""
        layout = self.layout
        gaps = 2 * (layout.last_code_line[lines] + 2 * layout.row_of_line[lines]) + ~layout.has_code[lines]
        return np.asarray(np.cumsum(gaps != previous(gaps, -2)) - 1)

    def _is_evidence(self, at: Array) -> Array:
        """Return, for each token of a comment, whether that comment counts as evidence."""
        layout, text = self.layout, self.layout.text
        lines = layout.line_of_token[at]
        places = self._numbered(lines)
        follows_code = np.append(layout.code_rows, -1)[layout.last_code_line[lines]] == layout.row_of_line[lines]
        starts = [match.start() for pattern in _CREDITS for match in pattern.finditer(layout.lower_case.data)]
        credits = text.token_numbers[sorted(starts)]
        has_credit = np.bincount(places, arrays.among(at, credits)) > 0
        has_word = np.bincount(places, text.token_kinds[at] & _LETTERS) > 0
        return np.asarray(follows_code & (has_word & ~has_credit)[places])

    def _wording(self) -> Iterator[Grams]:
        """Yield n-grams of the words in lower case, of the phrasing with long words masked, and of opening capitals."""
        layout, text, at, places = self.layout, self.layout.text, self.tokens, self._places
        yield from ngrams("words", self.hashes, places, places, range(1, 4))
        yield facts("last word", places[self._ends_line], self.hashes[self._ends_line])
        shapes = np.where((text.sizes[at] <= 3) | ~self._is_word, self.hashes, word_outlines(layout, at))
        shapes = shapes + (layout.follows_space[at] & ~self._opens_line) + np.uint32(2) * self._ends_line
        yield from ngrams("phrasing", arrays.mix(shapes), places, places, range(2, 5))
        words = np.flatnonzero(self._is_word)
        first = words[self._lines[words] != previous(self._lines[words], -1)]
        first = first[text.first_kinds[at[first]] == arrays.UPPER]
        yield facts("capital", places[first], text.casing[at[first]])
        yield facts("capitalized word", places[first], text.hashes[at[first]])

    def _letters(self) -> Iterator[Grams]:
        text = self.layout.text
        place_of_token = np.full(len(text.starts), -1)
        place_of_token[self.tokens] = self._places
        at = np.flatnonzero(text.regions == arrays.COMMENT)
        is_space = text.bytes[at] == arrays.SPACE
        places = place_of_token[text.token_numbers[at + is_space]]  # A space goes with the token after it.
        kept = (places >= 0) & ((text.kinds[at] & _LETTERS > 0) | is_space)
        letters = self.layout.lower_case[at[kept]].astype(np.uint32)
        return ngrams("letters", letters, places[kept], places[kept], range(4, 5))

    def _surroundings(self) -> Iterator[Grams]:
        """Yield features of a comment's length, its position, and the words that it shares with its line of code."""
        layout, forms, places = self.layout, self.forms, np.arange(len(self.rows))
        beside = forms.is_beside_code
        subject = self.code_before + ~beside
        has_subject = np.append(layout.code_rows, -1)[subject] == self.rows
        mark, words = self.hashes[self._firsts], arrays.rough(forms.words)
        name_words, _, name_places = layout.words
        names = np.sort(name_places << 32 | name_words)
        echoes = arrays.among(subject[self._places] << 32 | self.hashes, names)
        echoes &= layout.text.sizes[self.tokens] > 2
        follows = previous(self.rows, -1) == self.rows
        gaps = np.where(follows, np.minimum(self.code_before - previous(self.code_before), _LONGEST_GAP), _LONGEST_GAP)
        yield facts("subject", places, beside, np.append(layout.openings, 0)[subject] * has_subject)
        yield facts("after", places, beside, layout.closings[self.code_before])
        yield facts("word count", places, beside, mark, words)
        yield facts("line count", places, beside, mark, arrays.rough(forms.lines))
        yield facts("echoes", places, beside, np.minimum(self._totals(echoes), _MOST_ECHOES) * has_subject, words)
        yield facts("gap", places, beside, gaps)
        yield facts("blank line above", places[forms.follows_blank])

    def _totals(self, by_token: Array) -> Array:
        return np.bincount(self._places, by_token, len(self.rows)).astype(np.int64)


def word_outlines(layout: Layout, tokens: Array) -> Array:
    """Return each token's kind without its case, and its last letter if that suggests an ending such as -s or -ed."""
    last = layout.lower_case.take(layout.text.ends[tokens] - 1)
    endings = (last * arrays.one_of(last, b"sdgy")).astype(np.uint32)
    return np.asarray(layout.text.token_kinds[tokens] & ~np.uint8(_LETTERS) | endings << 10)
