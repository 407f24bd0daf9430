"""Deleting everything that a course holds about one student."""

import csv
import io
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import combinations
from pathlib import Path, PurePosixPath

from aicd.app.pruning import Pruner
from aicd.app.uploads import WAITING
from aicd.core.errors import InputError
from aicd.core.events import progress
from aicd.core.platforms import Person
from aicd.output.files import remove_drafts, replacing
from aicd.scan.course.api import CourseFolder
from aicd.scan.course.assignments import gathered_files
from aicd.scan.course.decisions import DECISIONS_FILE
from aicd.scan.course.layout import CHOICES_FILE, AssignmentFolder, Choices, write_choices
from aicd.scan.course.students import TrackedStudent
from aicd.scan.group.roster import Roster
from aicd.scan.group.roster_files import folded, read_students, table_rows, words_of
from aicd.scan.read import limits
from aicd.scan.read.entries import Entry, as_text, is_clutter
from aicd.scan.read.scratch import scratch_folder

# A shorter number in a table may be a grade, and not an id.
_MIN_ID_LENGTH = 5
_MAX_NAME_CELLS = 12


class Eraser:
    """Removes a student's files, and their rows in the roster and in the tables that came with an export."""

    def __init__(
        self, course: CourseFolder, student: TrackedStudent, everyone: Sequence[TrackedStudent], *, groups: bool
    ) -> None:
        """Prepare to erase a student. With `groups`, their group work is erased too."""
        self._course, self._student, self._groups = course, student, groups
        self._name = without_id(student.name)
        self._has_namesake = sum(without_id(it.name) == self._name for it in everyone) > 1
        self._ids = {folded(it).lstrip("0") for it in student.ids} - {""}
        self._position = list(everyone).index(student)
        self._names = Roster([Person(without_id(it.name), tuple(it.ids)) for it in everyone])

    def erase(self) -> list[str]:
        """Erase the student, and return the files that were kept although they may mention them."""
        layout, kept = self._course.layout, []
        # A killed process may have left copies of an export.
        remove_drafts(layout.folder)
        for waiting in layout.folder.glob(f"{WAITING}*"):
            shutil.rmtree(waiting)
        assignments = [it for it in layout.assignments if it.handed_in]
        with progress("Deleting their files", len(assignments)) as advance:
            for assignment in assignments:
                kept += [f"{assignment.name}: {it}" for it in self._erase_from(assignment)]
                advance(1)
        if layout.roster and (self._is_elsewhere(layout.roster) or not self._erase_from_roster(layout.roster)):
            kept.append(layout.roster.name)
        self._erase_choices()
        own = {*(it.path.name for it in layout.assignments), DECISIONS_FILE, CHOICES_FILE}
        others = [it.name for it in layout.folder.iterdir() if it.name not in own and it.stem.lower() != "roster"]
        return kept + [as_text(it) for it in sorted(others) if it == ".git" or not is_clutter(it)]

    def _erase_from(self, assignment: AssignmentFolder) -> Iterator[str]:
        shared = self._student.in_groups.get(assignment.name)
        theirs = {self._student.own.get(assignment.name), shared if self._groups else None} - {None}
        if shared and not self._groups:
            yield f"the group's submission {shared}"
        with gathered_files(assignment, self._course.settings(assignment)) as (gathered, _):
            entries = [it for it in gathered.entries if it.real_path]
        listed = (*assignment.handed_in, *assignment.updates)
        if any(map(self._is_elsewhere, listed)):
            yield "the files that a link points to"
        items = [it.resolve() for it in listed if not self._is_elsewhere(it)]
        own, others, edits = [], [], {}
        for entry in entries:
            if entry.submission in theirs or (not entry.submission and self._is_named_in(entry.inner_path)):
                own.append(entry)
            else:
                others.append(entry)
        for entry in (it for it in others if not it.submission):
            if entry.path.lower().endswith((".csv", ".tsv")) and entry.size <= limits.ROSTER_BYTES:
                edits[_path(entry)] = self._table_without_them
            elif entry.path.lower().endswith(".yml") and entry.size <= limits.ROSTER_BYTES:
                edits[_path(entry)] = partial(_records_without, own)
            elif not entry.path.endswith("/"):
                yield entry.inner_path
        tops = {PurePosixPath(as_text(it.as_posix())) for it in items}
        pruner = Pruner(_widened(own, others, tops), edits, self._course.common.encoding)
        for item in items:
            pruner.prune(item)
            # An update that held only their work leaves an empty folder.
            if not item.exists() and item.parent.name.isdecimal() and item.parent != assignment.path.resolve():
                with suppress(OSError):
                    item.parent.rmdir()

    def _is_elsewhere(self, path: Path) -> bool:
        return not path.resolve().is_relative_to(self._course.layout.folder.resolve())

    def _is_named_in(self, path: str) -> bool:
        return any(it and it.row == self._position for it in map(self._names.find, path.split("/")))

    def _is_their_row(self, row: Sequence[str]) -> bool:
        cells = {re.sub(r"\.0+$", "", folded(it).strip(" #'")).lstrip("0") for it in row}
        ids = {it for it in self._ids if it in cells or any(cell.endswith(f" {it}") for cell in cells)}
        words = [words_of(it) for it in row[:_MAX_NAME_CELLS] if it]
        names = [*words, *(first + second for first, second in combinations(words, 2))]
        wanted = words_of(self._name)
        is_named = any(sorted(it) == sorted(wanted) or "".join(it) == "".join(wanted) for it in names if it)
        is_proof = any(len(it) >= _MIN_ID_LENGTH for it in ids & cells)
        return is_proof or (is_named and (bool(ids) or not self._has_namesake))

    def _table_without_them(self, data: bytes) -> bytes:
        with scratch_folder() as folder, suppress(InputError):
            (path := folder / "table").write_bytes(data)
            rows = table_rows(path, self._course.common.encoding)
            if len(kept := [it for it in rows if not self._is_their_row(it)]) < len(rows):
                csv.writer(text := io.StringIO()).writerows(kept)
                return text.getvalue().encode("utf-8-sig")
        return data

    def _erase_from_roster(self, roster: Path) -> bool:
        """Remove the student from the roster, and return whether that succeeded. A workbook becomes a CSV file."""
        encoding = self._course.common.encoding
        before = read_students(roster, encoding)
        theirs = [it for it in before if str(it) == self._student.name or self._is_their_row([it.name, *it.ids])]
        if not theirs:
            return True
        if len(theirs) == len(before):
            roster.unlink()
            return True
        target = roster.with_suffix(".csv")
        with suppress(InputError):
            with replacing(target) as draft:
                draft.write_bytes(self._table_without_them(roster.read_bytes()))
                shutil.copymode(roster, draft)
                if len(theirs) > 1 or len(read_students(draft, encoding)) != len(before) - 1:
                    raise InputError("It is not clear which row is theirs.")
            if not roster.samefile(target):
                roster.unlink()
            return True
        return False

    def _erase_choices(self) -> None:
        layout, student = self._course.layout, self._student
        gone = {f"{it}/{name}" for it, name in (student.own | (student.in_groups if self._groups else {})).items()}
        students = {
            key: kept
            for key, names in layout.choices.students.items()
            if key not in gone and (kept := tuple(it for it in names if it != student.name and it not in student.ids))
        }
        if students != layout.choices.students:
            write_choices(layout.folder, Choices(layout.choices.groups, students))


