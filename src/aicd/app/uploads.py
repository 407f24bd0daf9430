"""Put uploaded files in their places in a course folder."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unicodedata import normalize

from werkzeug.datastructures import FileStorage

from aicd.core.errors import InputError
from aicd.scan.course import layout
from aicd.scan.course.layout import AssignmentFolder, Layout
from aicd.scan.group.roster_files import read_students
from aicd.scan.read.archives import Unpacker
from aicd.scan.read.entries import FOREIGN_ARCHIVE, archive_suffix, as_text, is_archive, is_clutter, is_code
from aicd.scan.read.roots import open_roots
from aicd.scan.read.scratch import scratch_space

WAITING = ".upload-"

_NOT_IN_A_NAME = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*]')
_LONGEST_NAME = 200
PARTS = (layout.STARTER, layout.ANSWERS, layout.REFERENCE, layout.KNOWN)
_ROSTER_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")


def folder_name(typed: str, what: str) -> str:
    """Return the name without the characters that some file systems refuse."""
    name = _NOT_IN_A_NAME.sub("-", normalize("NFC", " ".join(typed.split()))).strip(". ")
    if not name or len(name.encode()) > _LONGEST_NAME:
        raise InputError(f"Give the {what} a short name.")
    return name


class Upload:
    """Files that wait in a hidden folder of the course until they are checked and moved into place."""

    def __init__(self, files: Sequence[FileStorage], course: Path) -> None:
        if not (files := [it for it in files if it.filename]):
            raise InputError("Choose a file first.")
        names = [folder_name(re.split(r"[/\\]", str(it.filename))[-1], "file") for it in files]
        if len({it.casefold() for it in names}) < len(names):
            raise InputError("Two of those files have the same name. Put them in one zip, each in its own folder.")
        self._folder = TemporaryDirectory(prefix=WAITING, dir=course)
        self.paths = [Path(self._folder.name, it) for it in names]
        for file, path in zip(files, self.paths, strict=True):
            file.save(path)

    @contextmanager
    def used(self) -> Iterator[list[Path]]:
        """Yield the files' paths, and afterwards delete any that were not moved."""
        with self._folder:
            try:
                yield self.paths
            except InputError as error:
                # A message may give the path relative to the working folder.
                message = str(error).replace(f"{self._folder.name}/", "")
                raise InputError(message.replace(f"{os.path.relpath(self._folder.name)}/", "")) from error


def add_roster(course: Layout, paths: Sequence[Path], encoding: str | None) -> int:
    """Make the file the course's roster, and return how many students it lists."""
    if len(paths) > 1 or paths[0].suffix.lower() not in _ROSTER_SUFFIXES:
        raise InputError(f"A roster is one file that ends in {', '.join(_ROSTER_SUFFIXES)}.")
    count, target = len(read_students(paths[0], encoding)), course.folder / f"roster{paths[0].suffix.lower()}"
    paths[0].replace(target)
    if course.roster and not course.roster.samefile(target):
        course.roster.unlink()
    return count


def make_assignment(course: Layout, name: str) -> AssignmentFolder:
    if any(it.path == course.folder for it in course.assignments):
        raise InputError(
            f"{course.folder} is one assignment's folder, since it holds {layout.SUBMISSIONS}. "
            "Move it into a new folder for the course, and start aicd serve on that."
        )
    # A folder that holds one of this name is read as one assignment.
    if name.lower() == layout.SUBMISSIONS:
        raise InputError("Give the assignment a name of its own, such as 01 Loops.")
    if name.casefold() in (it.name.casefold() for it in course.assignments):
        raise InputError(f"There is an assignment called {name} already. Open it to add late work.")
    if len(course.assignments) >= layout.MAX_ASSIGNMENTS:
        raise InputError(f"A course may have at most {layout.MAX_ASSIGNMENTS} assignments.")
    if re.fullmatch(r"roster\.\w+|course\.toml|decisions\.sqlite.*", name, re.IGNORECASE) or is_clutter(name):
        raise InputError(f"An assignment can't be called {name}. Choose another name.")
    (course.folder / name).mkdir()
    return AssignmentFolder(name, course.folder / name)


def as_folder(assignment: AssignmentFolder) -> AssignmentFolder:
    """Return the assignment as a folder. If it is only an archive, move that into a new folder."""
    if assignment.path.is_dir():
        return assignment
    suffix = archive_suffix(assignment.path.name)
    folder = assignment.path.with_name(assignment.path.name[: len(assignment.path.name) - len(suffix)])
    _move([assignment.path], folder, f"{layout.SUBMISSIONS}{suffix}")
    return AssignmentFolder(assignment.name, folder)


def add_work(assignment: AssignmentFolder, paths: Sequence[Path], student: str = "") -> None:
    """Add an export, or one student's files. Nothing that is there already is changed."""
    assignment = as_folder(assignment)
    if assignment.handed_in:
        updates = assignment.path / layout.UPDATES
        number = 1 + max((int(it.name) for it in updates.glob("*") if it.name.isdecimal()), default=0)
        _move(paths, updates / str(number) / student)
    elif len(paths) == 1 and (suffix := archive_suffix(paths[0].name)) and not student:
        _move(paths, assignment.path, f"{layout.SUBMISSIONS}{suffix}")
    else:
        _move(paths, assignment.path / layout.SUBMISSIONS / student)


def add_part(assignment: AssignmentFolder, part: str, paths: Sequence[Path]) -> None:
    """Add starter code, AI answers, a reference or known solutions."""
    if part not in PARTS:
        raise InputError("Choose what kind of files these are.")
    assignment = as_folder(assignment)
    folder = next((it for it in assignment.parts(part) if it.is_dir()), assignment.path / part)
    if taken := [it.name for it in paths if (folder / it.name).exists()]:
        raise InputError(f"{taken[0]} is there already. Remove it first, or rename the new file.")
    _move(paths, folder)


def items_of(assignment: AssignmentFolder, part: str) -> dict[str, str]:
    """Return a label for each item of one part, by its path within the assignment."""
    items = [it for own in assignment.parts(part) for it in (sorted(own.glob("[!.]*")) if own.is_dir() else [own])]
    labels = {
        it: ", ".join(one.name for one in sorted(it.glob("*"))[:3]) if part == layout.UPDATES else "" for it in items
    }
    return {as_text(it.relative_to(assignment.path).as_posix()): as_text(own or it.name) for it, own in labels.items()}


def check_readable(paths: Sequence[Path], encoding: str | None) -> None:
    """Raise an error if an archive is damaged or over a scan's limits, or if the upload has no code."""
    if closed := [it.name for it in paths if is_archive(it.name) and not archive_suffix(it.name)]:
        raise InputError(f"{closed[0]} is {FOREIGN_ARCHIVE}. Unpack it, and make a zip of it.")
    has_code = False
    for path in paths:
        with scratch_space() as scratch:
            (root,) = open_roots([str(path)], Unpacker(scratch, encoding))
            has_code |= any(it.may_hold_code or is_code(it.path) for it in root.entries)
    if not has_code:
        raise InputError("There is no source code in that upload, in any language that aicd reads.")


def _move(paths: Sequence[Path], folder: Path, name: str = "") -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for path in paths:
        shutil.move(path, folder / (name or path.name))
