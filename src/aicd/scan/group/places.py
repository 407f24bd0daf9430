"""At which depth of a folder or archive each student has their own name."""

from collections import Counter
from collections.abc import Iterator

import attrs

from aicd.scan.group import layouts
from aicd.scan.group.layouts import Tree
from aicd.scan.group.projects import is_one_project
from aicd.scan.group.roster import Roster
from aicd.scan.group.sections import (
    Place,
    late_folders,
    possible_students,
    refuse_a_class_in_a_project,
    refuse_sections,
)
from aicd.scan.group.vocabulary import is_collection
from aicd.scan.read.roots import Root

# A teacher may keep a few folders, such as the starter code, beside the one with the submissions.
_MAX_BESIDE_A_COLLECTION = 4


@attrs.frozen
class PlaceFinder:
    root: Root
    roster: Roster | None = None
    is_class: bool = False
    """The user has said how the students' files are named, so they are not one project."""

    def places(self, *, alone: bool) -> Iterator[Place]:
        """Among several paths, each is one submission unless it plainly holds many."""
        tree = layouts.tree_of(entry.inner_path for entry in self.root.entries)
        if self.root.is_file or not (alone or self._leads_to_students(tree) or _plainly_holds_many(tree)):
            return iter([()])
        return self._within(tree, ())

    def _within(self, tree: Tree, place: Place) -> Iterator[Place]:
        if layouts.is_nbgrader_course(tree):
            tree, place = tree["submitted"] or {}, (*place, "submitted")
        work = layouts.without_paperwork(tree)
        # Whatever nbgrader's students are called, each has a folder, with a folder for each task in it.
        if (self.root.name, *place)[-1] == "submitted" and _hold_the_same_tasks(work):
            yield from ((*place, name) for name in work)
            return
        is_settled = bool(layouts.platform_of(tree)) or self._lists_students(tree)
        classes = self._inner_classes(tree, is_settled=is_settled)
        if not (is_settled or any(map(is_collection, classes))) and self._is_one_submission(tree, place):
            refuse_a_class_in_a_project(self.root, tree, place)
            yield place
            return
        if not (is_settled or classes or self.is_class):
            refuse_sections(self.root, tree, place)
        is_beside_a_class = any(_plainly_holds_many(tree[name] or {}) for name in classes)
        classes |= {name for name in late_folders(tree) if not self._is_a_listed_student(name, tree[name])}
        for name, below in work.items():
            if name in classes:
                yield from self._within(below or {}, (*place, name))
            elif not is_beside_a_class or layouts.holds_work(name, below):
                yield (*place, name)

    def _inner_classes(self, tree: Tree, *, is_settled: bool) -> set[str]:
        """The folders to look into for students: a wrapper, or the sections of a course."""
        if (wrapper := layouts.only_folder(tree)) and not self._is_a_listed_student(wrapper, tree[wrapper]):
            return {wrapper}
        folders = {name: layouts.unwrapped(below) for name, below in layouts.own_folders(tree).items()}
        uses = Counter(part for inside in folders.values() for part in set(layouts.work_names(inside)))
        named = {
            name
            for name, it in folders.items()
            if is_collection(name)
            and (layouts.holds_many(it) or sum(uses[part] == 1 for part in possible_students(it)) > 1)
        }
        known = {
            name
            for name, it in folders.items()
            if not is_settled and (_is_a_class_export(it) or self._leads_to_students(tree[name] or {}))
        }
        # Among students, one who names their files as a class's are is still one student.
        if 2 * len(named | known) > len(folders):
            return named | known
        return named if len(folders) - len(named) <= _MAX_BESIDE_A_COLLECTION else set()

    def _is_a_listed_student(self, name: str, below: Tree | None) -> bool:
        """A folder with several other students in it is a section, even if its name is a student's name or id."""
        if not (self.roster and (student := self.roster.find(name))):
            return False
        return len({self.roster.find(it) for it in layouts.unwrapped(below or {})} - {student, None}) < 2

    def _lists_students(self, tree: Tree) -> bool:
        names = layouts.without_paperwork(tree) if self.roster else {}
        return sum(map(self._is_a_listed_student, names, names.values())) >= max(
            1, min(len(names) / 2, layouts.STUDENTS_PER_SIGN)
        )

    def _leads_to_students(self, tree: Tree) -> bool:
        wrapper = self.roster and layouts.only_folder(tree)
        return self._lists_students(tree) or bool(wrapper and self._leads_to_students(tree[wrapper] or {}))

    def _is_one_submission(self, tree: Tree, place: Place) -> bool:
        if not tree or list(tree.values()) == [None]:
            return True
        if self.is_class or not layouts.is_project(tree):
            return False
        if any(map(self._leads_to_students, (tree, *layouts.own_folders(tree).values()))):
            return False
        # The signs of a project may lie above a wrapper, and what is in it decides.
        signs: Tree = {
            name: None for name, below in tree.items() if below is None and layouts.is_project_sign(name, None)
        }
        while wrapper := layouts.only_folder(tree):
            tree, place = tree[wrapper] or {}, (*place, wrapper)
        return is_one_project(self.root, tree | signs, place)


def _plainly_holds_many(tree: Tree) -> bool:
    inside = layouts.unwrapped(tree)
    return layouts.holds_many(inside) and not layouts.is_by_task(inside)


def _hold_the_same_tasks(tree: Tree) -> bool:
    folders = list(filter(None, tree.values()))
    tasks = Counter(name for folder in folders for name in layouts.own_folders(folder))
    return 2 * max(tasks.values(), default=0) > max(len(folders), 2) or any(map(layouts.is_by_task, folders))


def _is_a_class_export(tree: Tree) -> bool:
    reading = layouts.platform_of(tree)
    return bool(reading and len(set(reading.students.values())) > 1)
