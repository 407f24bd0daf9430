"""Detect folders that could be either students, or sections or tasks that contain students."""

import re
from collections import Counter

from aicd.core.errors import InputError
from aicd.scan.group.ambiguity import ambiguous
from aicd.scan.group.projects import SURELY_A_CLASS, imported_names
from aicd.scan.group.tree import Node
from aicd.scan.group.vocabulary import is_collection, is_for_late_work, is_meeting_time, is_task_name
from aicd.scan.read.roots import Root

_MAX_SECTIONS = 6


def assignments_in(root: Root) -> list[str]:
    """Return the names of the assignments if the root is a course, whose folders each contain `submissions`."""
    paths = [it.inner_path.split("/") for it in root.entries if "/" in it.inner_path]
    names = {it[0] for it in paths if it[1].partition(".")[0] == "submissions"}
    is_course = len(names) > max(1, len({it[0] for it in paths}) / 4) and not all(map(is_collection, names))
    return sorted(names) if is_course else []


def holds_late_work(folder: Node, parent: Node) -> bool:
    """Return whether a teacher has put late work into this folder, in the same form as the work beside it."""
    if not is_for_late_work(folder.name) or folder.looks_like_a_project:
        return False
    if 2 * len(parent.folders) < len(parent.parts):
        return bool(folder.possible_students)
    beside = {name for it in parent.folders if it is not folder for name in it.items}
    alike = [it for it in folder.folders if it.name in parent.items or not beside.isdisjoint(it.items)]
    is_again = not folder.possible_students.isdisjoint(parent.work_names)
    return beside.isdisjoint(folder.items) and (is_again or len(alike) > 1 or any(it.is_folder for it in alike))


def refuse_sections(node: Node) -> None:
    """Raise an error if the subfolders could be sections full of students, and not students themselves.

    The more the subfolders look like students, the more evidence that takes.
    """
    folders, are_few = node.folders, len(node.work_names) <= _MAX_SECTIONS
    by_time = 2 * sum(is_meeting_time(it.stem) for it in folders) > len(folders)
    is_headed = by_time or node.is_by_task
    enough = max(2, min(len(folders), 3)) if are_few else max(len(folders), _MAX_SECTIONS) + 1
    sections = [
        it
        for it, names in _unshared_names(node).items()
        if (is_headed and len(it.possible_students) > 1 and (by_time or not it.looks_like_a_project))
        or _has_unrelated_names(it, names, 2 if it.repeats_a_file() else enough)
    ]
    # One student may hand in many files, so a single crowded folder counts only if it is named like a task or is the
    # only possible student.
    crowds = _crowded_folders(node) if are_few else set()
    is_crowded = any(map(is_task_name, crowds)) or (crowds and node.possible_students <= crowds)
    if is_crowded or len(sections) > (0 if by_time else max(1, len(folders) / 2)):
        raise _ambiguous_depth_error(node, {str(node.depth + 1): [it.stem for it in node.parts]})


def refuse_a_class_in_a_project(node: Node) -> None:
    """Raise an error if an apparent project has a class in one folder, such as `hw1/` beside a teacher's tests."""
    tasks = [it.stem for it in node.folders if is_task_name(it.stem)]
    if len(tasks) == 1 and tasks[0] in _crowded_folders(node):
        raise _ambiguous_depth_error(node, {str(node.depth): [node.stem]})


def _crowded_folders(node: Node) -> set[str]:
    return {it.stem for it, names in _unshared_names(node).items() if _has_unrelated_names(it, names, SURELY_A_CLASS)}


def _unshared_names(node: Node) -> dict[Node, set[str]]:
    """Return for each subfolder the possible student names that no other has. An exercise's file names repeat."""
    uses = Counter(name.casefold() for it in node.folders for name in it.possible_students)
    return {it: {name for name in it.possible_students if uses[name.casefold()] == 1} for it in node.folders}


def _has_unrelated_names(folder: Node, names: set[str], enough: int) -> bool:
    """Return whether enough names, and most of the folder's, neither repeat its name nor are used by its code."""
    names = {name for name in names if folder.stem.casefold() not in re.split(r"[-_ ]", name.casefold())}
    enough = max(enough, len(folder.work_names) // 2 + 1, SURELY_A_CLASS * folder.signs)
    return len(names) >= enough and len(names - imported_names(folder)) >= enough


def _ambiguous_depth_error(node: Node, this_level: dict[str, list[str]]) -> InputError:
    inner = [(part.name, it.stem) for part in node.parts for it in part.parts or [part]]
    uses = Counter(name for _, name in set(inner))
    return ambiguous(this_level | {str(node.depth + 2): [f"{at}/{it}" if uses[it] > 1 else it for at, it in inner]})
