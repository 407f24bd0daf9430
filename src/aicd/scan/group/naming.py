"""Name each submission, match its owners to the roster, and look up the submission that the user asks for."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from unicodedata import normalize

from aicd.core.errors import InputError
from aicd.core.events import note
from aicd.core.platforms import Person
from aicd.scan.group.ambiguity import some_of
from aicd.scan.group.owners import Claim, Owner
from aicd.scan.group.roster import Mention, Roster
from aicd.scan.group.roster_files import WORD
from aicd.scan.group.vocabulary import could_be_a_student, is_person_word, is_task_name
from aicd.scan.read.entries import Entry, Identity

ABSENT = "on the roster, with no submission"

_Member = tuple[Owner, Person]
# A short number stays with its word, as in `lab_1` and `student-01`.
_WORD_AND_NUMBER = re.compile(r"[^-_ ]+(?:[-_ ]\d\d?(?![^-_ ]))?")
_NAME_DELIMITER = re.compile(r" - |[()\[\]]")


def identify(claims: list[Claim], roster: Roster | None) -> tuple[dict[Owner, tuple[str, Identity]], list[Entry]]:
    """Return each owner's submission and identity, and an entry for each student on the roster who has none."""
    owners = list(dict.fromkeys(it.owner for it in claims if it.owner))
    people = {owner: (Person(owner.name),) if owner.people is None else owner.people for owner in owners}
    loose = {it for it in owners if it.people is None} - {it.owner for it in claims if not it.node.is_file}
    members = [(owner, person) for owner in owners for person in people[owner]]
    mentions = _sure_mentions(members, roster, loose) if roster else {}
    students = roster.students if roster else []
    listed = {member: students[mentions[member].row] for member in _undisputed(mentions, loose)}
    own_names = _without_tasks({it.name for owner, it in members if not owner.people or "_" in it.name})

    # The owners that the roster names as one student are one submission.
    joined: dict[Hashable, list[Owner]] = defaultdict(list)
    for owner in owners:
        joined[listed.get((owner, people[owner][0]), owner) if len(people[owner]) == 1 else owner].append(owner)
    names = {key: str(key) if isinstance(key, Person) else same[0].name for key, same in joined.items()}
    uses, taken = Counter(names.values()), Counter[str]()
    identities: dict[Owner, tuple[str, Identity]] = {}
    for key, same in joined.items():
        name = names[key]
        if uses[name] > 1 and not isinstance(key, Person):
            name = f"{same[0].section}/{name}".removeprefix("./").lstrip("/")
        taken[name] += 1
        own = [(it, listed.get((owner, it))) for owner in same for it in people[owner]]
        labels = [str(row) if row else own_names.get(it.name, it.name) or str(it) for it, row in own]
        ids = [number for it, row in own for number in (*(row.ids if row else ()), *it.ids)]
        aliases = (*(it.name for it in same), *(row.name for _, row in own if row), *ids)
        unique = name if taken[name] == 1 else f"{name} ({taken[name]})"
        identity = Identity(tuple(dict.fromkeys(ids)), tuple(dict.fromkeys(labels)), aliases=aliases)
        identities |= dict.fromkeys(same, (unique, identity))

    known = {owner for owner, _ in listed}
    if unknown := [identities[it][0] for it in owners if roster and it not in known]:
        note(
            f"Submissions that could not be matched to a student on the roster: {len(unknown):,} ({some_of(unknown)})."
        )
    present, reason = {it.row for it in mentions.values()}, ABSENT + " under their name or id" * bool(unknown)
    absent = {str(it).lstrip("/"): it for row, it in enumerate(students) if row not in present}
    return identities, [_absent(name, it, reason) for name, it in absent.items() if name not in uses]


def _absent(name: str, student: Person, reason: str) -> Entry:
    identity = Identity(student.ids, (name,), is_absent=True, aliases=(student.name, *student.ids))
    return Entry(f"{name}/", name, reason=reason, submission=name, own_path=f"{name}/", identity=identity)


