"""Find the passages that a file has in common with another submission."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from aicd.code.arrays import distinct
from aicd.core.rows import Array
from aicd.scan.find.fingerprints import RUN_TOKENS, FileFingerprints
from aicd.scan.values.documents import Document
from aicd.scan.values.findings import Passage, Place

# In repetitive code a fingerprint occurs in many places. Trying only a few keeps the time linear.
_PLACES_TRIED = 8


class Overlap(NamedTuple):
    """The code that one file shares with another submission, not counting starter code."""

    passages: tuple[Passage, ...]
    fingerprints: list[Array]
    """The fingerprints of each contiguous stretch of shared code."""
    tokens: int
    other_tokens: int
    other_size: int
    """The number of tokens in those files of the other submission that contain the passages."""


class SearchableSubmission:
    """Another submission's files, concatenated, with their fingerprints sorted for look-up."""

    def __init__(self, files: dict[Document, FileFingerprints]) -> None:
        self._documents, codes = list(files), files.values()
        self._files = np.repeat(np.arange(len(codes)), [len(code.runs) for code in codes])
        self._sizes = np.array([code.size for code in codes])
        parts = zip(*((code.runs, code.lines, code.is_own) for code in codes), strict=True)
        self._runs, self._lines, self._is_own = map(np.concatenate, parts)
        self._own_before = np.cumsum(self._is_own)
        self._order = np.argsort(self._runs, kind="stable")
        self._sorted = self._runs[self._order]

    def overlap(self, document: Document, code: FileFingerprints) -> Overlap | None:
        partners = np.full(len(code.runs), -1)
        for start, at, tokens in self._tiles(code.runs):
            partners[start : start + tokens] = np.arange(at, at + tokens)
        own = np.flatnonzero((partners >= 0) & code.is_own & self._is_own[partners])
        other = partners[own]
        # A stretch continues across starter code and across edits shorter than a fingerprint. Passages are split at
        # starter code, so that it is never quoted.
        steps = np.diff([np.cumsum(code.is_own)[own], self._own_before[other]])
        jumps = (np.abs(steps) > RUN_TOKENS).any(axis=0) | (np.diff(self._files[other]) != 0)
        ends = jumps | (steps != np.diff([own, other])).any(axis=0)
        parts = [it for it in np.split(own, np.flatnonzero(ends) + 1) if 2 * len(it) >= RUN_TOKENS]
        if not parts:
            return None
        passages = tuple(Passage(_place(document, code.lines[it]), self._place(partners[it])) for it in parts)
        shared = np.where(code.runs[own] == self._runs[other], code.runs[own], 0)
        stretches = [distinct(it[it != 0]) for it in np.split(shared, np.flatnonzero(jumps) + 1)]
        other_size = self._sizes[distinct(self._files[other])].sum()
        return Overlap(passages, stretches, len(own), len(distinct(other)), int(other_size))

    def _place(self, tokens: Array) -> Place:
        return _place(self._documents[self._files[tokens[0]]], self._lines[tokens])

    def _tiles(self, runs: Array) -> Iterator[tuple[int, int, int]]:
        """Yield each run of equal fingerprints as its start in this file, its start in the target, and its length."""
        firsts, lasts = (np.searchsorted(self._sorted, runs, side) for side in ("left", "right"))
        own, other, order = runs.data, self._runs.data, self._order.data
        reached = expected = 0
        for start in np.flatnonzero((lasts > firsts) & (runs != 0)).tolist():
            if start < reached:
                continue
            places = order[firsts[start] : lasts[start]]
            # Of equally long stretches, the first one after the last tile wins.
            nearest = bisect_left(places, expected)
            tried = [places[(nearest + step) % len(places)] for step in range(min(len(places), _PLACES_TRIED))]
            length, at = max(((_match_length(own, start, other, at), at) for at in tried), key=lambda it: it[0])
            yield start, at, length + RUN_TOKENS - 1
            reached, expected = start + length, at + length


def _match_length(own: memoryview, start: int, other: memoryview, at: int) -> int:
    # Every file ends in zeros, so this stays within both.
    length = 0
    while own[start + length] == other[at + length] != 0:
        length += 1
    return length


def _place(document: Document, lines: Array) -> Place:
    return Place(document, range(int(lines.min()), int(lines.max()) + 1))
