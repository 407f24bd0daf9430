"""Folders that may be students, but may as well be sections or tasks that each hold students."""

import re
from collections import Counter
from collections.abc import Iterable

from aicd.core.errors import InputError
from aicd.scan.group import layouts
from aicd.scan.group.ambiguity import ambiguous
from aicd.scan.group.layouts import Tree
from aicd.scan.group.projects import SURELY_A_CLASS, imported_names
from aicd.scan.group.vocabulary import could_be_a_student, is_for_late_work, is_meeting_time, is_task_word, stem
from aicd.scan.read.roots import Root

Place = tuple[str, ...]
"""The names that lead from a root to a file or folder."""

_MANY_FILES_FOR_ONE = 5
_MAX_SECTIONS = 6
_ILIAS_TEAM = re.compile(r"Team[ _]\d+")


def possible_students(tree: Tree) -> set[str]:
    return set(filter(could_be_a_student, layouts.work_names(tree)))


def late_folders(tree: Tree) -> set[str]:
    """The folders beside the students' work into which a teacher has put late work of the same form."""
    are_loose = 2 * len(layouts.own_folders(tree)) < len(layouts.work_names(tree))
    return {
        name
        for name, inside in layouts.own_folders(tree).items()
        if is_for_late_work(name) and len(possible_students(inside)) > 1 and not layouts.is_project(inside)
        if are_loose or layouts.do_one_exercise(inside)
    }


def refuse_sections(root: Root, tree: Tree, place: Place) -> None:
    """`tree` is what lies at `place` within the root."""
    folders = {name: it for name, it in layouts.own_folders(tree).items() if not _ILIAS_TEAM.fullmatch(name)}
    by_task, by_time = layouts.is_by_task(tree), 2 * sum(map(is_meeting_time, folders)) > len(folders)
    are_few = len(layouts.work_names(tree)) <= _MAX_SECTIONS
    inner = [
        parts
        for name, inside in folders.items()
        if len(parts := possible_students(inside)) > 1 and (by_time or not layouts.is_project(inside))
        if by_task
        or by_time
        or layouts.do_one_exercise(inside)
        or len(parts) > max(len(folders), _MANY_FILES_FOR_ONE)
        or (are_few and len(parts) >= min(len(folders), 3) and _are_unrelated(root, inside, (*place, name)))
    ]
    is_most = len(inner) > 1 and 2 * len(inner) > len(folders)
    if (by_time and inner) or (is_most and (by_task or not _share_most_names(inner))):
        raise _one_level_or_two(tree, place)
    # One student may well hand in many files, so a crowd counts only under a task's name, or with no classmate.
    crowds = _crowds(root, tree, place, folders) if are_few else set()
    students = possible_students(tree)
    if crowds and (any(map(is_task_word, crowds)) or students <= crowds):
        raise _one_level_or_two(tree, place)


def refuse_a_class_in_a_project(root: Root, tree: Tree, place: Place) -> None:
    """A teacher's tests and scripts make a folder look like a project, with the class in `hw1/` beside them."""
    tasks = list(filter(is_task_word, layouts.own_folders(tree)))
    if len(tasks) == 1 and not layouts.is_published(tree) and _crowds(root, tree, place, tasks):
        raise ambiguous(
            {str(len(place)): [stem((root.name, *place)[-1], is_folder=True)], str(len(place) + 2): _second_level(tree)}
        )


def _crowds(root: Root, tree: Tree, place: Place, folders: Iterable[str]) -> set[str]:
    """Those of the folders that have the many unrelated names of a class, which the others lack."""
    crowds = set()
    uses = Counter(part for inside in layouts.own_folders(tree).values() for part in possible_students(inside))
    for name in folders:
        inside = tree[name] or {}
        own = {part for part in possible_students(inside) if uses[part] == 1}
        if len(own) >= SURELY_A_CLASS and layouts.project_signs(inside) <= 1:
            unrelated = own - imported_names(root, (*place, name))
            if len(unrelated) >= max(SURELY_A_CLASS, len(own) * 3 / 4):
                crowds.add(stem(name, is_folder=True))
    return crowds


def _are_unrelated(root: Root, tree: Tree, place: Place) -> bool:
    """Whether each name could be a student's, doesn't repeat the folder's name, and is used by no other file."""
    names, folder = layouts.work_names(tree), place[-1].casefold()
    if not all(could_be_a_student(name) and folder not in re.split(r"[-_ ]", name.casefold()) for name in names):
        return False
    return not layouts.project_signs(tree) and imported_names(root, place).isdisjoint(names)


def _share_most_names(folders: list[set[str]]) -> bool:
    """The parts of an exercise have the same names for most students, while sections share only a namesake or two."""
    uses = Counter(name.casefold() for names in folders for name in names)
    return max(uses.values()) >= max(len(folders), 3) or 2 * sum(it for it in uses.values() if it > 1) >= uses.total()


def _one_level_or_two(tree: Tree, place: Place) -> InputError:
    first = layouts.each_name(tree)
    return ambiguous({str(len(place) + 1): first, str(len(place) + 2): _second_level(tree)})


def _second_level(tree: Tree) -> list[str]:
    """The submissions, if each folder holds students. A name in several folders is shown with its folder."""
    inner = {name: layouts.each_name(below or {name: None}) for name, below in layouts.without_paperwork(tree).items()}
    uses = Counter(part for parts in inner.values() for part in set(parts))
    return [f"{name}/{part}" if uses[part] > 1 else part for name, parts in inner.items() for part in parts]
