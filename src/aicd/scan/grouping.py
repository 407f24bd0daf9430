"""Which submission each file belongs to."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import attrs

from aicd.errors import InputError
from aicd.scan import layouts
from aicd.scan.entries import Entry
from aicd.scan.layouts import Tree

AUTO, NONE = "auto", "none"

_Place = tuple[str, ...]


@attrs.define
class Root:
    """A path that the user named, and what it holds."""

    name: str
    entries: list[Entry]
    folder: Path | None = None
    is_archive: bool = False

    @property
    def is_file(self) -> bool:
        return not (self.folder or self.is_archive)

    @property
    def tree(self) -> Tree:
        return layouts.tree_of(entry.inner_path for entry in self.entries)

    @property
    def work_tree(self) -> Path | None:
        """The top of the git work tree that the folder lies in."""
        folders = (self.folder, *self.folder.parents) if self.folder else ()
        return next((folder for folder in folders if (folder / ".git").exists()), None)


def looks_handed_in(root: Root) -> bool:
    """Whether a path, with no other hint, holds submissions and not the user's own project."""
    if not root.folder:
        return root.is_archive
    name, tree = root.name, root.tree
    while not layouts.project_signs(tree) and (wrapper := layouts.only_folder(tree)):
        name, tree = wrapper, tree[wrapper] or {}
    if root.work_tree == root.folder or layouts.is_project(tree):
        return False
    if layouts.is_collection(name):
        return True
    return not root.work_tree and (
        layouts.is_export(tree) or (layouts.has_parallel_folders(tree) and not layouts.project_signs(tree))
    )


def assign_submissions(roots: list[Root], group: str) -> None:
    """Set each entry's submission, and cut its inner path down to what lies within the submission."""
    if group != AUTO and not group.isdecimal():
        _assign_by_pattern([entry for root in roots for entry in root.entries], group)
        return
    owned: dict[tuple[_Place, str], list[Entry]] = defaultdict(list)
    for number, root in enumerate(roots):
        places = set(_places(root, alone=len(roots) == 1) if group == AUTO else ())
        for entry in root.entries:
            parts = (root.name,) if root.is_file else (root.name, *entry.inner_path.rstrip("/").split("/"))
            depths = (depth for depth in range(len(parts)) if parts[1 : depth + 1] in places)
            depth = next(depths, None) if group == AUTO else min(int(group), len(parts) - 1)
            if depth is not None:
                is_folder = depth < len(parts) - 1 or entry.inner_path.endswith("/")
                above = () if root.is_file else (str(number), *parts[:depth])
                owned[above, layouts.student_of(parts[depth], is_folder=is_folder)].append(entry)
                entry.inner_path = "/".join(parts[depth + 1 :] or parts[-1:])
    namesakes: dict[str, list[_Place]] = defaultdict(list)
    for above, student in owned:
        namesakes[student].append(above)
    for (above, student), entries in owned.items():
        # The same name in two sections is two students.
        folder = entries[0].path.removesuffix(entries[0].inner_path).rstrip("/").rpartition("/")[0]
        name = student if len(namesakes[student]) == 1 or not above else f"{folder}/{student}".lstrip("/")
        for entry in entries:
            entry.submission = name


def _places(root: Root, *, alone: bool) -> Iterator[_Place]:
    """Where each submission lies, as the names that lead to it from the root."""
    tree = root.tree
    if root.is_file or not (alone or _holds_a_class(root.name, tree)):
        return iter([()])
    return _places_within(tree, ())


def _holds_a_class(name: str, tree: Tree) -> bool:
    """Among several paths, each is one submission unless it plainly holds many."""
    while not layouts.is_collection(name) and (wrapper := layouts.only_folder(tree)):
        name, tree = wrapper, tree[wrapper] or {}
    many = layouts.is_collection(name) or layouts.has_parallel_folders(tree) or layouts.is_export(tree)
    return many and not layouts.is_project(tree)


def _places_within(tree: Tree, place: _Place) -> Iterator[_Place]:
    if layouts.is_project(tree) or not tree:
        yield place
        return
    wrapper = layouts.only_folder(tree)
    for name, below in tree.items():
        if below and (name == wrapper or layouts.is_collection(name)):
            yield from _places_within(below, (*place, name))
        elif not layouts.is_paperwork(name, below):
            yield (*place, name)


def _assign_by_pattern(entries: list[Entry], pattern: str) -> None:
    advice = f"--group takes {AUTO}, {NONE}, a folder depth, or a regular expression with the name in parentheses"
    try:
        compiled = re.compile(pattern)
    except re.error as error:
        raise InputError(f"{advice}: {error}.") from error
    if not compiled.groups:
        raise InputError(f"{advice}, not {pattern!r}.")
    matches = [compiled.search(entry.inner_path) for entry in entries]
    if entries and not any(matches):
        raise InputError(f"--group {pattern!r} matches no path. One of them is {entries[0].inner_path!r}.")
    for entry, match in zip(entries, matches, strict=True):
        # A file that doesn't match stands alone, so that its student isn't lost.
        entry.submission = (match and "_".join(filter(None, match.groups()))) or entry.inner_path
        if match:
            entry.inner_path = entry.inner_path[entry.inner_path.rfind("/", 0, match.end()) + 1 :]
