"""Compare a class with itself and with other solutions. The matches and the closest pairs share the result."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import numpy as np

from aicd.core.events import progress
from aicd.scan.find.alignment import Overlap, SearchableSubmission
from aicd.scan.find.fingerprints import SubmissionFingerprints, fingerprint_submissions
from aicd.scan.find.index import Index
from aicd.scan.find.interface import once_per_assignment
from aicd.scan.find.pasted import pasted_files, reworked_answers
from aicd.scan.find.starter import most_of
from aicd.scan.values.documents import Assignment, Document
from aicd.scan.values.findings import CLASSMATE, KNOWN_SOLUTION, MODEL_ANSWER, REFERENCE, Extent, Passage

# A file matches if it, or its whole submission, has the first similarity to another, and at least the second share of
# it lies in matching passages.
_MATCH_SIMILARITY, _MIN_MATCHED_SHARE = 0.6, 1 / 3
# A single contiguous passage of this weight is also a match, however much other code surrounds it.
_LONG_PASSAGE = 100
_MIN_IDENTICAL_TOKENS = 30
_IDENTICAL_TRIED = 4


class Copy(NamedTuple):
    """A student's file that shares more code with another submission or solution than chance explains."""

    kind: str
    """The kind of the other side, such as "classmate"."""
    student: str
    other: str
    passages: tuple[Passage, ...]
    in_file: Extent
    in_submission: Extent
    holders: int
    """The number of submissions that contain most of these passages, including this one."""


