"""The courses that one server shows."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from aicd.app.jobs import Job
from aicd.app.served_course import ServedCourse
from aicd.app.uploads import folder_name
from aicd.core.errors import InputError
from aicd.detector.saved import Detector
from aicd.scan.arguments import check_encoding
from aicd.scan.course.api import open_course
from aicd.scan.read.entries import as_text


class Workspace:
    """The courses being served: the one in `folder` or, without that, each one in `~/aicd-courses`."""

    def __init__(
        self, folder: Path | None, detector: Detector, exclude: Iterable[str] = (), encoding: str | None = None
    ) -> None:
        check_encoding(encoding)
        self.only, self.encoding = folder.resolve() if folder else None, encoding
        self.home = Path.home() / "aicd-courses"
        self.jobs: dict[str, Job] = {}
        self._open = partial(open_course, detector=detector, exclude=tuple(exclude), encoding=encoding)
        self._served: dict[Path, ServedCourse] = {}
        if self.only:
            if self.only.is_file():
                raise InputError(f"{folder} is a file. Name a folder for the course, and add the export in the app.")
            # Each folder in a course is an assignment, which the app can delete.
            if self.home.resolve().is_relative_to(self.only):
                raise InputError(f"{self.only} holds more than one course's files. Name the course's own folder.")
            self.only.mkdir(mode=0o700, parents=True, exist_ok=True)

    def folders(self) -> dict[str, Path]:
        found = [self.only] if self.only else sorted(self.home.glob("[!.]*/"))
        return {as_text(it.name): it for it in found}

    def course(self, name: str) -> ServedCourse | None:
        if not (folder := self.folders().get(name)):
            return None
        return self._served.setdefault(folder, ServedCourse(name, folder, partial(self._open, folder)))

    def make_course(self, typed: str) -> str:
        name = folder_name(typed, "course")
        if name.casefold() in map(str.casefold, self.folders()):
            raise InputError(f"There is a course called {name} already.")
        self.home.mkdir(mode=0o700, exist_ok=True)
        (self.home / name).mkdir()
        return name
