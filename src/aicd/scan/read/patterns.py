"""Match paths against many gitignore patterns quickly, by trying only the patterns that could match."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_KEY_LENGTH = 6
_CHARACTER_SET = r"\[[!^]?\]?(?:\[:\w+:\]|\\.|[^\]])*+\]?"
_NOT_LITERAL = re.compile(rf"^!|{_CHARACTER_SET}|\\.|[*?\s]")
_TRAILING_SPACES = re.compile(r"(?<!\\) +$")
# Matching time grows exponentially with the number of wildcards.
_MAX_WILDCARDS = 5
# pathspec lets a pattern match whatever lies below a folder that it names. Git doesn't, so paths and patterns get
# one more part, which no name can equal.
_FILE_END, _FOLDER_END, _ANY_END = "/\0file", "/\0folder", "/\0*"


class PatternIndex:
    """An index of patterns, each stored under the rarest piece of its literal text."""

    def __init__(self, patterns: Sequence[str]) -> None:
        keys = list(map(_keys, patterns))
        counts = Counter(key for own in keys for key in own)
        self._filed: dict[str, list[int]] = defaultdict(list)
        for number, own in enumerate(keys):
            self._filed[min(own, key=counts.__getitem__)].append(number)
        self._lengths = set(map(len, self._filed))

    def candidates(self, path: str) -> list[int]:
        """Return the positions, in order, of the patterns that could match the path."""
        pieces = {path[at : at + length] for length in self._lengths for at in range(len(path))}
        return sorted(number for key in pieces if key in self._filed for number in self._filed[key])


class Pattern:
    """One line of a `.gitignore`, or the start of one in a `.gitattributes`."""

    def __init__(self, line: str) -> None:
        self.line = _TRAILING_SPACES.sub("", line)
        self.is_negated = line.startswith("!")

    def names(self, path: str) -> bool:
        """Return whether the pattern matches this path itself. A folder's path ends in a slash."""
        ended = path[:-1] + _FOLDER_END if path.endswith("/") else path + _FILE_END
        return any(pattern.match_file(ended) for pattern in self._spec.patterns)

    @cached_property
    def _spec(self) -> GitIgnoreSpec:
        from pathspec import GitIgnoreSpec

        body = self.line.removeprefix("!").removesuffix("/")
        whole = f"/{body.removeprefix('/')}" if "/" in body else f"**/{body}"
        whole += "/*" * whole.endswith("/**") + (_FOLDER_END if self.line.endswith("/") else _ANY_END)
        # Git passes over a pattern that it can't read.
        with suppress(ValueError, re.error):
            if len(re.findall(r"\*+", body)) <= _MAX_WILDCARDS:
                return GitIgnoreSpec.from_lines([whole])
        return GitIgnoreSpec.from_lines([])


class RuleFile:
    def __init__(self, lines: Sequence[str]) -> None:
        self.patterns = list(map(Pattern, lines))
        self._index = PatternIndex(lines)

    def naming(self, path: str) -> list[int]:
        """Return the positions, in order, of the patterns that match a path. The last one takes precedence."""
        return [number for number in self._index.candidates(path) if self.patterns[number].names(path)]


def _keys(pattern: str) -> list[str]:
    """Return the longest literal substrings, up to `_KEY_LENGTH`, that every matching path contains, or `[""]`."""
    literals = [literal.strip("/") for literal in _NOT_LITERAL.split(pattern)]
    length = min(max(map(len, literals)), _KEY_LENGTH)
    return [literal[at : at + length] for literal in literals for at in range(len(literal) - length + 1)]
