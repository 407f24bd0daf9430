"""Whose each name is, in a folder where each student has their own files or folder."""

import re
import shlex
from collections import Counter
from collections.abc import Mapping

import attrs

from aicd.core.errors import InputError
from aicd.scan.group import manifests, platforms
from aicd.scan.group.ambiguity import ambiguous
from aicd.scan.group.platforms import Names, Reading
from aicd.scan.group.roster import Roster
from aicd.scan.group.vocabulary import stem
from aicd.scan.read.entries import Entry

AUTO, NONE, FILES = "auto", "none", "files"

# For each separator, the patterns that take the student from before it and from after it.
_SIDES = {
    " - ": (r"([^/]+?) - [^/]*$", r" - ([^/]+)\.\w+$"),
    "_": (r"([^/_]+)_[^/]*$", r"_([^/_]+)\.\w+$"),
    "-": (r"([^/-]+)-[^/]*$", r"-([^/-]+)\.\w+$"),
}


@attrs.frozen
class Owner:
    name: str
    platform: str | None = None
    """Set if a platform or the user has told this owner apart from the others. A roster then only names them."""
    members: tuple[str, ...] = ()
    """What the platform says about each student, if that is more than the name."""


def owners_of(names: Names, files: Mapping[str, Entry], group: str, roster: Roster | None) -> dict[str, Owner]:
    """`files` are all that lie beside the names. Only `auto` refuses names that can be read in several ways."""
    alone = {name: Owner(stem(name, is_folder=is_folder)) for name, is_folder in names.items()}
    if group == FILES:
        return alone
    reading = platforms.read_as(group, names) if group in platforms.PLATFORMS else platforms.recognise(names)
    reading = reading or platforms.lone_student(names)
    if reading and not reading.students:
        raise InputError(f"--group {group} fits none of the names. One of them is {next(iter(names))!r}.")
    if roster and group not in platforms.PLATFORMS and _roster_knows_better(roster, names, reading):
        return alone
    if not reading:
        if group == AUTO:
            _refuse_doubtful_platform(names, alone)
            _refuse_grid([name for name, is_folder in names.items() if not is_folder], alone)
        return alone
    owners = _owners_by(reading, files)
    # Exports of two platforms may have been put into one folder.
    rest = {name: is_folder for name, is_folder in names.items() if name not in owners}
    others = owners_of(rest, files, AUTO, roster) if len(rest) > 1 and group == AUTO else alone
    # A stray name doesn't join a student whom it happens to spell.
    taken = {owner.name for owner in owners.values()}
    return owners | {name: Owner(name) if others[name].name in taken else others[name] for name in rest}


def _owners_by(reading: Reading, files: Mapping[str, Entry]) -> dict[str, Owner]:
    students = reading.students
    if reading.platform == "blackboard":
        students = manifests.blackboard_users(students, files)
    listed = manifests.gradescope_submitters(files) if reading.platform == "gradescope" else {}
    named = {student: Owner(name, reading.platform, tuple(members)) for student, (name, members) in listed.items()}
    return {name: named.get(student) or Owner(student, reading.platform) for name, student in students.items()}


def _roster_knows_better(roster: Roster, names: Names, reading: Reading | None) -> bool:
    if reading and (not reading.is_guessable or any(map(roster.find, set(reading.students.values())))):
        return False
    is_anonymous = bool(reading and any(student.startswith("anon_") for student in reading.students.values()))
    return not is_anonymous and 2 * sum(bool(roster.find(name)) for name in names) >= len(names)


def _refuse_doubtful_platform(names: Names, alone: Mapping[str, Owner]) -> None:
    for reading in platforms.readings(names)[:1]:
        merged = [reading.students.get(name, owner.name) for name, owner in alone.items()]
        if len(set(merged)) < len(set(alone.values())):
            raise ambiguous({FILES: [owner.name for owner in alone.values()], reading.platform: merged})


def _refuse_grid(files: list[str], alone: Mapping[str, Owner]) -> None:
    """Refuse names such as `A_x`, `A_y`, `B_x` and `B_y`, where either part may be the student."""
    distinct = list({alone[name]: name for name in files}.values())
    for separator, patterns in _SIDES.items():
        sides = [{name: it[1] for name in distinct if (it := re.search(pattern, name[-300:]))} for pattern in patterns]
        repeats = [_mostly_repeat(side, len(distinct)) for side in sides]
        # Google Drive puts a student's name on either side of a dash, and people's own names hold none.
        if all(len(set(side.values())) > 1 for side in sides) and (any if separator == " - " else all)(repeats):
            by_side = {shlex.quote(pattern): side.values() for pattern, side in zip(patterns, sides, strict=True)}
            raise ambiguous({FILES: [owner.name for owner in alone.values()], **by_side})


def _mostly_repeat(parts: Mapping[str, str], total: int) -> bool:
    uses = Counter(parts.values())
    return 3 * sum(count for count in uses.values() if count > 1) > 2 * total
