"""Follow each student from one assignment to the next, by their ids and names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

import attrs

from aicd.core.errors import InputError
from aicd.scan.course.layout import CHOICES_FILE
from aicd.scan.group.roster import id_key
from aicd.scan.group.roster_files import folded, words_of
from aicd.scan.group.vocabulary import without_lateness

_BETWEEN_MEMBERS = re.compile(r"\s*[&+;,]\s*|[-_ ](?:and|und|et|y)[-_ ]|_")


class Named(Protocol):
    """The fields of a submission that tell whether it is a student's, and whose."""

    @property
    def name(self) -> str: ...
    @property
    def ids(self) -> tuple[str, ...]: ...
    @property
    def people(self) -> tuple[str, ...]: ...
    @property
    def is_absent(self) -> bool: ...
    @property
    def has_code(self) -> bool: ...


@attrs.define(eq=False)
class TrackedStudent:
    name: str
    ids: dict[str, None] = attrs.Factory(dict)
    spellings: set[str] = attrs.Factory(set)
    own: dict[str, str] = attrs.Factory(dict)
    """The name of their submission to each assignment."""
    in_groups: dict[str, str] = attrs.Factory(dict)


class AmbiguousStudentError(InputError):
    """A submission could belong to more than one student, or to a student who already has one."""

    def __init__(self, assignment: str, submission: str, candidates: Sequence[str]) -> None:
        self.assignment, self.submission, self.candidates = assignment, submission, tuple(candidates)
        super().__init__(
            f"It is not clear who handed in {submission!r} for {assignment}. It could be the work of "
            f"{' or '.join(map(repr, candidates))}, or of someone else. Add a roster.csv with the students' ids, or "
            f'name its student in {CHOICES_FILE}:\n  [students]\n  "{assignment}/{submission}" = "{candidates[0]}"'
        )


def follow_students(term: Mapping[str, Sequence[Named]], chosen: Mapping[str, Sequence[str]]) -> list[TrackedStudent]:
    """Return the students, each with their submissions. `chosen` gives the students of `ASSIGNMENT/SUBMISSION`."""
    everyone = _Everyone(term)
    submissions = [(assignment, it) for assignment, own in term.items() for it in own]
    settled = [(assignment, it) for assignment, it in submissions if f"{assignment}/{it.name}" in chosen]
    rest = [(assignment, it) for assignment, it in submissions if f"{assignment}/{it.name}" not in chosen]
    alone = [(assignment, it) for assignment, it in rest if len(it.people) <= 1 and not it.is_absent]
    # Submissions with ids come first, so that all students who share a name are known before one without is placed.
    for assignment, it in sorted(alone, key=lambda pair: not pair[1].ids):
        everyone.add(
            assignment, it, [one for one in term[assignment] if one.people == it.people] if it.people else [it]
        )
    for assignment, it in (pair for pair in rest if pair[1].is_absent):
        everyone.add_absence(assignment, it)
    everyone.refuse_namesakes_of_the_absent()
    everyone.name_namesakes()
    groups = [(assignment, it.name, it.people) for assignment, it in rest if len(it.people) > 1]
    groups += everyone.split_groups()
    groups += [(assignment, it.name, tuple(chosen[f"{assignment}/{it.name}"])) for assignment, it in settled]
    for assignment, submission, names in groups:
        for name in names:
            student = everyone.called(name, assignment, submission)
            (student.in_groups if len(names) > 1 else student.own)[assignment] = submission
    return sorted(everyone.students, key=lambda it: folded(it.name))


