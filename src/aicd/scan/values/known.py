"""Recognise code that an author was given, such as starter code, even after it is moved or reformatted."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, chain, groupby, pairwise
from zlib import crc32

import numpy as np

from aicd.code.arrays import among, distinct
from aicd.code.length import filled_positions
from aicd.code.lexing import split_regions, unspaced
from aicd.core.rows import Array

# Formatters add and remove quotes, commas and brackets, and the marks that continue a comment or a string.
_TOKEN = re.compile(r"""\b(?!l")\w+|[^\w\s'"`,;(){}\\#/*+]""")
# Formatters also sort the names within an import statement.
_IMPORT = re.compile(r"\s*(?:import|from|use|\} from)\b")
# This many tokens in a row are the same code, wherever the lines break.
_RUN_TOKENS = 8
# A line with fewer tokens, such as `else:`, is in everyone's code, so it is known only beside a known line.
_MIN_DISTINCTIVE_TOKENS = 3
_RUN_WEIGHTS = np.full(_RUN_TOKENS, 0x100000001B3, dtype=np.uint64).cumprod()
# Classmates' files, and a file's versions, have most of their lines in common.
_LINE_CACHE_SIZE = 2**14
_FILE_BOUNDARY = 0
_BRACKET = re.compile(r"[(){}\[\]]")
_OPENERS = {")": "(", "]": "[", "}": "{"}

_Tokens = tuple[int, ...]


class KnownCode:
    """An index of starter code, or of the code that a change removed. Its hashes are the same in every process."""

    def __init__(self, texts: Iterable[Sequence[str]]) -> None:
        self._lines: set[int] = set()
        self._words: set[int] = set()
        self._joined: set[int] = set()
        self._neighbours: set[int] = set()
        runs = [np.empty(0, dtype=np.uint64)]
        for text in texts:
            lines = [line for line in text if line.strip()]
            tokens = [_tokens(line) for line in lines]
            self._lines.update(map(hash, tokens))
            self._words.update(*tokens)
            self._joined.update(hash(joined) for _, _, joined in _short_joins(tokens))
            self._neighbours.update(
                map(hash, pairwise([_FILE_BOUNDARY, *map(_normalised_hash, lines), _FILE_BOUNDARY]))
            )
            runs.append(_runs(tokens))
        self._runs = distinct(np.concatenate(runs))

    def __or__(self, other: "KnownCode") -> "KnownCode":
        both = KnownCode(())
        both._lines, both._words = self._lines | other._lines, self._words | other._words
        both._joined, both._neighbours = self._joined | other._joined, self._neighbours | other._neighbours
        both._runs = distinct(np.concatenate([self._runs, other._runs]))
        return both

    def __bool__(self) -> bool:
        return bool(self._lines)

    def find(self, text: Sequence[str], language: str = "") -> set[int]:
        """Return the positions of the non-blank lines of `text` that are known code."""
        positions = filled_positions(text)
        lines = [text[at] for at in positions]
        tokens = list(map(_tokens, lines))
        known = self._within_known_runs(tokens)
        for start, stop, joined in _short_joins(tokens):
            if len(joined) >= _MIN_DISTINCTIVE_TOKENS and hash(joined) in self._joined:
                known[start:stop] = [True] * (stop - start)
        if any(known):
            self._spread_to_neighbours(known, list(map(_normalised_hash, lines)))
            self._fill_gaps(known, list(map(self._is_familiar, lines, tokens)))
            for at, owner in _bracket_owners(lines, language):
                known[at] = known[owner]
        return {at for at, is_known in zip(positions, known, strict=True) if is_known}

    def _within_known_runs(self, tokens: list[_Tokens]) -> list[bool]:
        """Return for each line whether all of its tokens lie in known runs of `_RUN_TOKENS` tokens."""
        found = among(_runs(tokens), self._runs)
        if not found.any():
            return [False] * len(tokens)
        uncovered = np.append(0, np.cumsum(np.convolve(found, np.ones(_RUN_TOKENS)) == 0)).tolist()
        bounds = pairwise(accumulate(map(len, tokens), initial=0))
        return [start < stop and uncovered[start] == uncovered[stop] for start, stop in bounds]

    def _spread_to_neighbours(self, known: list[bool], spellings: list[int]) -> None:
        """Mark a line as known if it has the same known neighbour, or file boundary, as in the known code."""
        follows = [hash(pair) in self._neighbours for pair in pairwise([_FILE_BOUNDARY, *spellings, _FILE_BOUNDARY])]
        for at in range(len(known)):
            known[at] = known[at] or (follows[at] and (at == 0 or known[at - 1]))
        for at in reversed(range(len(known))):
            known[at] = known[at] or (follows[at + 1] and (at == len(known) - 1 or known[at + 1]))

    def _is_familiar(self, line: str, tokens: _Tokens) -> bool:
        is_loose = len(tokens) <= 1 or _IMPORT.match(line)
        return hash(tokens) in self._lines or bool(is_loose and self._words.issuperset(tokens))

    def _fill_gaps(self, known: list[bool], familiar: list[bool]) -> None:
        """Mark each gap between known lines as known if it has only familiar lines, such as re-sorted imports."""
        for is_known, group in groupby(range(len(known)), key=known.copy().__getitem__):
            gap = list(group)
            if not is_known and all(familiar[at] for at in gap):
                known[gap[0] : gap[-1] + 1] = [True] * len(gap)


@lru_cache(_LINE_CACHE_SIZE)
def _tokens(line: str) -> _Tokens:
    return tuple(map(crc32, map(str.encode, _TOKEN.findall(line.lower()))))


def _bracket_owners(lines: list[str], language: str) -> Iterable[tuple[int, int]]:
    """Yield the position of each line of only brackets, with that of the line whose block it opens or closes."""
    opened: dict[str, list[int]] = {opener: [] for opener in _OPENERS.values()}
    for at, line in enumerate(lines):
        owner = at - 1 if line.strip() == "{" else -1
        for bracket in _brackets(line, language):
            if bracket in opened:
                opened[bracket].append(at)
            elif opened[_OPENERS[bracket]]:
                owner = opened[_OPENERS[bracket]].pop()
        if 0 <= owner < at and not line.strip(" \t)]};,{"):
            yield at, owner


@lru_cache(_LINE_CACHE_SIZE)
def _brackets(line: str, language: str) -> list[str]:
    return _BRACKET.findall("".join(split_regions(line, language)[::2]))


def _normalised_hash(line: str) -> int:
    return crc32(unspaced(line).replace("'", '"').encode())


def _runs(tokens: list[_Tokens]) -> Array:
    """Return a hash of the `_RUN_TOKENS` tokens that start at each position."""
    stream = np.fromiter(chain.from_iterable(tokens), dtype=np.uint64)
    return np.convolve(stream, _RUN_WEIGHTS, "valid") if len(stream) >= _RUN_TOKENS else stream[:0]


def _short_joins(tokens: list[_Tokens]) -> Iterable[tuple[int, int, _Tokens]]:
    """Yield the start, stop and tokens of each group of consecutive lines with fewer than `_RUN_TOKENS` tokens."""
    for start, first in enumerate(tokens):
        joined: _Tokens = ()
        for stop, line in enumerate(tokens[start : start + _RUN_TOKENS] if first else (), start + 1):
            if len(joined := joined + line) >= _RUN_TOKENS:
                break
            if line:
                yield start, stop, joined
