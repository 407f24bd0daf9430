"""Folders that may be students, but may as well be sections or tasks that each hold students."""

import re
from collections import Counter

from aicd.core.errors import InputError
from aicd.scan.group.ambiguity import ambiguous
from aicd.scan.group.projects import SURELY_A_CLASS, imported_names
from aicd.scan.group.tree import Node
from aicd.scan.group.vocabulary import is_for_late_work, is_meeting_time, is_task_name

_MANY_FILES_FOR_ONE = 5
_MAX_SECTIONS = 6


def holds_late_work(folder: Node, parent: Node) -> bool:
    """Return whether a teacher has put late work into this folder, in the same form as the work beside it."""
    if not is_for_late_work(folder.name) or folder.looks_like_a_project:
        return False
    if 2 * len(parent.folders) < len(parent.parts):
        return bool(folder.possible_students)
    beside = {name for it in parent.folders if it is not folder for name in it.items}
    alike = [it for it in folder.folders if it.name in parent.items or not beside.isdisjoint(it.items)]
    return beside.isdisjoint(folder.items) and (len(alike) > 1 or any(it.is_folder for it in alike))


def refuse_sections(node: Node) -> None:
    folders, are_few = node.folders, len(node.work_names) <= _MAX_SECTIONS
    by_time = 2 * sum(is_meeting_time(it.stem) for it in folders) > len(folders)
    by_task = node.is_by_task
    inner = [
        names
        for it in folders
        if len(names := it.possible_students) > 1 and (by_time or not it.looks_like_a_project)
        if by_task
        or by_time
        or it.repeats_a_file()
        or len(names) > max(len(folders), _MANY_FILES_FOR_ONE)
        or (are_few and len(names) >= min(len(folders), 3) and _are_unrelated(it))
    ]
    is_most = len(inner) > 1 and 2 * len(inner) > len(folders)
    # One student may well hand in many files, so a crowd counts only under a task's name, or with no classmate.
    crowds = _crowds(node) if are_few else set()
    is_crowded = any(map(is_task_name, crowds)) or (crowds and node.possible_students <= crowds)
    if (by_time and inner) or (is_most and (by_task or not _share_most_names(inner))) or is_crowded:
        raise _this_level_or_two_down(node, {str(node.depth + 1): [it.stem for it in node.parts]})


def refuse_a_class_in_a_project(node: Node) -> None:
    """A teacher's tests and scripts make a folder look like a project, with the class in `hw1/` beside them."""
    tasks = [it.stem for it in node.folders if is_task_name(it.stem)]
    if len(tasks) == 1 and tasks[0] in _crowds(node):
        raise _this_level_or_two_down(node, {str(node.depth): [node.stem]})


def _crowds(node: Node) -> set[str]:
    """Return the folders that have the many unrelated names of a class, which the other folders lack."""
    uses = Counter(name for it in node.folders for name in it.possible_students)
    own = {it: {name for name in it.possible_students if uses[name] == 1} for it in node.folders if it.signs <= 1}
    return {
        it.stem
        for it, names in own.items()
        if len(names) >= SURELY_A_CLASS and len(names - imported_names(it)) >= max(SURELY_A_CLASS, len(names) * 3 / 4)
    }


def _are_unrelated(folder: Node) -> bool:
    """Return whether each name could be a student's, doesn't repeat the folder's name, and is used by no other file."""
    names = folder.work_names
    repeats_folder = any(folder.name.casefold() in re.split(r"[-_ ]", name.casefold()) for name in names)
    is_plain = names == folder.possible_students and not (repeats_folder or folder.signs)
    return is_plain and imported_names(folder).isdisjoint(names)


def _share_most_names(folders: list[set[str]]) -> bool:
    """The parts of an exercise have the same names for most students, while sections share only a namesake or two."""
    uses = Counter(name.casefold() for names in folders for name in names)
    return max(uses.values()) >= max(len(folders), 3) or 2 * sum(it for it in uses.values() if it > 1) >= uses.total()


def _this_level_or_two_down(node: Node, this_level: dict[str, list[str]]) -> InputError:
    inner = [(part.name, it.stem) for part in node.parts for it in part.parts or [part]]
    uses = Counter(name for _, name in set(inner))
    return ambiguous(this_level | {str(node.depth + 2): [f"{at}/{it}" if uses[it] > 1 else it for at, it in inner]})
