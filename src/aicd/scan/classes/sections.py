"""Folders that may be students, but may as well be sections or tasks that each hold students."""

import re
from collections import Counter

from aicd.scan.classes import layouts
from aicd.scan.classes.ambiguity import ambiguous
from aicd.scan.classes.layouts import Tree
from aicd.scan.classes.projects import imported_names
from aicd.scan.classes.vocabulary import could_be_a_student, is_meeting_time
from aicd.scan.reading.roots import Root

_MANY_FILES_FOR_ONE = 5
_ILIAS_TEAM = re.compile(r"Team[ _]\d+")


def possible_students(tree: Tree) -> set[str]:
    return set(filter(could_be_a_student, layouts.work_names(tree)))


def refuse_sections(root: Root, tree: Tree, place: tuple[str, ...]) -> None:
    """`tree` is what lies at `place` within the root."""
    folders = {name: it for name, it in layouts.own_folders(tree).items() if not _ILIAS_TEAM.fullmatch(name)}
    by_task, by_time = layouts.is_by_task(tree), 2 * sum(map(is_meeting_time, folders)) > len(folders)
    students = {name: possible_students(inside) for name, inside in folders.items()}
    inner = {
        name: parts
        for name, inside in folders.items()
        if len(parts := students[name]) > 1 and (by_time or not layouts.is_project(inside))
        if by_task
        or by_time
        or layouts.do_one_exercise(inside)
        or len(parts) > max(len(folders), _MANY_FILES_FOR_ONE)
        or (len(parts) >= len(folders) and _are_unrelated(root, inside, (*place, name)))
    }
    is_most = len(inner) > 1 and 2 * len(inner) > len(folders)
    if (by_time and inner) or (is_most and (by_task or not _share_most_names(list(inner.values())))):
        uses = Counter(part for parts in students.values() for part in parts)
        below = [
            f"{name}/{part}" if uses[part] > 1 else part for name, parts in students.items() for part in sorted(parts)
        ]
        raise ambiguous({str(len(place) + 1): folders, str(len(place) + 2): below})


def _are_unrelated(root: Root, tree: Tree, place: tuple[str, ...]) -> bool:
    """Whether each name could be a student's, doesn't repeat the folder's name, and is used by no other file."""
    names, folder = layouts.work_names(tree), place[-1].casefold()
    if not all(could_be_a_student(name) and folder not in re.split(r"[-_ ]", name.casefold()) for name in names):
        return False
    return not layouts.project_signs(tree) and imported_names(root, place).isdisjoint(names)


def _share_most_names(folders: list[set[str]]) -> bool:
    """The parts of an exercise have the same names for every student, while sections share only a namesake or two."""
    shared = set.intersection(*({name.casefold() for name in names} for names in folders))
    return 2 * len(shared) >= min(map(len, folders))
