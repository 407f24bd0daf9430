"""What the names in a folder say about it: one project, or the work of a class."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from aicd.scan.group import vocabulary
from aicd.scan.group.platforms import Reading, recognise
from aicd.scan.group.vocabulary import PROJECT_FILES, PROJECT_FOLDERS, REPOSITORY_FILES
from aicd.scan.read.entries import archive_suffix, is_archive, is_code

Tree = dict[str, "Tree | None"]
"""A folder or an opened archive: its names, each with its own tree, or None for a file."""

# A class may have a stray `Makefile`, or a student called `test`, but far more students than that.
STUDENTS_PER_SIGN = 3

_PAPERS_OF_A_PROJECT = 3
_PACKAGE_FILES = re.compile(r"(?:__init__|index|mod|lib|build\.gradle)\.")
_NBGRADER_SIGNS = frozenset({"nbgrader_config.py", "gradebook.db", "release", "autograded"})


def tree_of(paths: Iterable[str]) -> Tree:
    tree: Tree = {}
    for path in paths:
        *folders, name = path.split("/")
        level = tree
        for folder in folders:
            level[folder] = below = level.get(folder) or {}
            level = below
        if name:
            level.setdefault(name, None)
    return tree


def holds_work(name: str, below: Tree | None) -> bool:
    """Whether it is source code or an archive, or a folder with some in it."""
    return is_archive(name) or (is_code(name) if below is None else any(map(holds_work, below, below.values())))


def is_paperwork(name: str, below: Tree | None) -> bool:
    """Whether this is the platform's or the teacher's, at the level where each student has their own."""
    if below is not None and vocabulary.TOOL_FOLDERS.fullmatch(name):
        return True
    is_form = below is None and (vocabulary.PAPERWORK.fullmatch(name) or is_project_sign(name, None))
    return bool(is_form or vocabulary.SETTINGS.fullmatch(name)) and not holds_work(name, below)


def without_paperwork(tree: Tree) -> Tree:
    return {name: below for name, below in tree.items() if not is_paperwork(name, below)}


def each_name(tree: Tree) -> list[str]:
    """The submissions, if each file or folder is one."""
    return [vocabulary.stem(name, is_folder=below is not None) for name, below in without_paperwork(tree).items()]


def work_names(tree: Tree) -> list[str]:
    """The names, without extensions, that hold code and are no sign of a project."""
    return [
        vocabulary.stem(name, is_folder=below is not None)
        for name, below in without_paperwork(tree).items()
        if holds_work(name, below) and not is_project_sign(name, below) and "__init__.py" not in (below or ())
    ]


def is_project_sign(name: str, below: Tree | None) -> bool:
    patterns = (PROJECT_FILES, REPOSITORY_FILES) if below is None else (PROJECT_FOLDERS,)
    return any(pattern.fullmatch(name) for pattern in patterns)


def project_signs(tree: Tree) -> int:
    return sum(map(is_project_sign, tree, tree.values()))


def own_folders(tree: Tree) -> dict[str, Tree]:
    """The folders that could each be a student's."""
    return {
        name: it for name, it in without_paperwork(tree).items() if it is not None and not is_project_sign(name, it)
    }


def is_project(tree: Tree) -> bool:
    signs = project_signs(tree)
    is_outnumbered = len(own_folders(tree)) > STUDENTS_PER_SIGN * signs and not is_published(tree)
    if not signs or is_outnumbered or is_export(tree):
        return False
    return not do_one_exercise(tree, more_than=signs)


def is_published(tree: Tree) -> bool:
    """Whether it has a build file and more of a public project's papers than a course's repository would."""
    papers = sum(bool(vocabulary.PUBLIC_PAPERS.fullmatch(name)) for name in tree)
    if papers < _PAPERS_OF_A_PROJECT or not any(map(vocabulary.BUILD_FILES.fullmatch, tree)):
        return False
    folders = [dict.fromkeys(_file_names(below)) for below in own_folders(tree).values()]
    return most_with_one_file_name(folders) <= max(1, len(folders) // 2)


def _file_names(tree: Tree) -> Iterator[str]:
    for name, below in tree.items():
        yield from [name] if below is None else _file_names(below)


def do_one_exercise(tree: Tree, more_than: int = 1) -> bool:
    """Whether most of its folders hold a source file of the same name, as students' do."""
    folders = own_folders(tree).values()
    return most_with_one_file_name(folders) > max(more_than, len(folders) // 2)


def most_with_one_file_name(folders: Iterable[Tree]) -> int:
    names = Counter(name for below in folders for name in below if is_code(name) and not _PACKAGE_FILES.match(name))
    return max(names.values(), default=0)


def is_part_of_project(name: str, tree: Tree) -> bool:
    """Whether it is a folder such as `src`, one of Python packages, or one with a folder for each task."""
    packages = sum("__init__.py" in (below or ()) for below in tree.values())
    return bool(PROJECT_FOLDERS.fullmatch(name)) or 2 * packages > len(tree) or is_by_task(tree)


def is_by_task(tree: Tree) -> bool:
    folders = own_folders(tree)
    return 2 * sum(vocabulary.is_task_word(vocabulary.stem(name, is_folder=True)) for name in folders) > len(folders)


def platform_of(tree: Tree) -> Reading | None:
    return recognise(
        {name: it is not None and not archive_suffix(name) for name, it in without_paperwork(tree).items()}
    )


def is_export(tree: Tree) -> bool:
    """Whether most names are archives, or those that a course platform gives."""
    names, reading = without_paperwork(tree), platform_of(tree)
    marked = sum(bool(archive_suffix(name) or (reading and name in reading.students)) for name in names)
    has_marks = bool(reading and not reading.is_guessable)
    return has_marks or (2 * marked > len(names) and marked > project_signs(tree))


def is_nbgrader_course(tree: Tree) -> bool:
    return bool(tree.get("submitted")) and not _NBGRADER_SIGNS.isdisjoint(tree)


def has_parallel_folders(tree: Tree) -> bool:
    """Whether it is several folders, with little code beside them."""
    folders = sum(below is not None for below in without_paperwork(tree).values())
    loose = sum(below is None and is_code(name) and not is_project_sign(name, None) for name, below in tree.items())
    return folders >= max(2, STUDENTS_PER_SIGN * loose)


def holds_many(tree: Tree) -> bool:
    return is_nbgrader_course(tree) or ((is_export(tree) or has_parallel_folders(tree)) and not is_project(tree))


def only_folder(tree: Tree) -> str | None:
    """The name of the one folder or opened archive that holds all the work, as a wrapper does."""
    work = [name for name, below in without_paperwork(tree).items() if below is not None or holds_work(name, None)]
    if len(work) != 1 or (inside := tree[work[0]]) is None:
        return None
    if PROJECT_FOLDERS.fullmatch(work[0]):
        export = platform_of(inside)
        return work[0] if export and export.platform != "name-id" and len(tree) == 1 else None
    is_a_students = (reading := platform_of(tree)) and work[0] in reading.students
    return None if is_a_students and not platform_of(inside) else work[0]


def unwrapped(tree: Tree) -> Tree:
    while wrapper := only_folder(tree):
        tree = tree[wrapper] or {}
    return tree
