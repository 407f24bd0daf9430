"""One student's part of a class's scan, which holds nothing that could name another student."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import attrs

from aicd.scan.findings.results import CLASSMATE, Match, Passage, Place, Residue, SourceFile
from aicd.scan.reading.documents import Document, NoCodeError, document_of
from aicd.scan.reading.entries import Entry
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
    stand_ins: dict[str, str] = {}
    passages = [Passage(moved(it.own), _masked(it, stand_ins)) for it in finding.passages]
    return attrs.evolve(finding, other=A_CLASSMATE, passages=tuple(passages))


def _moved(place: Place, paths: dict[str, str]) -> Place:
    return Place(attrs.evolve(place.file, path=paths.get(place.file.path, place.file.path)), place.lines)


def _by_file_name(place: Place) -> Place:
    return Place(attrs.evolve(place.file, path=place.file.path.rpartition("/")[2]), place.lines)


def _masked(passage: Passage, stand_ins: dict[str, str]) -> Place:
    """The classmate's lines without comments, and with a stand-in for each word that the student's own file lacks.

    A name can stand in a string, a variable or a package as well as in a comment.
    """
    allowed = set(_WORD.findall("\n".join(passage.own.file.document.lines)))
    other = passage.other

    def shown(word: re.Match[str]) -> str:
        return word[0] if word[0] in allowed else stand_ins.setdefault(word[0], f"word{len(stand_ins) + 1}")

    lines = [_WORD.sub(shown, line) for line in other.bare_code]
    document = Document(other.file.document.language, [""] * other.lines.start + lines, other.file.document.places)
    return Place(SourceFile(None, f"{A_CLASSMATE}'s file", document), other.lines)
