"""Checks for platforms."""

from collections.abc import Iterable

from aicd.core.platforms import Platform
from aicd.testing.common import require

_PROJECT = ("README.md", "main.py", "setup.py", "src/app/util.py", "tests/test_1_a.py")
_ODD_NAMES = ("_", "1", "a_1_", " - ", "(.py", "李明.py", "a\nb.py", "_1" * 5000, "folder/", "empty.zip")
# A student may choose a file name that imitates any platform's naming.
_STUDENTS_FILE = "_x_2_3_attempt_2024-01-02_assignsubmission_(1) - 2024.py"


def reads_its_example(platform: Platform) -> None:
    wanted = {path: name for path, name in platform.example.items() if name}
    require(len(set(wanted.values())) > 1, "Set `example` to the paths of an export with at least two submissions.")
    for paths in (list(platform.example), list(platform.example)[::-1]):
        found = _submissions(platform, paths)
        require(found == wanted, f"Its example should give {wanted} in any order, and gives {found}.")


def ignores_what_students_call_their_files(platform: Platform) -> None:
    renamed = {path.replace(".py", _STUDENTS_FILE): name for path, name in platform.example.items() if name}
    others = [path for path, name in platform.example.items() if not name]
    require(_submissions(platform, [*renamed, *others]) == renamed, "Read each name only up to the student's own part.")


def passes_over_other_files(platform: Platform) -> None:
    require(len(_submissions(platform, _PROJECT)) <= 1, "It takes an ordinary project's files for students' uploads.")
    try:
        _submissions(platform, [*_ODD_NAMES, *platform.example])
    except Exception as error:  # A plugin can raise anything.
        raise AssertionError(f"It fails on a folder with odd names in it: {error}") from error


def _submissions(platform: Platform, paths: Iterable[str]) -> dict[str, str]:
    """Return the submission of each path that the platform claims, in the outermost folder where it claims any."""
    from aicd.scan.group.tree import tree_of
    from aicd.scan.read.entries import Entry
    from aicd.scan.read.roots import Root

    for folder in tree_of(Root("export", "", [Entry(path, path) for path in paths], is_archive=True)).walk():
        if uploads := list(platform.uploads(folder)):
            platform.is_sure(folder, uploads)
            nodes = ((node, it.submission) for it in uploads for node in folder.at(it.path).walk())
            return {entry.path: submission for node, submission in nodes for entry in node.entries}
    return {}
