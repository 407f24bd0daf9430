"""Merge later uploads into an assignment. Each replaces what the same student handed in before."""

from collections import defaultdict

import attrs

from aicd.scan.group.gathering import REPLACED, Gathered
from aicd.scan.read.entries import Entry, Identity


def merge_update(earlier: Gathered, later: Gathered) -> Gathered:
    """Return both as one class. Students keep their earlier names, so that choices about them still apply."""
    known = {it.submission: it.identity for it in earlier.entries if it.submission}
    by_key = defaultdict(set)
    for name, identity in known.items():
        for key in _keys(identity):
            by_key[key].add(name)

    def earlier_name(entry: Entry) -> str | None:
        found = {name for key in _keys(entry.identity) for name in by_key[key]}
        if entry.submission in known or len(found) != 1:
            return entry.submission
        (name,) = found
        # A group's submission and an individual's never replace each other.
        return name if len(known[name].people) == len(entry.identity.people) else entry.submission

    def renamed(entry: Entry) -> Entry:
        if (name := earlier_name(entry)) not in known:
            return entry
        identity = known[str(name)]
        return attrs.evolve(entry, submission=name, identity=identity._replace(is_absent=False))

    new = [renamed(it) if it.submission else it for it in later.entries if not it.identity.is_absent]
    # An upload that can't be read replaces nothing.
    readable = {it.submission for it in new if it.submission and not it.reason}
    present = {name for it in new for name in (it.submission, *it.identity.people)}
    old = [
        it.skipped(REPLACED) if it.submission in readable else it
        for it in earlier.entries
        if not (it.identity.is_absent and it.submission in present)
    ]
    return Gathered(old + new, {name: it for name, it in earlier.clones.items() if name not in readable} | later.clones)


def _keys(identity: Identity) -> list[object]:
    return [*identity.ids] or ([identity.people] if identity.people else [])