class _Everyone:
    def __init__(self, term: Mapping[str, Sequence[Named]]) -> None:
        self.students: dict[TrackedStudent, None] = {}
        self._absences: set[tuple[str, str]] = set()
        self._ids_in = {
            assignment: {id_key(number) for it in own if not it.is_absent for number in it.ids}
            for assignment, own in term.items()
        }
        self._by_id: dict[str, TrackedStudent] = {}
        self._by_name_alone: dict[str, list[TrackedStudent]] = defaultdict(list)
        self._by_spelling: dict[str, list[TrackedStudent]] = defaultdict(list)

    def add(self, assignment: str, submission: Named, namesakes: Sequence[Named]) -> None:
        """Assign a submission to a student. `namesakes` are the assignment's submissions with that name, itself too."""
        name = without_lateness(submission.people[0]) if submission.people else f"{submission.name} in {assignment}"
        ids = {id_key(it): it for it in submission.ids}
        found = list(dict.fromkeys(self._by_id[it] for it in ids if it in self._by_id))
        if not found:
            found = [it for it in self._spelt([name, *ids]) if assignment not in it.own]
            if len(found) > 1 or len(namesakes) > 1:
                # Students of the same name in two sections are told apart by their sections, which don't change.
                found = [it for it in found if submission.name in it.own.values()] or found
            if (
                found
                and (len(namesakes) > 1 or self._has_other_ids(found[0], assignment, ids))
                and submission.name not in found[0].own.values()
            ):
                found = [] if ids and len(namesakes) > 1 else found * 2
        if len(found) > 1 or (found and assignment in found[0].own):
            self.name_namesakes()
            raise AmbiguousStudentError(assignment, submission.name, list(dict.fromkeys(it.name for it in found)))
        self._give(found[0] if found else self._new(name), assignment, submission, name)

    def add_absence(self, assignment: str, absent: Named) -> None:
        """Record that the roster matched no submission to a student, unless an id or the teacher's choice did."""
        self._absences.add((assignment, absent.name))
        found = [self._by_id[key] for key in map(id_key, absent.ids) if key in self._by_id]
        found = found or self._spelt([absent.name]) or [self._new(absent.name)]
        if len(set(found)) == 1 and assignment not in found[0].own:
            self._give(found[0], assignment, absent, absent.name)

    def refuse_namesakes_of_the_absent(self) -> None:
        """Raise an error if a name without an id fits several students whom the roster lists as absent."""
        for student in (it for it in self.students if not it.ids):
            for assignment, submission in student.own.items():
                absent = [
                    it.name
                    for it in self._named_alone(student.name)
                    if (assignment, it.own.get(assignment)) in self._absences and it is not student
                ]
                if len(absent) > 1 and (assignment, submission) not in self._absences:
                    raise AmbiguousStudentError(assignment, submission, absent)

    def _has_other_ids(self, student: TrackedStudent, assignment: str, ids: Iterable[str]) -> bool:
        """Return whether different ids show different people. They don't if all ids changed, as on a new platform."""
        kept = (it for earlier in student.own for it in self._ids_in[earlier] & self._ids_in[assignment])
        return bool(_kinds(student.ids) & _kinds(ids) & _kinds(kept))

    def _give(self, student: TrackedStudent, assignment: str, submission: Named, name: str) -> None:
        ids = {id_key(it): it for it in submission.ids}
        student.own[assignment] = submission.name
        student.ids |= dict.fromkeys(ids.values())
        self._by_id |= dict.fromkeys(ids, student)
        self._learn(student, [name, *(it for it in ids if not it.isdecimal())])
        # Prefer a name written with spaces to one that a platform ran together.
        student.name = name if " " in name and " " not in student.name else student.name

    def name_namesakes(self) -> None:
        uses = Counter(it.name for it in self.students)
        for student in (it for it in self.students if uses[it.name] > 1):
            student.name = (
                f"{student.name} ({next(iter(student.ids))})" if student.ids else next(iter(student.own.values()))
            )
            self._learn(student, [student.name])

    def split_groups(self) -> list[tuple[str, str, tuple[str, ...]]]:
        """Remove each student whose name is really several known students' names, and return their submissions."""
        groups = []
        for student in list(self.students):
            names = tuple(filter(None, _BETWEEN_MEMBERS.split(student.name)))
            members = [[it for it in self._named(name) if it is not student] for name in names]
            if len(names) > 1 and all(len(it) == 1 and self._is_free(it[0], student.own) for it in members):
                groups += [(assignment, submission, names) for assignment, submission in student.own.items()]
                del self.students[student]
        return groups

    def called(self, name: str, assignment: str, submission: str) -> TrackedStudent:
        """Return the student with this name or id, adding a new one if there is none."""
        found = self._named(name)
        found = [it for it in found if it.name == name] or found or [*filter(None, [self._by_id.get(id_key(name))])]
        if len(found) > 1:
            raise AmbiguousStudentError(assignment, submission, [it.name for it in found])
        if found and (assignment, found[0].own.get(assignment)) in self._absences:
            del found[0].own[assignment]
        if found and assignment in found[0].own:
            raise InputError(
                f"{found[0].name} has two submissions to {assignment}: {found[0].own[assignment]!r} and "
                f"{submission!r}. Put them in one folder, or remove the one that doesn't count."
            )
        return found[0] if found else self._new(name)

    def _is_free(self, student: TrackedStudent, assignments: Iterable[str]) -> bool:
        return all(it not in student.own or (it, student.own[it]) in self._absences for it in assignments)

    def _named(self, name: str) -> list[TrackedStudent]:
        return self._spelt([name]) or self._named_alone(name)

    def _named_alone(self, name: str) -> list[TrackedStudent]:
        """Return the students whose `NAME (ID)` has this name, since a group's name or a teacher may omit the id."""
        alone = (it for spelling in sorted(_spellings([name])) for it in self._by_name_alone.get(spelling, ()))
        return [it for it in dict.fromkeys(alone) if it in self.students]

    def _new(self, name: str) -> TrackedStudent:
        self.students[student := TrackedStudent(name)] = None
        for spelling in _spellings([name.rpartition(" (")[0]]) - {""}:
            self._by_name_alone[spelling].append(student)
        self._learn(student, [name])
        return student

    def _learn(self, student: TrackedStudent, names: Iterable[str]) -> None:
        for spelling in _spellings(names) - student.spellings:
            student.spellings.add(spelling)
            self._by_spelling[spelling].append(student)

    def _spelt(self, names: Iterable[str]) -> list[TrackedStudent]:
        found = (it for spelling in sorted(_spellings(names)) for it in self._by_spelling.get(spelling, ()))
        return [it for it in dict.fromkeys(found) if it in self.students]


def _spellings(names: Iterable[str]) -> set[str]:
    """Return each name without case, accents and separators, with the family name first or last."""
    spellings = set()
    for name in names:
        words = words_of(name.partition("@")[0]) or [name]
        turns = 1 if any(it.isdecimal() for it in words) else len(words)
        spellings |= {"".join(words[at:] + words[:at]) for at in range(turns)}
    return spellings


def _kinds(ids: Iterable[str]) -> set[str]:
    return {"number" if it.isdecimal() else "address" if "@" in it else it.rpartition(":")[0] for it in ids}
