"""Which submission each file belongs to."""

import re
from collections import defaultdict

import attrs

from aicd.core.errors import InputError
from aicd.scan.group.naming import Claim
from aicd.scan.group.owners import AUTO, FILES, NONE, Owner, owners_of
from aicd.scan.group.places import PlaceFinder
from aicd.scan.group.platforms import PLATFORMS
from aicd.scan.group.roster import Roster
from aicd.scan.read.entries import Entry, archive_suffix
from aicd.scan.read.roots import Root

_SAKAI_FEEDBACK = re.compile(r"[^/]*\)[/_]Feedback Attachment\(s\)[/_]")
_NBGRADER_COPIES = ("source/", "release/", "autograded/", "feedback/")


@attrs.define
class _Level:
    """A folder in which each student has their own names."""

    names: dict[str, bool] = attrs.field(factory=dict)
    entries: list[tuple[str, Entry]] = attrs.field(factory=list)


def claim_entries(roots: list[Root], group: str, roster: Roster | None) -> list[Claim]:
    """Find each entry's owner, and cut its inner path down to what lies within the submission."""
    if not (group in (AUTO, FILES, *PLATFORMS) or group.isdecimal()):
        return _claim_by_pattern([entry for root in roots for entry in root.entries], group)
    levels: dict[str, _Level] = defaultdict(_Level)
    files: dict[str, dict[str, Entry]] = defaultdict(dict)
    for root in roots:
        finder = PlaceFinder(root, roster, is_class=group != AUTO)
        places = set(() if group.isdecimal() else finder.places(alone=len(roots) == 1))
        courses = tuple(
            "".join(f"{it}/" for it in start) for start in {it[:-2] for it in places if it[-2:-1] == ("submitted",)}
        )
        copies = tuple(course + folder for course in courses for folder in _NBGRADER_COPIES)
        for entry in root.entries:
            folder, _, name = entry.path.rpartition("/")
            files[folder][name] = entry
            inner = [] if root.is_file or not entry.inner_path else entry.inner_path.rstrip("/").split("/")
            depths = (depth for depth in range(len(inner) + 1) if tuple(inner[:depth]) in places)
            depth = min(int(group), len(inner)) if group.isdecimal() else next(depths, None)
            if depth is not None:
                _place(entry, inner[depth - 1] if depth else root.name, inner[depth:], levels)
            elif entry.inner_path.startswith(copies):
                entry.reason = "nbgrader's own copy"
    claims = []
    for above, level in levels.items():
        owners = owners_of(level.names, files[above], group, roster)
        claims += [Claim(entry, owners[name], above) for name, entry in level.entries]
    return claims


def _place(entry: Entry, name: str, within: list[str], levels: dict[str, _Level]) -> None:
    level = levels["/".join(entry.path.rstrip("/").split("/")[: -len(within) - 1])]
    level.names[name] = bool(within or entry.path.endswith("/")) and not archive_suffix(name)
    level.entries.append((name, entry))
    entry.inner_path, entry.own_path = "/".join(within) or name, "/".join([name, *within])
    if _SAKAI_FEEDBACK.match(entry.own_path):
        entry.reason = "the teacher's feedback"


def _claim_by_pattern(entries: list[Entry], pattern: str) -> list[Claim]:
    advice = (
        f"--group takes {AUTO}, {NONE}, {FILES}, a folder depth, a platform ({', '.join(PLATFORMS)}), "
        "or a regular expression with the name in parentheses"
    )
    try:
        compiled = re.compile(pattern)
    except re.error as error:
        raise InputError(f"{advice}: {error}.") from error
    if not compiled.groups:
        raise InputError(f"{advice}, not {pattern!r}.")
    matches = [compiled.search(entry.inner_path) for entry in entries]
    if entries and not any(matches):
        raise InputError(f"--group {pattern!r} matches no path. One of them is {entries[0].inner_path!r}.")
    claims = []
    for entry, match in zip(entries, matches, strict=True):
        # A file that doesn't match stands alone, so that its student isn't lost.
        name = (match and "_".join(filter(None, match.groups()))) or entry.inner_path
        claims.append(Claim(entry, Owner(name, "pattern")))
        if match:
            entry.inner_path = entry.inner_path[entry.inner_path.rfind("/", 0, match.end()) + 1 :]
        entry.own_path = entry.inner_path
    return claims
