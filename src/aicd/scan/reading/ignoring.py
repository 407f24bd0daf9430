"""A project's own word on which files are not its work: `.gitignore` and `.gitattributes`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from aicd.code.decoding import decode_source
from aicd.core.errors import InputError
from aicd.scan.reading.entries import Entry, Exemptions

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

GITIGNORE, GITATTRIBUTES = RULE_FILES = (".gitignore", ".gitattributes")
EXCLUDED = "left out by --exclude"

_ATTRIBUTE = re.compile(r"(?<=\s)([-!]?)(linguist-(?:generated|vendored))(?:=(\S*))?(?!\S)")
_PATTERN = re.compile(r'\s*(?:"([^"]*)"|(\S+))')
# Matching takes a power of the name's length for each wildcard.
_MAX_WILDCARDS = 5


class ProjectRules:
    """Rule files by the folder that holds them, which is "" or ends in a slash."""

    def __init__(self) -> None:
        self._ignores: dict[str, GitIgnoreSpec] = {}
        self._attributes: dict[str, list[tuple[GitIgnoreSpec, str, bool]]] = {}
        self._ignored_folders: dict[str, bool] = {}

    def add(self, path: str, data: bytes) -> None:
        name = path.rpartition("/")[2]
        folder, lines = path.removesuffix(name), (decode_source(data) or "").splitlines()
        if name == GITIGNORE:
            self._ignores[folder] = _spec(lines)
        elif name == GITATTRIBUTES:
            self._attributes[folder] = [
                (_spec([pattern[1] or pattern[2] or ""]), attribute, not sign and value != "false")
                for line in lines
                if (pattern := _PATTERN.match(line))
                for sign, attribute, value in _ATTRIBUTE.findall(line)
            ]

    def apply(self, entry: Entry, path: str) -> None:
        """Skip the entry if a rule says so, or keep it if a rule says that it is neither generated nor vendored."""
        marks = {
            attribute: is_set
            for folder in _folders_above(path)
            for spec, attribute, is_set in self._attributes.get(folder, ())
            if spec.match_file(path.removeprefix(folder))
        }
        if self.ignores(path):
            entry.reason = f"ignored by {GITIGNORE}"
        elif marked := [attribute for attribute, is_set in marks.items() if is_set]:
            entry.reason = f"marked {marked[0]} in {GITATTRIBUTES}"
        elif marks:
            entry.exemptions = Exemptions.NONE

    def ignores(self, path: str) -> bool:
        if not self._ignores:
            return False
        # As in git, nothing brings a file back from an ignored folder.
        for folder in list(_folders_above(path))[1:]:
            if folder not in self._ignored_folders:
                self._ignored_folders[folder] = self._matches(folder)
            if self._ignored_folders[folder]:
                return True
        return self._matches(path)

    def _matches(self, path: str) -> bool:
        for folder in reversed(list(_folders_above(path))):
            spec = self._ignores.get(folder)
            if spec and (ignored := spec.check_file(path.removeprefix(folder)).include) is not None:
                return ignored
        return False


def exclude(entries: Iterable[Entry], patterns: Iterable[str]) -> None:
    """Skip the entries that these gitignore patterns name, from the scanned folder or from the current one."""
    if not (patterns := [pattern.removeprefix("./") for pattern in patterns]):
        return
    from pathspec import GitIgnoreSpec

    try:
        spec = GitIgnoreSpec.from_lines(patterns)
    except (ValueError, re.error) as error:
        raise InputError(f"--exclude takes patterns as in .gitignore: {error}") from error
    # Only a pattern that spells out the folders above the scanned one may match them.
    anchored = [pattern for pattern in patterns if "/" in pattern.lstrip("/")]
    from_above = GitIgnoreSpec.from_lines(anchored)
    for entry in entries:
        whole_paths = (path for path in (entry.path, entry.real_path) if _starts_any(anchored, path, entry.inner_path))
        if spec.match_file(entry.inner_path) or any(map(from_above.match_file, whole_paths)):
            entry.reason = EXCLUDED


def _starts_any(patterns: list[str], path: str, inner_path: str) -> bool:
    above = path.endswith(inner_path) and path.removesuffix(inner_path).lstrip("/")
    return bool(above and any(pattern.lstrip("/").startswith(above) for pattern in patterns))


def _spec(lines: Iterable[str]) -> GitIgnoreSpec:
    from pathspec import GitIgnoreSpec

    usable = []
    for line in lines:
        # Git passes over a pattern that it can't read.
        with suppress(ValueError, re.error):
            if len(re.findall(r"\*+", line)) <= _MAX_WILDCARDS:
                GitIgnoreSpec.from_lines([line])
                usable.append(line)
    return GitIgnoreSpec.from_lines(usable)


def _folders_above(path: str) -> Iterator[str]:
    yield ""
    yield from (path[: slash.end()] for slash in re.finditer("/(?!$)", path))
