"""All the found evidence in a scan."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, groupby

import attrs

from aicd.code.exclusions import exclusion_reason
from aicd.scan.findings.agent_files import find_agent_files
from aicd.scan.findings.fingerprints import works_of
from aicd.scan.findings.matches import Matcher
from aicd.scan.findings.residue import find_residue
from aicd.scan.findings.results import Match, Residue, SharedCode, SourceFile
from aicd.scan.findings.starter import find_shared_code
from aicd.scan.judging.known import KnownCode
from aicd.scan.reading.documents import NoCodeError, read_document
from aicd.scan.reading.entries import Entry, Exemptions


@attrs.frozen(slots=False)
class Findings:
    known: KnownCode
    """The starter code, named or not."""
    residue: list[Residue] = attrs.Factory(list)
    matches: list[Match] = attrs.Factory(list)
    shared: list[SharedCode] = attrs.Factory(list)

    def of_submission(self, name: str) -> list[Residue | Match]:
        return self._by_submission.get(name, [])

    def of_file(self, path: str) -> list[Residue | Match]:
        """A match keeps only its passages in this file."""
        return self._by_file.get(path, [])

    def shared_in(self, path: str) -> list[SharedCode]:
        return [shared for shared in self.shared if path in shared.paths]

    @cached_property
    def _by_submission(self) -> dict[str | None, list[Residue | Match]]:
        found: dict[str | None, list[Residue | Match]] = defaultdict(list)
        for residue in self.residue:
            found[residue.place.file.submission].append(residue)
        for match in self.matches:
            found[match.submission].append(match)
        return found

    @cached_property
    def _by_file(self) -> dict[str, list[Residue | Match]]:
        found: dict[str, list[Residue | Match]] = defaultdict(list)
        for residue in self.residue:
            found[residue.place.file.path].append(residue)
        for match in self.matches:
            for file, passages in groupby(match.passages, key=lambda it: it.own.file):
                found[file.path].append(attrs.evolve(match, passages=tuple(passages)))
        return found


def find_evidence(
    entries: Sequence[Entry],
    *,
    templates: Sequence[Sequence[str]] = (),
    answers: Sequence[Entry] = (),
    reference: Sequence[Entry] = (),
    encoding: str | None = None,
) -> Findings:
    """`templates` holds the lines of each file that was handed out. Matches and shared code need submissions."""
    handed_in = [entry for entry in entries if entry.submission]
    files = list(_read(handed_in, encoding))
    submissions = _by_author(files)
    shared = find_shared_code(submissions, KnownCode(templates))
    known = _known(templates, shared)
    # What only identical submissions hold may be one pasted answer, so they still match each other.
    handed_out = _known(templates, [it for it in shared if it.is_built_on])
    groups = [submissions, _by_author(_read(answers, encoding)), _by_author(_read(reference, encoding))]
    works, answer_works, reference_works = works_of(groups, handed_out)
    matcher = Matcher(works, answer_works, reference_works, len(submissions))
    matches = [match for name in works for match in matcher.matches(name)]

    added = {entry.path: entry.added_lines for entry in entries}
    # A project's files are read one by one and not kept, as there may be very many.
    every_file = chain(files, _read((entry for entry in entries if not entry.submission), encoding))
    residue = [it for file in every_file for it in find_residue(file, handed_out, added[file.path])]
    return Findings(known, [*residue, *find_agent_files(entries, encoding)], matches, shared)


def _read(entries: Iterable[Entry], encoding: str | None) -> Iterator[SourceFile]:
    """Whoever judges the files will say why one can't be read."""
    for entry in entries:
        with suppress(NoCodeError, OSError):
            if entry.reason or (entry.exemptions is not Exemptions.NONE and exclusion_reason(entry.inner_path)):
                continue
            document = read_document(entry.path, entry.read(), encoding, entry.language)
            yield SourceFile(entry.submission, entry.path, document)


def _by_author(files: Iterable[SourceFile]) -> dict[str, list[SourceFile]]:
    """Without what a tool generated, which is the same for everyone who uses that tool."""
    authors = defaultdict(list)
    for file in files:
        if not exclusion_reason(file.path.rpartition("/")[2], "\n".join(file.document.lines)):
            authors[file.submission or file.path].append(file)
    return authors


def _known(templates: Sequence[Sequence[str]], shared: list[SharedCode]) -> KnownCode:
    return KnownCode([*templates, *(place.code for it in shared for place in it.places)])
