"""The scanned files as a tree, in which an archive is like a folder."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, reduce
from pathlib import PurePosixPath

import attrs

from aicd.code.decoding import decode_source
from aicd.core.platforms import NAME_LENGTH
from aicd.scan.group import vocabulary
from aicd.scan.group.exports import Export, exports_of
from aicd.scan.read.clones import Clone
from aicd.scan.read.entries import Entry, archive_suffix, is_archive, is_code, source_name
from aicd.scan.read.roots import Root

# A class may have a stray `Makefile`, or a student called `test`, but far more students than that.
STUDENTS_PER_SIGN = 3

_PACKAGE_FILE = re.compile(r"(?:__init__|index|mod|lib|build\.gradle)\.")


@attrs.define(eq=False, slots=False)
class Node:
    """A file, folder or archive. Platforms know it as `aicd.ExportItem`."""

    name: str
    path: str
    """The path that reports show."""
    depth: int = 0
    is_file: bool = True
    clone: Clone = attrs.field(default=(), repr=False)
    """Its history, if it is the top of a git repository."""
    items: dict[str, Node] = attrs.field(factory=dict, repr=False)
    entries: list[Entry] = attrs.field(factory=list, repr=False)
    """The entries with exactly this path. An archive can contain one name twice."""

    @property
    def is_folder(self) -> bool:
        return not (self.is_file or archive_suffix(self.name))

    @cached_property
    def stem(self) -> str:
        if suffix := archive_suffix(self.name):
            return self.name[: -len(suffix)] or self.name
        bare = source_name(self.name)
        whole = self.name[: len(bare)] if "." in bare and self.name.lower() != bare else self.name
        return PurePosixPath(whole).stem if self.is_file else self.name

    def matching(self, pattern: str) -> Iterator[tuple[Node, re.Match[str]]]:
        match = re.compile(pattern, re.IGNORECASE).match
        return ((item, found) for name, item in self.items.items() if (found := match(name[:NAME_LENGTH])))

    def text(self) -> str:
        return "".join(decode_source(entry.peek()) or "" for entry in self.entries[:1])

    def at(self, path: str) -> Node:
        return reduce(lambda node, name: node.items[name], path.split("/"), self)

    def walk(self) -> Iterator[Node]:
        """Yield this node and all below it."""
        yield self
        for item in self.items.values():
            yield from item.walk()

    @cached_property
    def holds_code(self) -> bool:
        """Whether it is source code or an archive, or a folder with some in it."""
        if is_archive(self.name) or (self.is_file and is_code(self.name)):
            return True
        return any(item.holds_code for item in self.items.values())

    @cached_property
    def is_project_sign(self) -> bool:
        if self.is_file:
            return vocabulary.is_build_file(self.name) or vocabulary.is_project_file(self.name)
        return vocabulary.is_project_folder(self.name)

    @cached_property
    def signs(self) -> int:
        """The number of items that suggest a project, such as `src/` and `setup.py`."""
        return sum(item.is_project_sign for item in self.items.values())

    @cached_property
    def parts(self) -> list[Node]:
        """The items that could be a student's work: everything but tools' folders and loose files without code."""
        return [
            it
            for name, it in self.items.items()
            if (it.holds_code or not (it.is_file or name.startswith("."))) and not vocabulary.is_tool_folder(name)
        ]

    @cached_property
    def folders(self) -> list[Node]:
        """The folders and archives that could each be a student's."""
        return [it for it in self.parts if not (it.is_file or it.is_project_sign)]

    @cached_property
    def work_names(self) -> set[str]:
        """The stems of the items that hold code and are no sign of a project."""
        return {it.stem for it in self.parts if it.holds_code and not (it.is_project_sign or "__init__.py" in it.items)}

    @cached_property
    def possible_students(self) -> set[str]:
        return set(filter(vocabulary.could_be_a_student, self.work_names))

    @cached_property
    def exports(self) -> list[Export]:
        """The platforms' exports that fit most of its names, best first."""
        return exports_of(self, {it.name for it in self.parts}) if self.items else []

    @property
    def export(self) -> Export | None:
        return next((it for it in self.exports if it.is_sure), None)

    @property
    def is_export(self) -> bool:
        """Whether most of its names are archives, or those that a course platform gives."""
        named = self.export.names if self.export else set()
        marked = len(named | {name for name in self.items if archive_suffix(name)})
        is_distinctive = self.export is not None and self.export.platform.is_distinctive
        return is_distinctive or (2 * marked > len(self.parts) and marked > self.signs)

    @property
    def is_by_task(self) -> bool:
        return 2 * sum(vocabulary.is_task_name(it.stem) for it in self.folders) > len(self.folders)

    def repeats_a_file(self, more_than: int = 1, *, at_any_depth: bool = False) -> bool:
        """Return whether most of its folders hold a source file of the same name, as students' folders do."""
        inside = ({it.name for it in folder.walk()} if at_any_depth else folder.items for folder in self.folders)
        uses = Counter(name for names in inside for name in names if is_code(name) and not _PACKAGE_FILE.match(name))
        return max(uses.values(), default=0) > max(more_than, len(self.folders) // 2)

    @property
    def is_built(self) -> bool:
        """Whether it has a file such as `pom.xml`, and folders that don't repeat each other."""
        return any(map(vocabulary.is_build_file, self.items)) and not self.repeats_a_file(at_any_depth=True)

    def is_outweighed_by(self, signs: int) -> bool:
        """Return whether `signs` signs of a project, such as `setup.py`, outweigh its signs of being a class."""
        if not signs or self.is_export or self.repeats_a_file(signs):
            return False
        return len(self.folders) <= STUDENTS_PER_SIGN * signs or self.is_built

    @cached_property
    def looks_like_a_project(self) -> bool:
        return self.is_outweighed_by(self.signs)

    @property
    def holds_many(self) -> bool:
        """Whether it is an export, or several folders with little code beside them."""
        folders = sum(not it.is_file for it in self.parts)
        loose = sum(it.is_file and not it.is_project_sign for it in self.parts)
        return (self.is_export or folders >= max(2, STUDENTS_PER_SIGN * loose)) and not self.looks_like_a_project

    @cached_property
    def wrapped(self) -> Node | None:
        """The single folder or archive that this node only wraps, or None.

        A student's or a project's own is not one.
        """
        if len(self.parts) != 1 or (inside := self.parts[0]).is_file:
            return None
        if inside.is_project_sign:
            return inside if inside.export and len(self.items) == 1 and len(inside.export.submissions) > 1 else None
        return None if self.export and not inside.export else inside

    @cached_property
    def layers(self) -> list[Node]:
        """This node, followed by each one that it wraps."""
        return [self, *self.wrapped.layers] if self.wrapped else [self]

    @property
    def unwrapped(self) -> Node:
        return self.layers[-1]

    @cached_property
    def history(self) -> Clone:
        """The git history of this folder or archive, or of one that it wraps or contains."""
        return next((it.clone for it in (*self.layers, *self.unwrapped.parts) if it.clone), ())


def tree_of(root: Root) -> Node:
    top = Node(root.name, root.shown, is_file=root.is_file)
    for entry in root.entries:
        node = top
        for name in () if root.is_file or not entry.inner_path else entry.inner_path.split("/"):
            node.is_file = False
            if name:
                path = f"{node.path}/{name}".removeprefix("./")
                node = node.items.get(name) or node.items.setdefault(name, Node(name, path, node.depth + 1))
        node.entries.append(entry)
    for path, clone in root.clones.items():
        # The repository's folder is missing from the tree if another root already has all its files.
        with suppress(KeyError):
            (top.at(path) if path else top).clone = clone
    return top