def without_id(name: str) -> str:
    return name.rpartition(" (")[0] or name


def _path(entry: Entry) -> PurePosixPath:
    return PurePosixPath(as_text(entry.real_path))


def _widened(own: list[Entry], others: list[Entry], tops: set[PurePosixPath]) -> set[PurePosixPath]:
    """Return the largest folders and archives that hold nobody else's work, so that unlisted files go too."""
    shared = {it for entry in others for it in (_path(entry), *_path(entry).parents)}
    doomed = set()
    for path in map(_path, own):
        # Some files are listed in parts, as a notebook with two languages is.
        path = path.with_name(re.sub(r"(?<=\w)#\w+$", "", path.name)) if path.suffix.count("#") else path
        while path not in tops and path.parent not in shared and not tops.isdisjoint(path.parents):
            path = path.parent
        doomed.add(path)
    return doomed


def _records_without(own: list[Entry], data: bytes) -> bytes:
    """Return a YAML mapping without the records named after these files' folders, as Gradescope's are."""
    names = {it.own_path.partition("/")[0].partition(".")[0].encode() for it in own} - {b""}
    records = re.split(rb"(?m)^(?=[^\s-])", data)
    return b"".join(it for it in records if re.split(rb"[.:]", it.lstrip(b"'\""))[0] not in names)
