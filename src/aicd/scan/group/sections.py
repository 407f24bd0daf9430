"""Folders that may be students, but may as well be sections or tasks that each hold students."""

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
    """Return the names of its assignments if it is laid out as a course, whose folders have `submissions`."""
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
    """Refuse folders whose own items look like students. The more the folders look like students, the more it takes."""
    folders, are_few = node.folders, len(node.work_names) <= _MAX_SECTIONS
    by_time = 2 * sum(is_meeting_time(it.stem) for it in folders) > len(folders)
    is_headed = by_time or node.is_by_task
    enough = max(2, min(len(folders), 3)) if are_few else max(len(folders), _MAX_SECTIONS) + 1
    sections = [
        it
        for it, names in _unshared_names(node).items()
        if (is_headed and len(it.possible_students) > 1 and (by_time or not it.looks_like_a_project))
        or _has_strangers(it, names, 2 if it.repeats_a_file() else enough)
    ]
    # One student may well hand in many files, so one crowd counts only under a task's name, or with no classmate.
    crowds = _crowds(node) if are_few else set()
    is_crowded = any(map(is_task_name, crowds)) or (crowds and node.possible_students <= crowds)
    if is_crowded or len(sections) > (0 if by_time else max(1, len(folders) / 2)):
        raise _this_level_or_two_down(node, {str(node.depth + 1): [it.stem for it in node.parts]})


def refuse_a_class_in_a_project(node: Node) -> None:
    """A teacher's tests and scripts make a folder look like a project, with the class in `hw1/` beside them."""
    tasks = [it.stem for it in node.folders if is_task_name(it.stem)]
    if len(tasks) == 1 and tasks[0] in _crowds(node):
        raise _this_level_or_two_down(node, {str(node.depth): [node.stem]})


def _crowds(node: Node) -> set[str]:
    return {it.stem for it, names in _unshared_names(node).items() if _has_strangers(it, names, SURELY_A_CLASS)}


def _unshared_names(node: Node) -> dict[Node, set[str]]:
    """Return the possible students in each folder whom no other folder has. The parts of an exercise repeat."""
    uses = Counter(name.casefold() for it in node.folders for name in it.possible_students)
    return {it: {name for name in it.possible_students if uses[name.casefold()] == 1} for it in node.folders}


def _has_strangers(folder: Node, names: set[str], enough: int) -> bool:
    """Return whether enough names, and most of the folder's, neither repeat its name nor are used by its code."""
    names = {name for name in names if folder.stem.casefold() not in re.split(r"[-_ ]", name.casefold())}
    enough = max(enough, len(folder.work_names) // 2 + 1, SURELY_A_CLASS * folder.signs)
    return len(names) >= enough and len(names - imported_names(folder)) >= enough


def _this_level_or_two_down(node: Node, this_level: dict[str, list[str]]) -> InputError:
    inner = [(part.name, it.stem) for part in node.parts for it in part.parts or [part]]
    uses = Counter(name for _, name in set(inner))
    return ambiguous(this_level | {str(node.depth + 2): [f"{at}/{it}" if uses[it] > 1 else it for at, it in inner]})
