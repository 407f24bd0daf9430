"""List each assignment's submissions and students, before any code is scored."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import attrs

from aicd.core.errors import InputError
from aicd.core.events import progress
from aicd.scan.course.api import CourseFolder
from aicd.scan.course.assignments import gathered_files
from aicd.scan.course.cache import key_of, listing_of
from aicd.scan.course.layout import AssignmentFolder, Layout
from aicd.scan.course.strays import stray_folders
from aicd.scan.course.students import TrackedStudent, follow_students
from aicd.scan.group.gathering import REPLACED
from aicd.scan.group.roster_files import words_of
from aicd.scan.read.entries import Entry


@attrs.frozen
class Listed:
    """A submission whose files have been listed."""

    name: str
    ids: tuple[str, ...]
    people: tuple[str, ...]
    is_absent: bool
    code_files: tuple[str, ...]
    remark: str
    """A note on why it has no code, or that it replaced earlier work."""

    @property
    def has_code(self) -> bool:
        return bool(self.code_files)


@attrs.frozen
class Listing:
    """The submissions found in one assignment."""

    key: str
    submissions: Sequence[Listed] = ()
    unowned: Sequence[str] = ()
    problem: InputError | None = None


@attrs.frozen
class Census:
    listings: Mapping[str, Listing] = attrs.Factory(dict)
    students: Sequence[TrackedStudent] = ()
    problem: InputError | None = None
    """Why the students can't be followed from one assignment to the next."""
    on_roster: frozenset[str] = frozenset()
    strays: Sequence[str] = ()
    """The folders, such as `slides`, that are not assignments."""

    def owners(self, assignment: str) -> dict[str, list[TrackedStudent]]:
        """Return the students of each submission to an assignment."""
        owners = defaultdict(list)
        for student in self.students:
            if name := student.own.get(assignment) or student.in_groups.get(assignment):
                owners[name].append(student)
        return owners

    def problem_in(self, assignment: str) -> InputError | None:
        listing = self.listings.get(assignment)
        is_here = getattr(self.problem, "assignment", assignment) == assignment
        return (listing and listing.problem) or (self.problem if is_here else None)

    def strangers(self, assignment: str) -> dict[str, list[str]]:
        """Return each submission that is not on the roster, with the absent students whose names are like it."""
        listing, owners = self.listings.get(assignment), self.owners(assignment)
        absent = [it.name for it in (listing.submissions if listing else ()) if it.is_absent and it.name in owners]
        words = {it: set(words_of(it)) for it in absent}
        return {
            name: fitting
            for name, own in owners.items()
            if self.on_roster.isdisjoint(it.name for it in own)
            and (fitting := [it for it in absent if it != name and not words[it].isdisjoint(words_of(name))])
        }

    @property
    def unsettled(self) -> str | None:
        """The first assignment with a problem that the teacher must resolve, if any."""
        return next((name for name in self.listings if self.problem_in(name)), None)


def take_census(course: CourseFolder, earlier: Census) -> Census:
    """List the assignments that have changed since the earlier census, and follow the students through all."""
    assignments, listings = [it for it in course.layout.assignments if it.handed_in], {}
    roster = course.common.roster and course.common.roster.students
    choices = course.layout.choices.students
    with progress("Finding the students", len(assignments)) as advance:
        for it in assignments:
            key = key_of(roster, course.settings(it).group, [listing_of(one) for one in (*it.handed_in, *it.updates)])
            old = earlier.listings.get(it.name)
            listings[it.name] = old if old and old.key == key else _listing(course, it, key)
            advance(1)
    try:
        term = {name: it.submissions for name, it in listings.items()}
        strays = _strays(course.layout, listings, follow_students(term, choices))
        students = follow_students({name: it for name, it in term.items() if name not in strays}, choices)
        return Census(listings, students, on_roster=frozenset(map(str, roster or ())), strays=strays)
    except InputError as error:
        return Census(listings, problem=error)


def _strays(layout: Layout, listings: Mapping[str, Listing], students: Sequence[TrackedStudent]) -> list[str]:
    """Return the folders that a check of the course skips, other than assignments that await their submissions."""
    term = {name: it.submissions for name, it in listings.items() if not all(one.is_absent for one in it.submissions)}
    kept = term.keys() - stray_folders(layout, term, students) | {name for name, it in listings.items() if it.problem}
    return [it.name for it in layout.assignments if it.name not in kept and (it.name in term or not it.is_set_up)]


def _listing(course: CourseFolder, assignment: AssignmentFolder, key: str) -> Listing:
    by_name = defaultdict(list)
    try:
        with gathered_files(assignment, course.settings(assignment)) as (gathered, _):
            for entry in gathered.entries:
                by_name[entry.submission].append(entry)
    except InputError as error:
        return Listing(key, problem=error)
    unowned = [it.inner_path for it in by_name.pop(None, ())]
    return Listing(key, [_listed(str(name), own) for name, own in by_name.items()], unowned)


def _listed(name: str, entries: list[Entry]) -> Listed:
    identity, code = entries[0].identity, tuple(it.inner_path for it in entries if not it.reason)
    remark = "replaces earlier work" if any(it.reason == REPLACED for it in entries) else ""
    return Listed(
        name, identity.ids, identity.people, identity.is_absent, code, remark if code else str(entries[0].reason)
    )
