"""Telling one project from a class."""

import re
from collections import Counter
from itertools import islice

from aicd.core.events import note
from aicd.scan.group.ambiguity import FILES, ambiguous
from aicd.scan.group.tree import STUDENTS_PER_SIGN, Node, tree_of
from aicd.scan.group.vocabulary import is_collection
from aicd.scan.read.entries import is_code
from aicd.scan.read.roots import Root

# This many unrelated files are a class, whatever stray file lies among them.
SURELY_A_CLASS = 8
# With no option given, a file such as `setup.py` outweighs this many folders that could be students'.
_FOLDERS_PER_SIGN = 10
_SAMPLED_FILES = 300
_SAMPLED_BYTES = 100_000
_IMPORT = re.compile(r"\b(?:import|from|include|require|require_\w+|use|using|mod|source)\b[ (]?['\"<]?[\w./].*")
_CLASS_IN_USE = re.compile(r"\b[A-Z]\w*+(?=\.\w|\(| \w+ ?[=;,)])")
_COMMENT = re.compile(r"(?://|#(?! ?include)|^[ \t]*/?\*).*", re.MULTILINE)
_USED_WITHOUT_IMPORT = (".java", ".cs", ".kt", ".swift")


def looks_handed_in(root: Root, *, has_starter: bool, is_in_work_tree: bool, alone: bool) -> bool:
    """Return whether a path holds submissions, when no option says so."""
    tree = tree_of(root)
    for node in tree.layers:
        if node.clone:
            # A repository is a project, unless it is one of several that were handed in.
            return (is_collection(tree.stem) and not tree.clone) or (not alone and (root.is_archive or has_starter))
        if 2 * sum(any(it.clone for it in part.layers) for part in node.parts) > max(len(node.parts), 2):
            return True
    if is_in_work_tree:
        is_marked = tree.export is not None and tree.export.platform.is_distinctive
        is_class = is_marked or (has_starter and is_collection(tree.stem))
        if not is_class and (has_starter or tree.export or is_collection(tree.stem)):
            note(f"{tree.path} is part of a git repository, so it is scanned as a project. For a class, give --sheet.")
        return is_class
    if root.is_file or root.is_archive or has_starter:
        return not root.is_file
    node = next((it for it in tree.layers if is_collection(it.stem) or _file_signs(it)), tree.unwrapped)
    if node.is_export:
        return True
    if is_collection(node.stem):
        return not node.looks_like_a_project or len(node.parts) > STUDENTS_PER_SIGN * node.signs
    are_packages = 2 * sum("__init__.py" in it.items for it in node.parts) > len(node.parts)
    if not node.holds_many or node.is_project_sign or are_packages or node.is_by_task:
        return False
    return len(node.parts) > _FOLDERS_PER_SIGN * _file_signs(node)


def _file_signs(node: Node) -> int:
    """Count the files such as `setup.py`. A class may well have a `.gitignore` or a licence."""
    names = (name for name, it in node.items.items() if it.is_file and it.is_project_sign)
    return sum(not name.lower().startswith((".git", "licen")) for name in names)


def is_one_project(node: Node) -> bool:
    """Return whether the files are one project and not a class. Raise an error if they could be either."""
    if not node.looks_like_a_project:
        return False
    # The signs of a project may lie above a wrapper, and what is in it decides.
    signs, node = sum(it.signs for it in node.layers), node.unwrapped
    if not node.is_outweighed_by(signs):
        return False
    names, folders = node.work_names, [it for it in node.parts if not it.is_file]
    # Students may be called `src` or `test`, and a download numbers the files that several of them called `main`.
    only_folders_tell = signs == sum(it.is_project_sign for it in folders)
    uses = Counter(name for it in folders for name in it.items if is_code(name))
    is_doubtful = is_collection(node.stem) or any(name.endswith(")") for name in names)
    is_doubtful |= only_folders_tell and (uses.total() > len(uses) or (signs == 1 and folders == node.parts))
    is_laid_out = signs > 1 and len(folders) > len(node.folders) and len(names) <= STUDENTS_PER_SIGN * signs
    if is_laid_out and not is_doubtful:
        return True
    # Among very many files, one stray can't decide, whatever they are called.
    any_name_counts = is_doubtful or (signs == 1 and len(names) >= 2 * SURELY_A_CLASS)
    # A project's files use each other, and students' files don't.
    unrelated = (names if any_name_counts else node.possible_students) - imported_names(node)
    if len(unrelated) < 2 - is_doubtful or 2 * len(unrelated) <= len(names):
        return True
    if is_collection(node.stem) or (len(unrelated) >= SURELY_A_CLASS and not node.is_built):
        return False
    raise ambiguous({FILES: [it.stem for it in node.parts], str(node.depth): [node.stem]})


def imported_names(folder: Node) -> set[str]:
    """Return the words with which the folder's code refers to other files and folders."""
    files = ((part, entry) for part in folder.parts for it in part.walk() for entry in it.entries if not entry.reason)
    names = set()
    for part, entry in islice(files, _SAMPLED_FILES):
        code = _COMMENT.sub("", entry.peek()[:_SAMPLED_BYTES].decode(errors="replace"))
        words = re.findall(r"\w+(?:-\w+)*", "\n".join(_IMPORT.findall(code)))
        if entry.path.endswith(_USED_WITHOUT_IMPORT):
            words += _CLASS_IN_USE.findall(code)
        names |= set(words) - {part.stem}
        # Go's files share a package without naming each other, and only one of them is the program.
        if entry.path.endswith(".go") and code.lstrip().startswith("package") and "func main(" not in code:
            names.add(part.stem)
    return names
