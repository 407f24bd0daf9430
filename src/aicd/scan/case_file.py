"""Narrow a class's scan to one student, removing anything that could name another student."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache

import attrs

from aicd.scan.results import Scan
from aicd.scan.values.documents import Document
from aicd.scan.values.findings import CLASSMATE, KNOWN_SOLUTION, REFERENCE, Finding, Match, Passage, Place

STAND_INS = {CLASSMATE: "a classmate", REFERENCE: "a reference submission", KNOWN_SOLUTION: "a known solution"}
_WORD = re.compile(r"\w+")


def without_group(text: str, submission: str) -> str:
    """Return the text with a group submission's name replaced by "group", since it may list other members."""
    return re.sub(rf"(?<![^/]){re.escape(submission.rpartition('/')[2])}(?![^/.])", "group", text)


def case_of(
    scan: Scan, name: str, checksums: Mapping[str, str | None], *, own_paths: bool, is_group: bool = False
) -> Scan:
    """Narrow a scan to one submission. `own_paths` leaves out the folders above the student's."""
    shown = name.rpartition("/")[2] if own_paths else name
    (submission,) = (it for it in scan.submissions if it.name == name)
    paths = {it.path: it.document.own_path if own_paths else it.path for it in submission.members}
    if is_group:
        shown, paths = "group", {path: without_group(it, name) for path, it in paths.items()}

    @cache
    def moved(document: Document) -> Document:
        inner_path = without_group(document.inner_path, name) if is_group else document.inner_path
        return attrs.evolve(document, path=paths[document.path], inner_path=inner_path, submission=shown)

    files = [
        attrs.evolve(file, document=moved(file.document), findings=tuple(private(it, moved) for it in file.findings))
        for file in submission.members
    ]
    comparison = scan.comparison
    standings = {shown: comparison.standings[name]} if comparison and name in comparison.standings else {}
    return attrs.evolve(
        scan,
        subject=shown,
        files=files,
        submissions=[attrs.evolve(submission, name=shown, members=tuple(files))],
        comparison=comparison and attrs.evolve(comparison, standings=standings),
        shared=[it for it in scan.shared if name in it.holders],
        pairs=(),
        timelines={shown: scan.timelines[name]} if name in scan.timelines else {},
        reasons={paths[path]: reasons for path, reasons in scan.reasons.items()},
        checksums={paths[path]: checksum for path, checksum in checksums.items()},
        is_case=True,
    )


def private(finding: Finding, moved: Callable[[Document], Document]) -> Finding:
    """Return the finding without any other student's name or words. `moved` gives files their displayed paths."""

    def own(place: Place) -> Place:
        return Place(moved(place.document), place.lines)

    if not isinstance(finding, Match):
        return attrs.evolve(finding, place=own(finding.place))
    # The reference and the known solutions may be by earlier years' students.
    stand_in = STAND_INS.get(finding.kind)
    other = _Mask({it.own.document for it in finding.passages}, stand_in).shown if stand_in else _by_file_name
    return attrs.evolve(
        finding,
        place=own(finding.place),
        other=stand_in or finding.other,
        passages=tuple(Passage(own(it.own), other(it.other)) for it in finding.passages),
    )


def _by_file_name(place: Place) -> Place:
    return Place(attrs.evolve(place.document, path=place.document.path.rpartition("/")[2]), place.lines)


class _Mask:
    """Masks another author's code: it drops comments, and replaces each word that the student's own files lack.

    Comments are not enough, since a name can also appear in a string, a variable or a package.
    """

    def __init__(self, own: Iterable[Document], whose: str) -> None:
        self._path = f"{whose}'s file"
        self._allowed = {word for file in own for word in _WORD.findall(file.text)}
        self._stand_ins: dict[str, str] = {}
        self._files: dict[Document, tuple[list[str], Document]] = {}

    def shown(self, place: Place) -> Place:
        """Return the same place in a masked copy of the file, which is blank except for the lines shown so far."""
        if (document := place.document) not in self._files:
            blank = Document(document.language, [""] * len(document.lines), document.places, self._path)
            self._files[document] = document.bare_lines(), blank
        bare, copy = self._files[document]
        for at in place.lines:
            copy.lines[at] = _WORD.sub(self._word, bare[at])
        return Place(copy, place.lines)

    def _word(self, word: re.Match[str]) -> str:
        if word[0] in self._allowed:
            return word[0]
        return self._stand_ins.setdefault(word[0], f"word{len(self._stand_ins) + 1}")