def _sure_mentions(members: list[_Member], roster: Roster, loose: set[Owner]) -> dict[_Member, Mention]:
    """Return the roster's student for each name, unless the words around it could make it another person's name.

    Such words are harmless if punctuation separates them, if they name a task, or if classmates' names have words in
    the same place.
    """
    found = {member: it for member in members if (it := roster.find(*member[1]))}
    by_length = sorted((it for it in found.values() if it.spelling), key=lambda it: -len(it.before + it.after))
    shortest = {it.row: it for it in by_length}.values()
    shapes = Counter((side, WORD.sub("a", text)) for it in shortest for side, text in enumerate((it.before, it.after)))
    users = Counter(text for text, _ in {(text, it.row) for it in by_length for text in (it.before, it.after)})

    def is_harmless(side: int, text: str, is_loose: bool) -> bool:
        if not (words := WORD.findall(text)):
            return True
        word, gap = (words[0], WORD.split(text)[0]) if side else (words[-1], WORD.split(text)[-1])
        is_usual = 2 * shapes[side, WORD.sub("a", text)] > max(len(shortest), 2)
        names_a_file = is_loose and (users[text] >= min(max(len(shortest), 2), 3) or not could_be_a_student(word))
        return is_usual or names_a_file or is_task_name(word) or bool(_NAME_DELIMITER.search(gap))

    return {
        member: it
        for member, it in found.items()
        if all(is_harmless(side, text, member[0] in loose) for side, text in enumerate((it.before, it.after)))
    }


def _undisputed(mentions: Mapping[_Member, Mention], loose: set[Owner]) -> list[_Member]:
    """Return the members that certainly are the student they name, even if other files name that student too.

    An id is proof. Without one, there must be a single owner, or loose files in one folder that spell the name alike.
    """
    rivals = defaultdict(set)
    for (owner, _), it in mentions.items():
        rivals[it.row].add(it.spelling and ((owner.section, it.spelling) if owner in loose else owner))
    return [member for member, it in mentions.items() if not it.spelling or len(rivals[it.row]) == 1]


def _without_tasks(names: set[str]) -> dict[str, str]:
    """Return each name without the words at its ends that name a task, or that nearly all the names share."""
    words = {name: list(_WORD_AND_NUMBER.finditer(name)) for name in names}
    for end in (0, -1):
        while True:
            uses = Counter(own[end][0] for own in words.values() if own)
            shared = {it for it, count in uses.items() if count > max(1, len(names) * 3 / 4) and not is_person_word(it)}
            tasks = {it for it in uses if is_task_name(it) and not it.isalpha()}
            # Two words with a space between them are a person's name, even if classmates share one.
            longer = [own for name, own in words.items() if len(own) > 1 + (" " in name and own[end][0] not in tasks)]
            if not [own.pop(end) for own in longer if own[end][0] in shared or own[end][0] in tasks]:
                break
    return {name: name[own[0].start() : own[-1].end()] for name, own in words.items() if own}


def one_submission(entries: Iterable[Entry], wanted: str) -> list[Entry]:
    """Return the entries of the submission that `--submission` names."""
    from difflib import get_close_matches

    by_name: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.submission:
            by_name[entry.submission].append(entry)
    names, asked = sorted(by_name), _caseless(wanted)
    aliases = {name: set(map(_caseless, (name, *by_name[name][0].identity.aliases))) for name in names}
    found = (
        [name for name in names if name == wanted]
        or [name for name in names if asked in aliases[name]]
        # A platform's number after the name may be left off, if that leaves one student.
        or [name for name in names if any(it.startswith(f"{asked}_") for it in aliases[name])]
    )
    if len(found) != 1:
        near = found or get_close_matches(wanted, names, cutoff=0.4) or names
        problem = "matches several submissions" if found else "matches no submission"
        raise InputError(f"--submission {wanted!r} {problem}. Give a name as a scan lists it: {some_of(near)}.")
    return by_name[found[0]]


def _caseless(name: str) -> str:
    return normalize("NFC", name).casefold()
