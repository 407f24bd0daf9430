"""Code as hashes that renaming and reformatting don't change."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from aicd.code.arrays import among, distinct
from aicd.code.lexing import unspaced
from aicd.core.parallel import batches_of
from aicd.core.rows import Array
from aicd.scan.find.tokens import tokens_of
from aicd.scan.values.documents import Document
from aicd.scan.values.findings import Place
from aicd.scan.values.known import KnownCode

RUN_TOKENS = 16
"""A fingerprint stands for this many tokens in a row."""

_FILES_AT_ONCE = 50
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class _Part(NamedTuple):
    """Arrays with a value for each token of a file."""

    lines: Array
    is_known: Array
    runs: Array


class Work:
    """One author's code, file after file, with the fingerprint of the run that starts at each token."""

    def __init__(self, files: Sequence[Document], parts: Sequence[_Part]) -> None:
        self.files = files
        self._file_ends = np.cumsum([len(part.lines) for part in parts])
        self._lines, is_known, self.runs = map(np.concatenate, zip(*parts, strict=True))
        self.fingerprints = distinct(self.runs[self.runs != 0])
        self.is_own = ~is_known & _within_runs(self.runs != 0)
        """Whether each token is the author's own, and not starter code under any names."""

    @cached_property
    def text(self) -> bytes:
        """A hash of all that its files say, whatever their names, order and white space."""
        spellings = sorted(unspaced("".join(file.lines)) for file in self.files)
        return sha256("".join(spellings).encode(errors="replace")).digest()

    @cached_property
    def shape(self) -> bytes:
        """A hash that renaming doesn't change either."""
        return sha256(self.fingerprints.tobytes()).digest()

    def place(self, start: int, tokens: int) -> Place:
        """The lines of these tokens, without any starter code at either end."""
        file = self.files[int(np.searchsorted(self._file_ends, start, side="right"))]
        lines, is_own = self._lines[start : start + tokens], self.is_own[start : start + tokens]
        lines = lines[is_own] if is_own.any() else lines
        return Place(file, range(int(lines[0]), int(lines[-1]) + 1))


def works_of(groups: Sequence[dict[str, list[Document]]], known: KnownCode) -> list[dict[str, Work]]:
    """For each group of authors, the works that have a fingerprint. A file that many hold is read once.

    A run is 0 where the file ends before it does, and where it is mostly starter code in anyone's file.
    """
    files = {_content(file): file for authors in groups for own in authors.values() for file in own}
    batches = batches_of(list(files.values()), _FILES_AT_ONCE)
    parts = dict(zip(files, (part for batch in batches for part in _parts(batch, known)), strict=True))
    starter = distinct(np.concatenate([np.zeros(1, dtype=np.uint64), *map(_starter_runs, parts.values())]))
    for part in parts.values():
        part.runs[among(part.runs, starter)] = 0
    works = [
        {name: Work(own, [parts[_content(file)] for file in own]) for name, own in authors.items()}
        for authors in groups
    ]
    return [{name: work for name, work in group.items() if work.is_own.any()} for group in works]


def _starter_runs(part: _Part) -> Array:
    known_before = np.append(0, np.cumsum(part.is_known))
    counts = known_before[RUN_TOKENS:] - known_before[:-RUN_TOKENS]
    return np.asarray(part.runs[: len(counts)][2 * counts > RUN_TOKENS])


def _within_runs(starts: Array) -> Array:
    begun = np.cumsum(starts)
    return np.asarray(begun > np.append(np.zeros(RUN_TOKENS), begun)[: len(begun)])


def _parts(documents: list[Document], known: KnownCode) -> Iterator[_Part]:
    tokens = list(tokens_of(documents))
    _, hashes, is_name = map(np.concatenate, zip(*tokens, strict=True))
    ends = np.cumsum([len(it.lines) for it in tokens])
    for document, own, runs in zip(documents, tokens, np.split(_runs(hashes, is_name), ends[:-1]), strict=True):
        runs[1 - RUN_TOKENS :] = 0  # These reach into the next file.
        known_lines = sorted(known.find(document.lines, document.language)) if known else []
        yield _Part(own.lines, among(own.lines, np.array(known_lines)), runs)


def _content(file: Document) -> tuple[str, ...]:
    return file.language, *file.lines


def _distances(hashes: Array) -> Array:
    """How many tokens back the same token stood, or 0."""
    order = np.argsort(hashes, kind="stable")
    distances = np.zeros(len(hashes), dtype=np.uint64)
    distances[order[1:]] = np.diff(order) * (np.diff(hashes[order]) == 0)
    return distances


def _runs(tokens: Array, is_name: Array) -> Array:
    """Within a run, a name counts only by where it stood last, so `a = a + b` equals `x = x + y` and not `x = y + y`.

    This is Baker's parameterized matching.
    """
    shapes, distances = np.where(is_name, 0, tokens), _distances(tokens) * is_name
    runs = np.zeros(len(tokens), dtype=np.uint64)
    count = max(len(runs) - RUN_TOKENS + 1, 0)
    hashes = np.ones(count, dtype=np.uint64)
    for offset in range(RUN_TOKENS):
        back = distances[offset : offset + count]
        hashes = (hashes + shapes[offset : offset + count] + 2 * back * (back <= offset)) * _MULTIPLIER
        hashes ^= hashes >> 29
    runs[:count] = hashes
    return runs
