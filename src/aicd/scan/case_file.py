"""One student's part of a class's scan, which holds nothing that could name another student."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import attrs

from aicd.scan.find.results import CLASSMATE, Match, Passage, Place, Residue, SourceFile
from aicd.scan.read.documents import NoCodeError, document_of
from aicd.scan.read.entries import Entry
from aicd.scan.results import Finding, Listing, Scan

A_CLASSMATE = "a classmate"
_WORD = re.compile(r"\w+")


def case_of(scan: Scan, entries: Sequence[Entry], encoding: str | None, *, listings: bool, own_paths: bool) -> Scan:
    """Narrow a scan to the submission with these entries. `own_paths` leaves out the folders above the student's."""
    name = str(entries[0].submission)
    shown = name.rpartition("/")[2] if own_paths else name
    paths = {entry.path: entry.own_path if own_paths else entry.path for entry in entries}
    files = [file for file in scan.files if file.submission == name]
    for file, entry in zip(files, entries, strict=True):
        file.path, file.submission, file.checksum = paths[entry.path], shown, _checksum(entry)
        file.findings = tuple(_private(finding, paths) for finding in file.findings)
        if listings and not file.listing and not entry.reason:
            with suppress(NoCodeError, OSError):
                file.listing = Listing(document_of(entry, encoding), [], [])

    def own(by_name: Mapping[str, Any]) -> dict[str, Any]:
        return {shown: by_name[name]} if name in by_name else {}

    return attrs.evolve(
        scan,
        subject=shown,
        files=files,
        cohort=scan.cohort and attrs.evolve(scan.cohort, standings=own(scan.cohort.standings)),
        is_case=True,
        shared=tuple(it for it in scan.shared if name in it.holders),
        timelines=own(scan.timelines),
    )


def _checksum(entry: Entry) -> str | None:
    """None for a link, a folder, or an archive's member that was never unpacked."""
    with suppress(OSError):
        if isinstance(entry.location, str) and entry.location:
            with Path(entry.location).open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        if entry.location:
            return hashlib.sha256(entry.read()).hexdigest()
    return None


def _private(finding: Finding, paths: dict[str, str]) -> Finding:
    moved = partial(_moved, paths=paths)
    if isinstance(finding, Residue):
        return attrs.evolve(finding, place=moved(finding.place))
    if not isinstance(finding, Match):
        return finding
    if finding.kind != CLASSMATE:
        passages = [Passage(moved(it.own), _by_file_name(it.other)) for it in finding.passages]
        return attrs.evolve(finding, passages=tuple(passages))
    mask = _Mask({it.own.file for it in finding.passages})
    passages = [Passage(moved(it.own), mask.shown(it.other)) for it in finding.passages]
    return attrs.evolve(finding, other=A_CLASSMATE, passages=tuple(passages))


def _moved(place: Place, paths: dict[str, str]) -> Place:
    return Place(attrs.evolve(place.file, path=paths.get(place.file.path, place.file.path)), place.lines)


def _by_file_name(place: Place) -> Place:
    return Place(attrs.evolve(place.file, path=place.file.path.rpartition("/")[2]), place.lines)


class _Mask:
    """Shows a classmate's lines without comments, and with a stand-in for each word that the student's own file lacks.

    A name can stand in a string, a variable or a package as well as in a comment.
    """

    def __init__(self, own: Iterable[SourceFile]) -> None:
        self._allowed = {word for file in own for word in _WORD.findall("\n".join(file.document.lines))}
        self._stand_ins: dict[str, str] = {}
        self._files: dict[SourceFile, tuple[list[str], SourceFile]] = {}

    def shown(self, place: Place) -> Place:
        """The same lines, in a copy of the file that is blank but for what has been shown."""
        if place.file not in self._files:
            blank = attrs.evolve(place.file.document, lines=[""] * len(place.file.document.lines))
            self._files[place.file] = place.file.bare_lines(), SourceFile(None, f"{A_CLASSMATE}'s file", blank)
        bare, copy = self._files[place.file]
        for at in place.lines:
            copy.document.lines[at] = _WORD.sub(self._word, bare[at])
        return Place(copy, place.lines)

    def _word(self, word: re.Match[str]) -> str:
        if word[0] in self._allowed:
            return word[0]
        return self._stand_ins.setdefault(word[0], f"word{len(self._stand_ins) + 1}")
