"""Read a course folder's layout: its assignments, its roster and its teacher's choices."""

import re
from collections.abc import Mapping
from pathlib import Path

import attrs
import tomli
import tomli_w

from aicd.core.errors import InputError
from aicd.output.files import replacing
from aicd.recipe.migrations import COURSE_FORMAT
from aicd.scan.group.vocabulary import is_teaching_material
from aicd.scan.read.entries import archive_suffix, as_text, is_archive, is_clutter, is_code

SUBMISSIONS, STARTER, ANSWERS, REFERENCE, KNOWN, TASK = (
    "submissions",
    "starter",
    "answers",
    "reference",
    "known",
    "task",
)
UPDATES = "updates"
CHOICES_FILE = "course.toml"
MAX_ASSIGNMENTS = 60

_ROSTER = re.compile(r"roster\.(?:csv|tsv|txt|xlsx|xls|ods)", re.IGNORECASE)


@attrs.frozen
class AssignmentFolder:
    name: str
    path: Path
    """A folder, or an export's archive."""

    @property
    def paths(self) -> list[Path]:
        """The real paths of its files, following links to it and to its parts."""
        links = (it for it in (*_items(self.path), *_items(self.path / UPDATES), *self.updates) if it.is_symlink())
        return [self.path.resolve(), *(it.resolve() for it in links if it.exists())]

    @property
    def task(self) -> Path | None:
        return next((it for it in _items(self.path) if it.name.lower() == f"{TASK}.md"), None)

    @property
    def is_set_up(self) -> bool:
        """Whether it has a task or one of an assignment's parts, or is a new folder with nothing in it yet."""
        has_parts = any(map(self.parts, (SUBMISSIONS, STARTER, ANSWERS, REFERENCE, KNOWN)))
        return bool(self.task or has_parts) or (self.path.is_dir() and not _items(self.path))

    def parts(self, name: str) -> list[Path]:
        """Return the folder or the archives that hold its starter code, answers, reference or known solutions."""
        return [
            it for it in _items(self.path) if _stem(it).lower() == name and (it.is_dir() or archive_suffix(it.name))
        ]

    @property
    def updates(self) -> list[Path]:
        """The folders and archives of later work, in order. A folder with only an archive in it gives that archive."""
        items = sorted(
            (it for it in _items(self.path / UPDATES) if it.is_dir() or is_archive(it.name)),
            key=lambda it: _natural(it.name),
        )
        return [own[0] if len(own := _items(it)) == 1 and is_archive(own[0].name) else it for it in items]

    @property
    def teachers_own(self) -> list[Path]:
        """The items in it that no student handed in."""
        parts = [it for name in (STARTER, ANSWERS, REFERENCE, KNOWN) for it in self.parts(name)]
        others = [it for it in _items(self.path) if is_teaching_material(it.stem) and it not in parts]
        return [*parts, *others, *filter(None, [self.task])]

    @property
    def handed_in(self) -> list[Path]:
        """The items that contain the students' work. Beside an export, only archives and folders count."""
        if not self.path.is_dir():
            return [self.path]
        teachers_own = self.teachers_own
        items = [it for it in _items(self.path) if it not in teachers_own and it.name != UPDATES]
        holders = [it for it in items if it.is_dir() or is_archive(it.name)]
        is_one_archive = [it.is_file() for it in holders] == [True] and not any(is_code(it.name) for it in items)
        return holders if self.parts(SUBMISSIONS) or is_one_archive else items


@attrs.frozen
class Choices:
    """The teacher's choices for cases that names alone leave ambiguous."""

    groups: Mapping[str, str] = attrs.Factory(dict)
    """For an assignment, how to find its submissions, as `--group` takes it."""
    students: Mapping[str, tuple[str, ...]] = attrs.Factory(dict)
    """For `ASSIGNMENT/SUBMISSION`, the student or students whose work it is."""


@attrs.frozen
class Layout:
    folder: Path
    assignments: tuple[AssignmentFolder, ...]
    roster: Path | None
    choices: Choices


def read_layout(folder: Path) -> Layout:
    """List a course's assignments, in the natural order of their names."""
    if folder.is_file() and is_archive(folder.name):
        raise InputError(f"Unpack {as_text(folder.name)} first. If it is one assignment's export, use aicd scan.")
    if not folder.is_dir():
        raise InputError(
            f"There is no folder {as_text(str(folder))!r}. A course has a folder or a zip for each assignment."
        )
    items = _items(folder)
    found = [AssignmentFolder(as_text(_stem(it)), it) for it in items if it.is_dir() or is_archive(it.name)]
    if (itself := AssignmentFolder(as_text(folder.resolve().name), folder)).parts(SUBMISSIONS):
        found = [itself]
    if len(found) > MAX_ASSIGNMENTS:
        raise InputError(
            f"{folder} has {len(found):,} assignments, and the limit is {MAX_ASSIGNMENTS}. "
            "If it holds one assignment's submissions, use aicd scan."
        )
    by_name: dict[str, AssignmentFolder] = {}
    for it in found:
        if (other := by_name.setdefault(it.name, it)) is not it:
            raise InputError(
                f"{other.path.name} and {it.path.name} are both the assignment {it.name}. "
                "Move the archive into the folder, or remove one of them."
            )
    rosters = [it for it in items if _ROSTER.fullmatch(it.name)]
    if len(rosters) > 1:
        raise InputError(f"{folder} has several rosters: {', '.join(it.name for it in rosters)}. Keep one.")
    ordered = sorted(found, key=lambda it: _natural(it.name))
    return Layout(folder, tuple(ordered), rosters[0] if rosters else None, _read_choices(folder / CHOICES_FILE))


def write_choices(folder: Path, choices: Choices) -> None:
    stored = {"format": COURSE_FORMAT, "groups": dict(choices.groups), "students": dict(choices.students)}
    with replacing(folder / CHOICES_FILE) as draft:
        draft.write_text(tomli_w.dumps(stored), encoding="utf-8")


def _read_choices(path: Path) -> Choices:
    if not path.is_file():
        return Choices()
    try:
        stored = tomli.loads(path.read_text(encoding="utf-8-sig"))
    except (tomli.TOMLDecodeError, UnicodeError) as error:
        raise InputError(f"{path} is not valid TOML in UTF-8: {error}") from None
    if stored.pop("format", COURSE_FORMAT) != COURSE_FORMAT:
        raise InputError(f"{path} was written by a newer aicd. Upgrade aicd to open this course.")
    groups, students = stored.pop("groups", {}), stored.pop("students", {})
    if isinstance(groups, dict) and isinstance(students, dict) and not stored:
        names = {key: tuple(it) if isinstance(it, list) else (it,) for key, it in students.items()}
        if all(own and all(isinstance(it, str) and it.strip() for it in own) for own in names.values()):
            return Choices({key: str(it) for key, it in groups.items()}, names)
    raise InputError(
        f'{path} may hold only [groups], with lines such as "01-loops" = "files", '
        'and [students], with lines such as "01-loops/SUBMISSION" = "NAME".'
    )


def _items(folder: Path) -> list[Path]:
    items = sorted(folder.iterdir()) if folder.is_dir() else []
    return [it for it in items if not (it.name.startswith(".") or is_clutter(it.name))]


def _stem(path: Path) -> str:
    return path.name if path.is_dir() else path.name[: len(path.name) - len(archive_suffix(path.name))]


def _natural(name: str) -> list[str | int]:
    return [int(part) if at % 2 else part.casefold() for at, part in enumerate(re.split(r"(\d+)", name))]
