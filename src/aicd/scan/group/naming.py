"""What each submission is called, and which one the user means."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple
from unicodedata import normalize

from aicd.core.errors import InputError
from aicd.core.events import note
from aicd.scan.group.ambiguity import some_of
from aicd.scan.group.owners import Owner
from aicd.scan.group.roster import Roster
from aicd.scan.group.roster_files import Student
from aicd.scan.read.entries import Entry

# Their numbers count participants or folders, and may equal another student's id by chance.
_OWN_NUMBERING = ("moodle", "brightspace")
ABSENT = "on the roster, with no submission"


class Claim(NamedTuple):
    entry: Entry
    owner: Owner
    section: str = ""
    """The folder in which the owner was found. The same name in two sections is two students."""


def name_submissions(claims: list[Claim], roster: Roster | None) -> list[Entry]:
    """Set each entry's submission. Returns an entry for each student on the roster who has none."""
    owners = dict.fromkeys((claim.section, claim.owner) for claim in claims)
    sections = Counter(name for _, name in {(section, owner.name) for section, owner in owners})
    found = {owner: _students_of(owner, roster) for _, owner in owners} if roster else {}
    renamed = _roster_names(found)
    for entry, owner, section in claims:
        plain = f"{section}/{owner.name}" if section and sections[owner.name] > 1 else owner.name
        entry.submission = renamed.get(owner, plain)
        entry.aliases = (
            owner.name,
            *(it for student in found.get(owner, ()) for it in (student.name, *student.ids) if it),
        )
    return _absent(roster, found) if roster else []


def _students_of(owner: Owner, roster: Roster) -> list[Student]:
    trust_numbers = owner.platform not in _OWN_NUMBERING
    students = [roster.find(text, trust_numbers=trust_numbers) for text in owner.members or [owner.name]]
    if not any(students) and owner.platform == "canvas" and not owner.name.startswith("anon_"):
        students = [roster.with_id(owner.name.rpartition("_")[2])]
    return list(filter(None, students))


def _roster_names(found: dict[Owner, list[Student]]) -> dict[Owner, str]:
    """A roster joins loose files, but never two owners whom a platform has told apart."""
    told_apart = Counter(students[0] for owner, students in found.items() if students and owner.platform)
    return {
        owner: str(students[0])
        for owner, students in found.items()
        if len(students) == 1 >= len(owner.members) and told_apart[students[0]] <= 1
    }


def _absent(roster: Roster, found: dict[Owner, list[Student]]) -> list[Entry]:
    present = {student for students in found.values() for student in students}
    reason = ABSENT
    if unknown := [owner.name for owner, students in found.items() if not students]:
        note(f"Submissions that fit no one student on the roster: {len(unknown):,} ({some_of(unknown)}).")
        reason = f"{ABSENT} under their name or id"
    return [
        Entry(f"{name}/", name, reason=reason, submission=name, own_path=f"{name}/", aliases=(it.name, *it.ids))
        for it in roster.students
        if it not in present and (name := str(it).lstrip("/"))
    ]


def one_submission(entries: Iterable[Entry], wanted: str) -> list[Entry]:
    from difflib import get_close_matches

    by_name: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.submission:
            by_name[entry.submission].append(entry)
    names, asked = sorted(by_name), _caseless(wanted)
    aliases = {name: {_caseless(it) for entry in by_name[name] for it in (name, *entry.aliases)} for name in names}
    found = (
        [name for name in names if name == wanted]
        or [name for name in names if asked in aliases[name]]
        # A platform's number after the name may be left off, if that leaves one student.
        or [name for name in names if any(it.startswith(f"{asked}_") for it in aliases[name])]
    )
    if len(found) != 1:
        near = found or get_close_matches(wanted, names, cutoff=0.4) or names
        problem = "fits several submissions" if found else "is none of the submissions"
        raise InputError(f"--submission {wanted!r} {problem}. Give a name as a scan lists it: {some_of(near)}.")
    return by_name[found[0]]


def _caseless(name: str) -> str:
    return normalize("NFC", name).casefold()
