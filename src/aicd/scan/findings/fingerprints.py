"""Code as hashes that renaming and reformatting don't change."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from aicd.code.arrays import CODE, DIGIT, NEWLINE, STRING, Text, distinct, one_of, texts
from aicd.core.rows import Array, Rows
from aicd.scan.findings.results import Place, SourceFile
from aicd.scan.judging.known import KnownCode

RUN_TOKENS = 16
"""A fingerprint stands for this many tokens in a row."""

IMPORT = re.compile(
    r"\s*(?:(?:import|package|use|namespace|require(?:_relative|_once)?|library)\b(?!\s*[=.])|using [\w. ]+;"
    r"|from [\w.]+ import\b|#\s*include\b|(?:const|let|var) [^=]{1,200}= require\()"
)
# Formatters add and remove these.
_LAYOUT = b";,(){}\\\n"
_ANY_STRING = 1  # It is odd, where a name counts as an even number.
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class _Tokens(NamedTuple):
    """Arrays with a value for each token of a file."""

    lines: Array
    shapes: Array
    """The token's hash, or 0 for a name."""
    distances: Array
    """How many tokens back the same name stood, or 0."""


class Work:
    """One author's own code, file after file, with the fingerprint of the run that starts at each token."""

    def __init__(self, files: Sequence[SourceFile], parts: Sequence[tuple[Array, Array]]) -> None:
        self.files = files
        self._lines = np.concatenate([lines for lines, _ in parts])
        self._file_ends = np.cumsum([len(lines) for lines, _ in parts])
        self.runs = np.concatenate([runs for _, runs in parts])
        """It is 0 where the file ends before the run does."""

    def __len__(self) -> int:
        return len(self.runs)

    @cached_property
    def fingerprints(self) -> Array:
        return distinct(self.runs[self.runs != 0])

    @cached_property
    def text(self) -> bytes:
        """A hash of all that its files say, whatever their names, order and white space."""
        spellings = sorted(spelling("".join(file.document.lines)) for file in self.files)
        return sha256("".join(spellings).encode(errors="replace")).digest()

    def place(self, start: int, tokens: int) -> Place:
        file = self.files[int(np.searchsorted(self._file_ends, start, side="right"))]
        return Place(file, range(int(self._lines[start]), int(self._lines[start + tokens - 1]) + 1))


def works_of(authors: dict[str, list[SourceFile]], known: KnownCode) -> dict[str, Work]:
    """The work of each author who wrote enough for one fingerprint. A file that many hold is read once."""
    files = {_content(file): file for own in authors.values() for file in own}
    tokens = _tokens(list(files.values()), known)
    parts = {content: (it.lines, _runs(it)) for content, it in zip(files, tokens, strict=True)}
    works = {name: Work(own, [parts[_content(file)] for file in own]) for name, own in authors.items()}
    return {name: work for name, work in works.items() if len(work.fingerprints)}


def spelling(text: str) -> str:
    return "".join(text.split())


def _content(file: SourceFile) -> tuple[str, ...]:
    return file.document.language, *file.document.lines


def _tokens(files: list[SourceFile], known: KnownCode) -> Iterator[_Tokens]:
    """The tokens of each file, without comments, layout, imports and known code."""
    if not files:
        return
    codes = ["\n".join(" ".join(line.split()) for line in file.document.lines) for file in files]
    rows = Rows({"code": codes, "language": [file.document.language for file in files]})
    found = (tokens for text in texts(rows, keep_layout=True) for tokens in _split(text))
    for file, (lines, hashes, is_name) in zip(files, found, strict=True):
        is_own = np.array([not IMPORT.match(line) for line in file.document.lines] + [False])
        is_own[list(known.find(file.document.lines) if known else ())] = False
        own = is_own[lines]
        yield _Tokens(lines[own], np.where(is_name, 0, hashes)[own], _distances(hashes[own]) * is_name[own])


def _split(text: Text) -> Iterator[tuple[Array, Array, Array]]:
    """For each row: its tokens' lines, their hashes, and which of them are names. A string is one token."""
    is_string = (text.token_regions == STRING) & text.token_opens_piece
    is_code = (text.token_regions == CODE) & ~one_of(text.first_bytes, _LAYOUT)
    is_name = is_code & text.is_name & (text.first_kinds != DIGIT)
    hashes = np.where(is_string, np.uint32(_ANY_STRING), text.hashes)
    is_line_end = text.first_bytes == NEWLINE
    lines = np.cumsum(is_line_end, dtype=np.int32) - is_line_end
    firsts = np.searchsorted(text.starts, text.row_starts)
    kept = np.flatnonzero(is_code | is_string)
    for first, tokens in zip(firsts, np.split(kept, np.searchsorted(kept, firsts[1:])), strict=True):
        yield lines[tokens] - lines[first], hashes[tokens], is_name[tokens]


def _distances(hashes: Array) -> Array:
    order = np.argsort(hashes, kind="stable")
    distances = np.zeros(len(hashes), dtype=np.uint64)
    distances[order[1:]] = np.diff(order) * (np.diff(hashes[order]) == 0)
    return distances


def _runs(tokens: _Tokens) -> Array:
    """Within a run, a name counts only by where it stood last, so `a = a + b` equals `x = x + y` and not `x = y + y`.

    This is Baker's parameterized matching.
    """
    runs = np.zeros(len(tokens.lines), dtype=np.uint64)
    count = max(len(runs) - RUN_TOKENS + 1, 0)
    hashes = np.ones(count, dtype=np.uint64)
    for offset in range(RUN_TOKENS):
        distances = tokens.distances[offset : offset + count]
        hashes = (hashes + tokens.shapes[offset : offset + count] + 2 * distances * (distances <= offset)) * _MULTIPLIER
        hashes ^= hashes >> 29
    runs[:count] = hashes
    return runs
