"""Tell a course's own files from others in its folder, since any folder can be served."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from aicd.app.census import Census
from aicd.app.uploads import PARTS, WAITING
from aicd.scan.course.decisions import DECISIONS_FILE
from aicd.scan.course.layout import CHOICES_FILE, SUBMISSIONS, UPDATES, AssignmentFolder, Layout
from aicd.scan.read.entries import is_clutter


class Belongings(NamedTuple):
    own: list[Path]
    """The paths that certainly belong to the course. The decisions come last, to survive an interrupted deletion."""
    others: list[Path]


def belongings_of(layout: Layout, census: Census) -> Belongings:
    folder = layout.folder
    named = [layout.roster, folder / CHOICES_FILE, *sorted(folder.glob(f"{DECISIONS_FILE}-*")), folder / DECISIONS_FILE]
    own = [
        *(path for it in layout.assignments for path in _own_parts(it, census)),
        *folder.glob(f"{WAITING}*"),
        *(it for it in named if it and it.exists()),
    ]
    # An assignment's folder is included whole if it holds nothing else.
    whole = {it.path for it in layout.assignments if it.path != folder and it.path in (one.parent for one in own)}
    whole = {it for it in whole if not any(_others_in(it, own))}
    own = list(dict.fromkeys(it.parent if it.parent in whole else it for it in own))
    return Belongings(own, list(_others_in(folder, own)))


def _own_parts(assignment: AssignmentFolder, census: Census) -> list[Path]:
    """Return an assignment's own paths. Any folder can pass for one, so it must have the course's layout to count."""
    listing, exports = census.listings.get(assignment.name), assignment.parts(SUBMISSIONS)
    has_code = listing and (hasattr(listing.problem, "readings") or any(it.code_files for it in listing.submissions))
    if assignment.path.is_dir() and not any(assignment.path.iterdir()):
        return [assignment.path]
    if not ((exports and has_code) or (assignment.task and not assignment.handed_in)):
        return []
    if assignment.path.is_symlink():
        return [assignment.path]
    parts = [it for name in PARTS for it in assignment.parts(name)]
    return [*exports, *parts, *filter(None, [assignment.task]), *assignment.path.glob(UPDATES)]


def _others_in(folder: Path, own: list[Path]) -> Iterator[Path]:
    for path in sorted(set(folder.iterdir()) - set(own)):
        if any(it.parent == path for it in own):
            yield from _others_in(path, own)
        elif not (is_clutter(path.name) and path.is_file()):
            yield path
