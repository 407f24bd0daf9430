"""The results of judging a term."""

from collections.abc import Container, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

import attrs

from aicd.core.errors import InputError
from aicd.scan.course.assignments import FileCode, HandIn, ScannedAssignment
from aicd.scan.course.copies import COPIES, TermPair
from aicd.scan.group.ambiguity import some_of
from aicd.scan.group.roster_files import words_of


@attrs.frozen(kw_only=True, eq=False)
class Student:
    name: str
    ids: tuple[str, ...]
    verdict: str
    reason: str | None
    rank: int | None
    """Their rank, where 1 is the most suspicious, or None if they have nothing to judge."""
    concerns: tuple[str, ...]
    """The assignments that the verdict is about. A student with any is on the short list."""
    changed_in: str | None
    """The first assignment that is unlike their other work, if any is."""
    verdicts: Mapping[str, str]
    """The verdict on each assignment that they handed in."""
    log_odds: float
    hand_ins: Mapping[str, HandIn] = attrs.field(repr=False)
    """Their submission to each assignment, whether their own or their group's."""
    in_groups: frozenset[str]
    """The assignments that they did in a group."""

    def code_of(self, assignments: Container[str]) -> list[tuple[FileCode, ...]]:
        """Return what they wrote alone for these assignments."""
        return [
            it.code
            for name, it in self.hand_ins.items()
            if name in assignments and name not in self.in_groups and it.code
        ]

    def record(self, *, names_groups: bool = True) -> dict[str, Any]:
        """Return the fields of the JSONL format."""
        assignments = {
            name: {
                "submission": it.name if names_groups or name not in self.in_groups else None,
                "verdict": self.verdicts[name],
                "group": name in self.in_groups,
                "found": it.found,
            }
            for name, it in self.hand_ins.items()
        }
        fields = ("rank", "verdict", "reason", "concerns", "changed_in", "ids")
        return {"student": self.name, **{it: getattr(self, it) for it in fields}, "assignments": assignments}


@attrs.frozen(kw_only=True, eq=False)
class Course:
    name: str
    assignments: Sequence[ScannedAssignment]
    """The assignments that have submissions, in order."""
    students: Sequence[Student]
    """The students, the most suspicious first."""
    pairs: Sequence[TermPair]
    usual_likeness: float
    """How recognisable the students' styles are in this course: 0 for not at all, and 2 or more for clearly."""
    detector: str
    notice: str

    @property
    def short_list(self) -> list[Student]:
        return [it for it in self.students if it.concerns]

    def matched_in(self, student: Student) -> list[str]:
        """Return the assignments in which a student's code matches a classmate's."""
        own = (it for pair in self.pairs if student.name in (pair.first, pair.second) for it in pair.assignments)
        names = {it.assignment for it in own if it.grade in COPIES}
        return [it.name for it in self.assignments if it.name in names]

    def student(self, wanted: str) -> Student:
        """Return the student with this name, id or submission. The order of a name's words doesn't matter."""

        def aliases(it: Student) -> list[str]:
            own = (one.name for name, one in it.hand_ins.items() if name not in it.in_groups)
            return [it.name, it.name.rpartition(" (")[0], *it.ids, *own]

        words = sorted(words_of(wanted))
        found = [it for it in self.students if it.name == wanted]
        found = found or [it for it in self.students if words and words in map(sorted, map(words_of, aliases(it)))]
        if len(found) != 1:
            names = [it.name for it in found or self.students]
            near = names if found else get_close_matches(wanted, names, cutoff=0.4) or names
            problem = "matches several students" if found else "matches no student"
            raise InputError(f"--student {wanted!r} {problem}. Give a name as the course lists it: {some_of(near)}.")
        return found[0]