class Likeness:
    """The comparison of one class. Works are numbered across all groups, with students first and AI answers last."""

    def __init__(self, groups: dict[str, list[SubmissionFingerprints]]) -> None:
        self.works = list(chain(*groups.values()))
        bounds = pairwise(accumulate(map(len, groups.values()), initial=0))
        self._groups = {kind: range(*it) for kind, it in zip(groups, bounds, strict=True)}
        self.students = self._groups[CLASSMATE]
        self._files = [(number, *file) for number, work in enumerate(self.works) for file in work.files.items()]
        self._answers = {self.works[number]: number for number in self._groups[MODEL_ANSWER]}
        self._pasted_files = pasted_files(groups[CLASSMATE], groups[MODEL_ANSWER])
        self._distinct_works = _distinct_works(self.works[: self._groups[MODEL_ANSWER].start])
        counted = self._works_for_rarity()
        self.traits = Index(self.works, counted, lambda code: code.traits)
        self._runs = Index(self.works, counted, lambda code: code.fingerprints)
        self._holders = self._runs.holders(self.students)
        self._text_holders = Counter(text for work in groups[CLASSMATE] for text in work.texts)

    @cached_property
    def similarities(self) -> dict[tuple[int, int], float]:
        """The similarity of each student to the few closest works of each group."""
        closest = chain(*(self.traits.closest_works(self.students, group) for group in self._groups.values()))
        return {(it.row, it.other): it.similarity for it in closest}

    @cached_property
    def copies(self) -> list[Copy]:
        sure = {*self._pasted(), *self._identical(), *self._long_passages()}
        alike = set(self._alike())
        pairs = sorted({it[:2] for it in sure | alike})
        found: list[Copy] = []
        with progress("Comparing", len(pairs)) as advance:
            for pair in pairs:
                files = self.works[pair[0]].files
                matched = {
                    it: overlap
                    for it, overlap in self.overlaps(*pair).items()
                    if (*pair, it) in sure
                    or ((*pair, it) in alike and overlap.tokens >= _MIN_MATCHED_SHARE * files[it].size)
                }
                found += self._copies_of(*pair, matched)
                advance(1)
        return found

    def overlaps(self, student: int, other: int) -> dict[Document, Overlap]:
        target = SearchableSubmission(self.works[other].files)
        return {it: found for it, code in self.works[student].files.items() if (found := target.overlap(it, code))}

    def _works_for_rarity(self) -> list[int]:
        """Return the works from which each hash's rarity is measured. All copies of one AI answer count as one."""
        reworked = reworked_answers(self.works[: len(self.students)], list(self._answers))
        sources = {number: self._answers[reworked[it]] for number, it in enumerate(self.works) if it in reworked}
        sources |= {student: answer for student, answer, _ in self._pasted()}
        others = self._distinct_works - sources.keys()
        # If too few students didn't copy an answer, every copy counts, so that starter code still looks common.
        takers = sources if 0 < len(others) < most_of(len(others)) else {it: at for at, it in sources.items()}.values()
        return sorted(others.union(takers))

    def _pasted(self) -> Iterator[tuple[int, int, Document]]:
        for student, document, _ in self._files:
            yield from ((student, self._answers[it], document) for it in self._pasted_files.get(document, ()))

    def _identical(self) -> Iterator[tuple[int, int, Document]]:
        """Yield (student, other, file) for each identical file, except for files that most of the class has."""
        holders = defaultdict(list)
        for number, _, code in self._files:
            holders[code.text].append(number)
        for text, numbers in holders.items():
            is_common = len(self._distinct_works.intersection(numbers)) >= most_of(len(self._distinct_works))
            groups = ([it for it in dict.fromkeys(numbers) if it in group] for group in self._groups.values())
            holders[text] = [] if is_common else [it for group in groups for it in group[:_IDENTICAL_TRIED]]
        for student, document, code in self._files:
            if student in self.students and code.size >= _MIN_IDENTICAL_TOKENS:
                yield from ((student, other, document) for other in holders[code.text] if other != student)

    def _alike(self) -> Iterator[tuple[int, int, Document]]:
        for (student, other), similarity in self.similarities.items():
            if similarity >= _MATCH_SIMILARITY:
                yield from ((student, other, document) for document in self.works[student].files)
        for it in chain(*(self.traits.closest_files(self.students, group) for group in self._groups.values())):
            if it.similarity >= _MATCH_SIMILARITY:
                yield self._files[it.row][0], self._files[it.other][0], self._files[it.row][1]

    def _long_passages(self) -> Iterator[tuple[int, int, Document]]:
        for it in chain(*(self._runs.closest_files(self.students, group) for group in self._groups.values())):
            (student, document, code), (other, source, source_code) = self._files[it.row], self._files[it.other]
            overlap = it.weight >= _LONG_PASSAGE and SearchableSubmission({source: source_code}).overlap(document, code)
            if overlap and max(map(self._runs.weigh, overlap.fingerprints)) >= _LONG_PASSAGE:
                yield student, other, document

    def _copies_of(self, student: int, number: int, overlaps: dict[Document, Overlap]) -> Iterator[Copy]:
        work, other = self.works[student], self.works[number]
        kind = next(kind for kind, group in self._groups.items() if number in group)
        share = sum(it.tokens for it in overlaps.values()) / work.size
        other_share = min(sum(it.other_tokens for it in overlaps.values()) / other.size, 1)
        whole = Extent(share, other_share, work.texts == other.texts)
        for document, it in overlaps.items():
            code = work.files[document]
            own = Extent(it.tokens / code.size, it.other_tokens / it.other_size, code.text in other.texts)
            counts = sorted(self._holders(np.concatenate(it.fingerprints)).tolist()) or [1]
            holders = self._text_holders[code.text] if own.is_identical else counts[len(counts) // 4]
            yield Copy(kind, work.name, other.name, it.passages, own, whole, holders)


def _distinct_works(works: list[SubmissionFingerprints]) -> set[int]:
    """Return one work from each set of copies, since many copies would make their code look common.

    If most of the class has the same structure under different names, the task dictated it, and all of those are kept.
    """
    spellings = {work.spelling: number for number, work in enumerate(works)}.values()
    counts = Counter(works[number].shape for number in spellings)
    dictated = {number for number in spellings if counts[works[number].shape] > most_of(len(spellings))}
    return dictated.union({works[number].shape: number for number in spellings}.values())


@once_per_assignment
def likeness_of(assignment: Assignment) -> Likeness | None:
    """Return the class's comparison, or None if no student has code of their own or there is nothing to compare."""
    groups = {
        CLASSMATE: assignment.submissions,
        REFERENCE: assignment.reference,
        KNOWN_SOLUTION: assignment.known,
        MODEL_ANSWER: assignment.answers,
    }
    if sum(map(len, groups.values())) < 2:
        return None
    works = dict(zip(groups, fingerprint_submissions(list(groups.values()), assignment.starter), strict=True))
    return Likeness(works) if works[CLASSMATE] else None


def find_copies(assignment: Assignment) -> list[Copy]:
    """Return each student's files that match a classmate's work, an AI answer, the reference or a known solution."""
    likeness = likeness_of(assignment)
    return likeness.copies if likeness else []
