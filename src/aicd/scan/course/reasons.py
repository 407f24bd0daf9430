"""Give reasons that a teacher can check for each student on the short list."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, zip_longest

from aicd.output.text import counted
from aicd.scan.course.assignments import ScannedAssignment
from aicd.scan.course.habits import SubmissionCode, broken_habits
from aicd.scan.course.results import Course, Student
from aicd.scan.explain.lines import distinctive_lines, long_lines
from aicd.scan.values.findings import quotation

_MAX_HABITS, _MAX_LINES = 3, 2
_CLASSMATES_SAMPLED = 8


class Reasons:
    """Computes a student's reasons on demand, since only a few students' are ever read."""

    def __init__(self, course: Course) -> None:
        self._course = course
        self._assignments = {it.name: it for it in course.assignments}
        self._holders: dict[str, Counter[str]] = {}

    def strongest(self, student: Student, most: int) -> list[tuple[str, str]]:
        """Return up to `most` (assignment, sentence) pairs, taking from each assignment in turn."""
        each = [[(name, text) for text in self.about(student, name)] for name in student.concerns[:most]]
        unique: dict[str, tuple[str, str]] = {}
        for name, text in filter(None, chain.from_iterable(zip_longest(*each))):
            # A habit's sentence begins the same way in each assignment that breaks it.
            unique.setdefault(text.partition("). Here the code")[0], (name, text))
        return list(unique.values())[:most]

    def about(self, student: Student, name: str) -> list[str]:
        """Return sentences about one assignment: findings, broken habits, and lines shared with the AI answers."""
        hand_in, assignment = student.hand_ins[name], self._assignments[name]
        if name in student.in_groups:
            return list(hand_in.found)
        lines = self._shared_lines(hand_in.code, assignment)
        return [*hand_in.found, *self.habits(student, name)[:_MAX_HABITS], *lines[:_MAX_LINES]]

    def habits(self, student: Student, name: str) -> list[str]:
        """Return a sentence for each of the student's habits that their work on this assignment breaks."""
        classmates = [it for it in reversed(self._course.students) if it is not student and it.code_of([name])]
        theirs = (
            (it.hand_ins[name].code, it.code_of(it.hand_ins.keys() - {name})) for it in classmates[:_CLASSMATES_SAMPLED]
        )
        others = student.code_of(student.hand_ins.keys() - {name, *student.concerns})
        return broken_habits(student.hand_ins[name].code, others, self._assignments[name].answers, theirs)

    def _shared_lines(self, work: SubmissionCode, assignment: ScannedAssignment) -> list[str]:
        if not assignment.answers:
            return []
        works = [it.code for it in assignment.hand_ins if it.code]
        if assignment.name not in self._holders:
            self._holders[assignment.name] = _count_holders(works)
        in_class, in_answers, lines = (
            self._holders[assignment.name],
            _count_holders(assignment.answers),
            _lines_of(work),
        )
        rare = distinctive_lines(lines, in_answers.__getitem__, [(lambda it: in_class[it] - 1, len(works) - 1)])
        return [
            f"The line `{quotation(lines[it])}` is also in "
            f"{in_answers[it]:,} of {counted(len(assignment.answers), 'AI answer')}, "
            f"and in {in_class[it] - 1 or 'none'} of {counted(len(works) - 1, 'other submission')}."
            for it in rare
        ]


def _lines_of(work: SubmissionCode) -> dict[str, str]:
    return long_lines((line, line) for file in work for line in file.text.split("\n"))


def _count_holders(works: Sequence[SubmissionCode]) -> Counter[str]:
    return Counter(line for work in works for line in _lines_of(work))
