"""The pairs of students whose code is alike, over a whole term."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import attrs

from aicd.scan.compare.own_work import OwnWork
from aicd.scan.course.assignments import ScannedAssignment
from aicd.scan.course.students import TrackedStudent
from aicd.scan.values.findings import Grade

# One of a pair is named as the likelier author only if their style is closer by this many standard deviations.
_AUTHORSHIP_THRESHOLD = 1.5
COPIES = (Grade.IDENTICAL, Grade.MATCHING)


@attrs.frozen
class Likeness:
    assignment: str
    similarity: float
    grade: Grade
    likelier_author: str | None = None
    """For a copy, the student whose other work it resembles more, if that is clear."""


@attrs.frozen
class TermPair:
    first: str
    second: str
    assignments: tuple[Likeness, ...]
    """Each assignment in which they are among the closest pairs."""

    @property
    def grade(self) -> Grade:
        return min((it.grade for it in self.assignments), key=list(Grade).index)

    @property
    def above_ordinary(self) -> list[Likeness]:
        """The assignments in which their similarity is graded above ordinary."""
        return [it for it in self.assignments if it.grade != Grade.ORDINARY]


def pairs_of(
    assignments: Sequence[ScannedAssignment], students: Sequence[TrackedStudent], own_work: OwnWork
) -> list[TermPair]:
    """Return the term's similar pairs: copies first, then those that recur most often, then the most similar."""
    found: dict[tuple[int, int], dict[int, Likeness]] = defaultdict(dict)
    for at, assignment in enumerate(assignments):
        owners = defaultdict(list)
        for number, student in enumerate(students):
            owners[student.own.get(assignment.name) or student.in_groups.get(assignment.name)].append(number)
        for pair in assignment.pairs:
            for one, other in ((one, other) for one in owners[pair.first] for other in owners[pair.second]):
                found[min(one, other), max(one, other)][at] = Likeness(assignment.name, pair.similarity, pair.grade)

    def with_authors(pair: tuple[int, int], own: Mapping[int, Likeness]) -> tuple[Likeness, ...]:
        others = [at for at in range(len(assignments)) if at not in own or own[at].grade == Grade.ORDINARY]
        leans = {at: own_work.authorship(*pair, at, others) for at, it in own.items() if it.grade in COPIES}
        authors = {
            at: students[pair[lean < 0]].name for at, lean in leans.items() if abs(lean) >= _AUTHORSHIP_THRESHOLD
        }
        return tuple(attrs.evolve(it, likelier_author=authors.get(at)) for at, it in own.items())

    pairs = [TermPair(students[a].name, students[b].name, with_authors((a, b), own)) for (a, b), own in found.items()]
    return sorted(
        pairs,
        key=lambda it: (
            it.grade not in COPIES,
            -len(it.above_ordinary),
            -max(one.similarity for one in it.assignments),
        ),
    )
