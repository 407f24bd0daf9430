"""Tell a newly written file from one that was moved, split off or copied."""

import re

from aicd import Repository, language_of_path
from aicd_plugins.sources.git.candidates import Candidate

MAX_KNOWN_SHARE = 0.4

_MIN_LINE_LENGTH = 12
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
        """Return whether to accept a file. One that must be new is rejected if too many of its lines are known.

        The lines of an accepted new file count as known from then on.
        """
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
        """Return whether the file has a licence with no recent year, which suggests that it is another project's."""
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
    """Return hashes of a file's distinctive lines, without short lines, imports and the licence header."""
    header = _HEADER_COMMENT.match(data)
    lines = map(bytes.strip, data[header.end() if header else 0 :].splitlines())
    return frozenset(hash(line) for line in lines if len(line) >= _MIN_LINE_LENGTH and not line.startswith(_IMPORT))
