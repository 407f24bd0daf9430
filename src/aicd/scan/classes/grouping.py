"""Which submission each file belongs to."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from aicd.core.errors import InputError
from aicd.scan.classes import layouts
from aicd.scan.classes.layouts import Tree
from aicd.scan.reading.entries import Entry
from aicd.scan.reading.roots import Root

AUTO, NONE = "auto", "none"

# With no other hint, a file such as `setup.py` outweighs this many folders that could be students'.
_FOLDERS_PER_SIGN = 10

_Place = tuple[str, ...]


def _tree(root: Root) -> Tree:
    return layouts.tree_of(entry.inner_path for entry in root.entries)


def look_handed_in(roots: list[Root]) -> bool:
    """Whether paths, with no other hint, hold submissions and not the user's own project."""
    files: Tree = {root.name: None for root in roots if root.is_file}
    return (len(files) > 1 and layouts.is_export(files)) or any(map(_looks_handed_in, roots))


def _looks_handed_in(root: Root) -> bool:
    if not root.folder:
        return root.is_archive
    name, tree, folder = root.name, _tree(root), root.folder
    while not (layouts.is_collection(name) or layouts.project_signs(tree)) and (wrapper := layouts.only_folder(tree)):
        name, tree, folder = wrapper, tree[wrapper] or {}, folder / wrapper
    if layouts.is_project(tree) or (folder / ".git").exists():
        return False
    if layouts.is_collection(name) or layouts.is_export(tree):
        return True
    if not layouts.has_parallel_folders(tree) or layouts.is_part_of_project(name, tree):
        return False
    clones = sum(os.path.lexists(folder / name / ".git") for name in tree)
    loose: Tree = {name: None for name, below in tree.items() if below is None}
    return 2 * clones > len(tree) or (
        not root.work_tree and len(tree) > _FOLDERS_PER_SIGN * layouts.project_signs(loose)
    )


def assign_submissions(roots: list[Root], group: str) -> None:
    """Set each entry's submission, and cut its inner path down to what lies within the submission."""
    if group != AUTO and not group.isdecimal():
        _assign_by_pattern([entry for root in roots for entry in root.entries], group)
        return
    levels: dict[str, list[tuple[Entry, str, bool]]] = defaultdict(list)
    for root in roots:
        places = set(_places(root, alone=len(roots) == 1) if group == AUTO else ())
        for entry in root.entries:
            inner = [] if root.is_file else entry.inner_path.rstrip("/").split("/") if entry.inner_path else []
            depths = (depth for depth in range(len(inner) + 1) if tuple(inner[:depth]) in places)
            depth = next(depths, None) if group == AUTO else min(int(group), len(inner))
            if depth is not None:
                name = inner[depth - 1] if depth else root.name
                above = "/".join(entry.path.rstrip("/").split("/")[: depth - len(inner) - 1])
                levels[above].append((entry, name, depth < len(inner) or entry.path.endswith("/")))
                entry.inner_path = "/".join(inner[depth:]) or name
    students = {
        above: layouts.students_of({name: is_folder for _, name, is_folder in found}) for above, found in levels.items()
    }
    namesakes = Counter(student for level in students.values() for student in set(level.values()))
    for above, found in levels.items():
        for entry, name, _ in found:
            student = students[above][name]
            # The same name in two sections is two students.
            entry.submission = f"{above}/{student}" if above and namesakes[student] > 1 else student


def _places(root: Root, *, alone: bool) -> Iterator[_Place]:
    """Where each submission lies, as the names that lead to it from the root."""
    tree = _tree(root)
    if root.is_file or not (alone or _holds_a_class(tree)):
        return iter([()])
    return _places_within(tree, ())


def _holds_a_class(tree: Tree) -> bool:
    """Among several paths, each is one submission unless it plainly holds many."""
    while wrapper := layouts.only_folder(tree):
        tree = tree[wrapper] or {}
    return layouts.holds_many(tree)


def _places_within(tree: Tree, place: _Place) -> Iterator[_Place]:
    if layouts.is_project(tree) or layouts.is_one_file(tree) or not tree:
        yield place
        return
    wrapper = layouts.only_folder(tree)
    for name, below in tree.items():
        if below and (name == wrapper or (layouts.is_collection(name) and layouts.holds_many(below))):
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
