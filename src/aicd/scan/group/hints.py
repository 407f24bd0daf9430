"""Whether paths hold submissions or the user's own project, when no option says so."""

import os
from pathlib import Path

from aicd.scan.group import layouts, vocabulary
from aicd.scan.group.layouts import Tree
from aicd.scan.read.roots import Root

# A file such as `setup.py` outweighs this many folders that could be students'.
_FOLDERS_PER_SIGN = 10


def look_handed_in(roots: list[Root]) -> bool:
    files: Tree = {root.name: None for root in roots if root.is_file}
    return (len(files) > 1 and layouts.is_export(files)) or any(map(_looks_handed_in, roots))


def _looks_handed_in(root: Root) -> bool:
    if not root.folder:
        return root.is_archive
    name, folder, tree = root.name, root.folder, layouts.tree_of(entry.inner_path for entry in root.entries)
    tree = {name: below for name, below in tree.items() if not vocabulary.REPOSITORY_FILES.fullmatch(name)}
    while not (vocabulary.is_collection(name) or layouts.project_signs(tree)) and (
        wrapper := layouts.only_folder(tree)
    ):
        name, tree, folder = wrapper, tree[wrapper] or {}, folder / wrapper
    if layouts.is_nbgrader_course(tree) or layouts.is_export(tree):
        return True
    is_repository = (folder / ".git").exists()
    if vocabulary.is_collection(name) and not is_repository:
        return not layouts.is_project(tree) or len(
            layouts.without_paperwork(tree)
        ) > layouts.STUDENTS_PER_SIGN * layouts.project_signs(tree)
    if layouts.is_project(tree) or not layouts.has_parallel_folders(tree) or layouts.is_part_of_project(name, tree):
        return False
    if 2 * sum(os.path.lexists(folder / name / ".git") for name in tree) > len(tree):
        return True
    signs = layouts.project_signs({name: None for name, below in tree.items() if below is None})
    if len(tree) <= _FOLDERS_PER_SIGN * signs:
        return False
    return _is_a_class_in_a_repository(folder, tree, root.work_tree) if root.work_tree else True


def _is_a_class_in_a_repository(folder: Path, tree: Tree, top: Path) -> bool:
    """A teacher may keep a class in git, where most folders of folders are parts of a project."""
    names = folder.relative_to(top).parts
    if any(vocabulary.PROJECT_FOLDERS.fullmatch(it) or vocabulary.FOLDERS_OF_PARTS.fullmatch(it) for it in names):
        return False
    if layouts.do_one_exercise(tree):
        return True
    around = (path.name for above in folder.parents if above.is_relative_to(top) for path in above.glob("*"))
    return bool(names) and not any(map(vocabulary.PROJECT_FILES.fullmatch, around))
