"""Telling one project from a class with a stray `main.py`, or with a student called `test`."""

import re
from itertools import islice

from aicd.scan.group import layouts
from aicd.scan.group.ambiguity import ambiguous
from aicd.scan.group.layouts import Tree
from aicd.scan.group.vocabulary import PROJECT_FILES, could_be_a_student, is_collection, stem
from aicd.scan.read.roots import Root

# This many unrelated files are a class, whatever stray file lies among them.
SURELY_A_CLASS = 8
_SAMPLED_FILES = 300
_SAMPLED_BYTES = 100_000
_IMPORT = re.compile(r"\b(?:import|from|include|require|require_\w+|use|using|mod|source)\b[ (]?['\"<]?[\w./].*")
_CLASS_IN_USE = re.compile(r"\b[A-Z]\w*+(?=\.\w|\(| \w+ ?[=;,)])")
_COMMENT = re.compile(r"(?://|#(?! ?include)|^[ \t]*/?\*).*", re.MULTILINE)
# GitHub and GitLab name the archive of a repository for its branch or commit.
_BRANCH_DOWNLOAD = re.compile(r".+-(?:main|master|[0-9a-f]{40})(?:\.zip|\.tar\.gz)?")
_ONLY_IN_PROJECTS = re.compile(
    r"__init__\.py|go\.mod|(?-i:LICEN[CS]E).*|copying|contributing.*|\.github", re.IGNORECASE
)
# Google Drive numbers the files that several students gave one name.
_NUMBERED_NAMESAKE = re.compile(r"\(\d+\)$")
_USED_WITHOUT_IMPORT = (".java", ".cs", ".kt", ".swift")


def is_one_project(root: Root, tree: Tree, place: tuple[str, ...]) -> bool:
    """`tree` is what lies at `place` within the root. Refuses if it may be a project and may be a class."""
    if not layouts.is_project(tree):
        return False
    name, parts = place[-1] if place else root.name, set(layouts.work_names(tree))
    folders = {name: below for name, below in layouts.without_paperwork(tree).items() if below}
    signs, folder_signs = layouts.project_signs(tree), layouts.project_signs(dict(folders))
    share_a_name = signs == folder_signs and layouts.most_with_one_file_name(folders.values()) > 1
    may_be_students = is_collection(name) or share_a_name or any(map(_NUMBERED_NAMESAKE.search, parts))
    is_laid_out = folder_signs and signs > 1 and len(parts) <= layouts.STUDENTS_PER_SIGN * signs
    is_a_download = any(map(_BRANCH_DOWNLOAD.fullmatch, (root.name, *place)))
    is_built = folder_signs or any(map(PROJECT_FILES.fullmatch, tree))
    if (is_a_download and is_built) or ((is_laid_out or layouts.is_published(tree)) and not may_be_students):
        return True
    # Among very many files, one stray can't decide, whatever they are called.
    any_name_counts = may_be_students or (signs == 1 and len(parts) >= 2 * SURELY_A_CLASS)
    # A project's files use each other, and students' files don't.
    unrelated = {part for part in parts if any_name_counts or could_be_a_student(part)} - imported_names(root, place)
    # A lone `src` with only folders beside it may be a student's.
    is_bare = signs == folder_signs == 1 and len(folders) == len(tree)
    if len(unrelated) < (1 if may_be_students or is_bare else 2) or 2 * len(unrelated) <= len(parts):
        return True
    if len(unrelated) >= SURELY_A_CLASS or is_collection(name):
        return False
    is_marked = any(map(_ONLY_IN_PROJECTS.fullmatch, tree)) and len(unrelated) <= layouts.STUDENTS_PER_SIGN * signs
    if is_a_download or (is_marked and not may_be_students):
        return True
    raise ambiguous({"files": layouts.each_name(tree), str(len(place)): [stem(name, is_folder=True)]})


def imported_names(root: Root, place: tuple[str, ...]) -> set[str]:
    """The words with which the code in this place refers to other files and folders."""
    start = "".join(f"{name}/" for name in place)
    readable = (entry for entry in root.entries if entry.inner_path.startswith(start) and not entry.reason)
    names = set()
    for entry in islice(readable, _SAMPLED_FILES):
        code = _COMMENT.sub("", entry.peek()[:_SAMPLED_BYTES].decode(errors="replace"))
        words = re.findall(r"\w+(?:-\w+)*", "\n".join(_IMPORT.findall(code)))
        if entry.path.endswith(_USED_WITHOUT_IMPORT):
            words += _CLASS_IN_USE.findall(code)
        own = stem(entry.inner_path.removeprefix(start).partition("/")[0])
        names |= set(words) - {own}
        # Go's files share a package without naming each other, and only one of them is the program.
        if entry.path.endswith(".go") and code.lstrip().startswith("package") and "func main(" not in code:
            names.add(own)
    return names
