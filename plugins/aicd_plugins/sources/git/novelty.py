"""Tell a newly written file from one that was moved, split off or copied."""

import re

from aicd import Repository, language_of_path
from aicd_plugins.sources.git.candidates import Candidate

MAX_KNOWN_SHARE = 0.4

_SHORTEST_TELLING_LINE = 12
_IMPORT = (b"import ", b"from ", b"#include", b"using ", b"use ", b"package ", b"namespace ")
_HEADER_COMMENT = re.compile(rb"(?:<\?php)?\s*(?:/\*.*?\*/|(?:(?://|# )[^\n]*\n)+)", re.DOTALL)
_LICENCE_TEXT = re.compile(rb"Permission is hereby granted|Redistribution and use in source")
_RECENT_YEAR = re.compile(rb"\b20(?:2[3-9]|[3-9]\d)\b")


class Novelty:
    """Compares new files with what the repository held before them, and with the files accepted so far."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._lines_of_blob: dict[str, frozenset[int]] = {}
        self._lines_of_commit: dict[str, list[frozenset[int]]] = {"": []}
        self._accepted: set[int] = set()

    def accept(self, candidate: Candidate) -> bool:
        """Whether a file need not be new, or few of its lines are known at its parent. Those count as known now."""
        blob, parent = candidate.blob, candidate.parent
        if parent is None:
            return True
        lines = self._lines(blob)
        known = self._accepted.intersection(lines)
        for old_lines in self._files_at(parent):
            known |= lines & old_lines
        if not lines or len(known) > MAX_KNOWN_SHARE * len(lines):
            return False
        if self._has_old_licence(blob):
            return False
        self._accepted |= lines
        return True

    def _has_old_licence(self, blob: str) -> bool:
        """A new file that spells out a licence with no recent year is most likely another project's."""
        header = (self._repository.blob(blob) or b"")[:3000]
        return bool(_LICENCE_TEXT.search(header)) and not _RECENT_YEAR.search(header)

    def _files_at(self, commit: str) -> list[frozenset[int]]:
        if commit not in self._lines_of_commit:
            files = self._repository.files(commit).items()
            self._lines_of_commit[commit] = [
                self._lines(blob) for path, blob in files if blob in self._lines_of_blob or language_of_path(path)
            ]
        return self._lines_of_commit[commit]

    def _lines(self, blob: str) -> frozenset[int]:
        if blob not in self._lines_of_blob:
            self._lines_of_blob[blob] = telling_lines(self._repository.blob(blob) or b"")
        return self._lines_of_blob[blob]


def telling_lines(data: bytes) -> frozenset[int]:
    """Hashes of a file's lines, without the braces, imports and licence header that recur in any new file."""
    header = _HEADER_COMMENT.match(data)
    lines = map(bytes.strip, data[header.end() if header else 0 :].splitlines())
    return frozenset(
        hash(line) for line in lines if len(line) >= _SHORTEST_TELLING_LINE and not line.startswith(_IMPORT)
    )
