"""What the names in a folder say about it: one project, or the work of a class."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import PurePosixPath

from aicd.scan.reading.entries import archive_suffix, is_code

Tree = dict[str, "Tree | None"]
"""A folder or an opened archive: its names, each with its own tree, or None for a file."""

_EXPORTED_NAMES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(.+_\d+)_assignsubmission_",  # Moodle
        r".+_([^_]+)_attempt_\d{4}-\d\d-\d\d",  # Blackboard
        r"(\d+-\d+ - .+?) - ",  # Brightspace
        r"(.+?)(?:_late)?(_[a-z]{0,3}\d{3,})_.",  # Canvas, and name_id_file
        r"(.+?)(?:_late)?(_\d+)_.",
    )
]
_PLATFORM_FOLDERS, _NAME_AND_ID = _EXPORTED_NAMES[:3], _EXPORTED_NAMES[3]
_PROJECT_FILES = re.compile(
    r"pyproject\.toml|setup\.(?:py|cfg)|requirements\.txt|package\.json|pom\.xml|build\.gradle(?:\.kts)?|makefile"
    r"|cmakelists\.txt|cargo\.toml|go\.mod|composer\.json|.*\.(?:sln|csproj)|\.git(?:ignore|attributes)|licen[cs]e.*"
    r"|__init__\.py|(?:main|app|program)\.\w+|index\.(?:[jt]sx?|php)",
    re.IGNORECASE,
)
_PROJECT_FOLDERS = re.compile(
    r"src|source|libs?|app|include|tests?|docs?|scripts|cmd|pkg|internal|utils?|core|bin|build|dist|vendor|public"
    r"|static|assets|data|examples|packages|frontend|backend|client|server|node_modules|\.?venv|\.github|\.idea|\.vscode",
    re.IGNORECASE,
)
_PACKAGE_FILES = re.compile(r"(?:__init__|index|mod|lib)\.")
_COLLECTIONS = re.compile(r"(?:.*[-_ ])?(?:submissions|students|handins)|class|section[-_ ]?\w{1,3}", re.IGNORECASE)
_PAPERWORK = re.compile(
    r"readme(?:\.\w+)?|index\.html?|(?:grades|gradebook|roster|manifest|\w*metadata)\.\w+|\..*|__pycache__",
    re.IGNORECASE,
)
# A class may have a stray `Makefile`, or a student called `test`, but far more students than that.
_STUDENTS_PER_SIGN = 3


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


def students_of(names: dict[str, bool]) -> dict[str, str]:
    """Whose each name is, at the level where each student has their own. A name maps to whether it is a folder."""
    students = {name: _student_of(name, is_folder=is_folder) for name, is_folder in names.items()}
    if len(set(students.values())) == 1 < len(names):
        # What all the names begin with is a course's number, as in `cs_101_name_id_file`, if an id follows.
        course = f"{next(iter(students.values()))}_"
        rests = {name: _NAME_AND_ID.match(name.removeprefix(course)) for name in names}
        if all(rest and rest[1][0].isalpha() and name.startswith(course) for name, rest in rests.items()):
            return {name: course + "".join(rest.groups()) for name, rest in rests.items() if rest}
    return students


def _student_of(name: str, *, is_folder: bool) -> str:
    suffix = archive_suffix(name)
    if student := _exported_student(name, is_folder=is_folder and not suffix):
        return student
    return name[: -len(suffix)] if suffix else name if is_folder else PurePosixPath(name).stem


def is_paperwork(name: str, below: Tree | None) -> bool:
    """Whether this is the platform's or the teacher's, at the level where each student has their own."""
    if below is None and (is_code(name) or archive_suffix(name)):
        return False
    return bool(_PAPERWORK.fullmatch(name) or (below is None and _PROJECT_FILES.fullmatch(name)))


def is_collection(name: str) -> bool:
    """Whether a folder or archive is named as one that holds many students."""
    return bool(_COLLECTIONS.fullmatch(name[: len(name) - len(archive_suffix(name))]))


def project_signs(tree: Tree) -> int:
    return sum(
        bool((_PROJECT_FILES if below is None else _PROJECT_FOLDERS).fullmatch(name)) for name, below in tree.items()
    )


def is_project(tree: Tree) -> bool:
    signs = project_signs(tree)
    folders = [below for name, below in tree.items() if below is not None and not _PROJECT_FOLDERS.fullmatch(name)]
    if not signs or len(folders) > _STUDENTS_PER_SIGN * signs or is_export(tree):
        return False
    # Students do the same exercise, in files of the same name.
    names = Counter(name for below in folders for name in below if is_code(name) and not _PACKAGE_FILES.match(name))
    return max(names.values(), default=0) <= max(1, signs, len(folders) // 2)


def is_part_of_project(name: str, tree: Tree) -> bool:
    """Whether it is a folder such as `src`, or one of Python packages."""
    packages = sum("__init__.py" in (below or ()) for below in tree.values())
    return bool(_PROJECT_FOLDERS.fullmatch(name)) or 2 * packages > len(tree)


def is_export(tree: Tree) -> bool:
    """Whether most names are archives, or those that a course platform gives."""
    names = [name for name, below in tree.items() if not is_paperwork(name, below)]
    marked = sum(bool(archive_suffix(it) or _exported_student(it, is_folder=tree[it] is not None)) for it in names)
    return 2 * marked > len(names) and marked > project_signs(tree)


def has_parallel_folders(tree: Tree) -> bool:
    """Whether it is several folders, with little code beside them."""
    folders = sum(below is not None and not is_paperwork(name, below) for name, below in tree.items())
    loose = sum(below is None and is_code(name) for name, below in tree.items())
    return folders >= max(2, _STUDENTS_PER_SIGN * loose)


def holds_many(tree: Tree) -> bool:
    return (is_export(tree) or has_parallel_folders(tree)) and not is_project(tree)


def is_one_file(tree: Tree) -> bool:
    return list(tree.values()) == [None] and not is_export(tree)


def only_folder(tree: Tree) -> str | None:
    """The name of the one folder or opened archive that holds all the work, as a wrapper does."""
    work = [
        name
        for name, below in tree.items()
        if not is_paperwork(name, below) and (below is not None or is_code(name) or archive_suffix(name))
    ]
    if len(work) != 1 or tree[work[0]] is None or _PROJECT_FOLDERS.fullmatch(work[0]):
        return None
    return None if any(pattern.match(work[0]) for pattern in _PLATFORM_FOLDERS) else work[0]


def _exported_student(name: str, *, is_folder: bool) -> str | None:
    matches = (pattern.match(name) for pattern in (_PLATFORM_FOLDERS if is_folder else _EXPORTED_NAMES))
    return next(("".join(match.groups()) for match in matches if match), None)
