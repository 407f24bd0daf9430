"""Assign an owner to each item of a folder that has one file or subfolder per student."""

import re
from collections import Counter
from typing import NamedTuple

import attrs

from aicd.core.platforms import NAME_LENGTH, Person, Upload
from aicd.core.plugin_calls import blaming
from aicd.scan.group.ambiguity import FILES, ambiguous
from aicd.scan.group.exports import Export
from aicd.scan.group.tree import Node
from aicd.scan.group.vocabulary import could_be_a_student, is_table_or_page, is_teaching_material, without_lateness

# For each separator, the patterns that take the student from before it and from after it.
_SIDES = {
    " - ": (r"([^/]+?) - [^/]*$", r" - ([^/]+)\.\w+$"),
    "_": (r"([^/_]+)_[^/]*$", r"_([^/_]+)\.\w+$"),
    "-": (r"([^/-]+)-[^/]*$", r"-([^/-]+)\.\w+$"),
}


@attrs.frozen(cache_hash=True)
class Owner:
    """A student or group. Equal owners are one submission."""

    name: str
    section: str = attrs.field(eq=False)
    """The folder in which the owner was found."""
    scope: str | tuple[str, ...]
    """Where the name is unique: within its section, or wherever a platform gives it with these ids."""
    people: tuple[Person, ...] | None = attrs.field(default=None, eq=False)
    """Who they are, if a platform has named the files."""


class Claim(NamedTuple):
    node: Node
    owner: Owner | None
    upload: Upload | None = None
    reason: str | None = None
    """Why its files are skipped."""


def plain_claims(nodes: list[Node], section: str) -> list[Claim]:
    """Return a claim for each item, owned by its name. `NAME_resubmission` beside `NAME` belongs to `NAME`."""
    names = {it.stem for it in nodes}
    students = (first if (first := without_lateness(it.stem)) in names else it.stem for it in nodes)
    return [Claim(node, Owner(name, section, section)) for node, name in zip(nodes, students, strict=True)]


def export_claims(folder: Node, export: Export, section: str) -> list[Claim]:
    claims = []
    with blaming(export.platform, "uploads"):
        for upload in export.uploads:
            scope = tuple(number for it in upload.people for number in it.ids) if upload.is_unique else section
            claims.append(
                Claim(folder.at(upload.path), Owner(upload.submission, section, scope, upload.people), upload)
            )
        return claims + [Claim(folder.at(path), None, reason=reason) for path, reason in export.skipped.items()]


def is_named_like(file: Node, shapes: set[str]) -> bool:
    """Return whether a file without code is named as students' work is, and so may be all that one handed in."""
    is_the_teachers = file.is_project_sign or is_table_or_page(file.name) or re.fullmatch(r"[^\W\d_]+\.txt", file.name)
    if is_the_teachers or is_teaching_material(file.stem):
        return False
    return could_be_a_student(file.stem) and (not shapes or shape_of(file.stem) in shapes)


def shape_of(name: str) -> str:
    """Return the name with `a` for its letters and `9` for its digits."""
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d_]+", "a", name))


def refuse_doubtful_names(folder: Node, nodes: list[Node]) -> None:
    """Raise an error if the names can be grouped in several ways, as `A_x`, `A_y`, `B_x` and `B_y` can."""
    alone = {it.stem: it.name for it in nodes}
    for export in folder.exports[:1]:
        students = {it.path: it.submission for it in export.uploads}
        if len(set(merged := [students.get(it.name, it.stem) for it in nodes])) < len(alone):
            raise ambiguous({FILES: alone, export.option: merged})
    files = [name[-NAME_LENGTH:] for name in alone.values() if not folder.items[name].is_folder]
    for separator, patterns in _SIDES.items():
        sides = [Counter(it[1] for name in files if (it := re.search(pattern, name))) for pattern in patterns]
        repeats = [3 * sum(count for count in side.values() if count > 1) > 2 * len(files) for side in sides]
        # Google Drive puts a student's name on either side of a dash, and people's own names hold none.
        if all(len(side) > 1 for side in sides) and (any if separator == " - " else all)(repeats):
            raise ambiguous({FILES: alone, **dict(zip(patterns, sides, strict=True))})
