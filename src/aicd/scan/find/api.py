"""All the found evidence in a scan."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

import attrs

from aicd.core.events import progress
from aicd.scan.find.agent_files import find_agent_files
from aicd.scan.find.files import by_author, handwritten, read_files
from aicd.scan.find.fingerprints import works_of
from aicd.scan.find.matches import Matcher
from aicd.scan.find.residue import find_residue
from aicd.scan.find.results import Match, Residue, SharedCode
from aicd.scan.find.starter import find_shared_code
from aicd.scan.read.entries import Entry
from aicd.scan.score.known import KnownCode


@attrs.frozen(slots=False)
class Findings:
    known: KnownCode
    """The starter code, named or not."""
    handed_out: KnownCode
    """The part of it that can't be a pasted answer."""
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
    """`templates` holds the lines of each file that was handed out.

    Only submissions are read here. A project may be too large to keep, so `Judge` finds its residue as it reads it.
    """
    files = list(read_files((entry for entry in entries if entry.submission), encoding))
    submissions = by_author(files)
    shared = find_shared_code(submissions, KnownCode(templates))
    # What only identical submissions hold may be one pasted answer, so they still match each other.
    handed_out = _known(templates, [it for it in shared if it.is_built_on])
    groups = [submissions, by_author(read_files(answers, encoding)), by_author(read_files(reference, encoding))]
    works, answer_works, reference_works = works_of(list(map(handwritten, groups)), handed_out)
    matcher = Matcher(works, answer_works, reference_works, len(submissions))
    matches = []
    with progress("Comparing", len(works)) as advance:
        for name in works:
            matches += matcher.matches(name)
            advance(1)
    residue = [it for file in files for it in find_residue(file, handed_out)]
    residue += find_agent_files(entries, encoding)
    return Findings(_known(templates, shared), handed_out, residue, matches, shared)


def _known(templates: Sequence[Sequence[str]], shared: list[SharedCode]) -> KnownCode:
    return KnownCode([*templates, *(place.code for it in shared for place in it.places)])
