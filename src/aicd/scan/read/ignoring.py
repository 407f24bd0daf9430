"""Skip the files that `.gitignore`, `.gitattributes` or `--exclude` leave out."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import attrs

from aicd.code.decoding import decode_source
from aicd.core.errors import InputError
from aicd.scan.read.entries import Entry
from aicd.scan.read.patterns import PatternIndex, RuleFile
from aicd.scan.values.documents import EXCLUDED, Exemptions

GITIGNORE, GITATTRIBUTES = RULE_FILES = (".gitignore", ".gitattributes")
IGNORED = f"ignored by {GITIGNORE}"

_ATTRIBUTE = re.compile(r"(?<=\s)([-!]?)(linguist-(?:generated|vendored))(?:=(\S*))?(?!\S)")
_PATTERN = re.compile(r'\s*(?:"([^"]*)"|(\S+))')

_Test = Callable[[str], bool]


class _Mark(NamedTuple):
    pattern: str
    attribute: str
    is_set: bool


class ProjectRules:
    """A project's `.gitignore` and `.gitattributes` rules, keyed by folder: "" or a path that ends in a slash."""

    def __init__(self) -> None:
        self._ignores: dict[str, RuleFile] = {}
        self._attributes: dict[str, tuple[RuleFile, list[_Mark]]] = {}
        self._ignored_folders: dict[str, bool] = {}

    def add(self, path: str, data: bytes) -> None:
        name = path.rpartition("/")[2]
        folder, lines = path.removesuffix(name), (decode_source(data) or "").splitlines()
        lines = [line for line in lines if line.strip() and not line.startswith("#")]
        if name == GITIGNORE:
            self._ignores[folder] = RuleFile(lines)
        elif name == GITATTRIBUTES:
            marks = [
                _Mark(pattern[1] or pattern[2] or "", attribute, not sign and value != "false")
                for line in lines
                if (pattern := _PATTERN.match(line)) and not pattern[0].lstrip().startswith(("#", "!"))
                for sign, attribute, value in _ATTRIBUTE.findall(line)
            ]
            self._attributes[folder] = RuleFile([mark.pattern for mark in marks]), marks

    def apply(self, entry: Entry, path: str) -> Entry:
        """Return the entry skipped if a rule says so, or kept if a rule calls it neither generated nor vendored."""
        if self.ignores(path):
            return entry.skipped(IGNORED)
        marks = {mark.attribute: mark.is_set for mark in self._marks(path)}
        if marked := [attribute for attribute, is_set in marks.items() if is_set]:
            return entry.skipped(f"marked {marked[0]} in {GITATTRIBUTES}")
        return attrs.evolve(entry, exemptions=Exemptions.NONE) if marks else entry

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
            if (rules := self._ignores.get(folder)) and (naming := rules.naming(path.removeprefix(folder))):
                return not rules.patterns[naming[-1]].is_negated
        return False

    def _marks(self, path: str) -> Iterator[_Mark]:
        for folder in filter(self._attributes.__contains__, _folders_above(path)):
            rules, marks = self._attributes[folder]
            yield from (marks[number] for number in rules.naming(path.removeprefix(folder)))


def exclude(entries: Iterable[Entry], patterns: Iterable[str]) -> list[Entry]:
    """Skip the entries that these gitignore patterns name, from the scanned folder or from the current one."""
    if not (given := tuple(patterns)):
        return list(entries)
    within, from_above, is_spelled_out = _exclusions(given)

    def is_named(entry: Entry) -> bool:
        above = {path: path.removesuffix(entry.inner_path) for path in (entry.path, entry.real_path)}
        whole_paths = (path for path, folder in above.items() if folder != path and is_spelled_out(folder.lstrip("/")))
        return within(entry.inner_path) or any(map(from_above, whole_paths))

    return [entry.skipped(EXCLUDED) if is_named(entry) else entry for entry in entries]


@lru_cache(maxsize=1)
def _exclusions(given: tuple[str, ...]) -> tuple[_Test, _Test, _Test]:
    """Return three tests: whether an inner path is excluded, a full path is excluded, and a pattern names a prefix."""
    patterns = [pattern.removeprefix("./") for pattern in given]
    # Only a pattern that spells out the folders above the scanned one may match them.
    anchored = [pattern for pattern in patterns if "/" in pattern.lstrip("/")]

    @cache
    def is_spelled_out(above: str) -> bool:
        return bool(above) and any(pattern.lstrip("/").startswith(above) for pattern in anchored)

    return _excluding(patterns), _excluding(anchored), is_spelled_out


def _excluding(patterns: list[str]) -> _Test:
    """Return a test of whether a path is excluded. Unlike in git, `!` can re-include a file in an excluded folder."""
    from pathspec import GitIgnoreSpec

    try:
        compiled = [GitIgnoreSpec.from_lines([pattern]).patterns for pattern in patterns]
    except (ValueError, re.error) as error:
        raise InputError(f"--exclude takes patterns as in .gitignore: {error}") from error
    index = PatternIndex(patterns)
    return lambda path: GitIgnoreSpec([it for at in index.candidates(path) for it in compiled[at]]).match_file(path)


def _folders_above(path: str) -> Iterator[str]:
    yield ""
    yield from (path[: slash.end()] for slash in re.finditer("/(?!$)", path))
