"""The server's state for one course: its students and the results of its last check."""

import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from threading import Lock, Thread
from typing import Any, NamedTuple

from aicd.app.census import Census, take_census
from aicd.app.changes import changes_since_last_check
from aicd.core.events import progress
from aicd.scan.course.api import CourseFolder
from aicd.scan.course.cache import Cache, key_of, listing_of
from aicd.scan.course.decisions import Decisions
from aicd.scan.course.layout import CHOICES_FILE, Layout, read_layout
from aicd.scan.course.results import Course
from aicd.scan.reports.course.pages import template_values
from aicd.scan.values.findings import Passage

LEADS_ON_A_PAGE, REASONS_ON_THE_LIST = 20, 3
_SECONDS_TO_WAIT = 0.2
# Looking for changed files is slow in a large course, so there it is done only now and then.
_QUICK_SECONDS, _SECONDS_BETWEEN_SLOW_LOOKS = 0.05, 20


class Checked(NamedTuple):
    course: Course
    values: dict[str, Any]
    """The values for the templates."""
    changes: list[str]
    key: str
    """A hash of the files' names, sizes and times when the course was checked."""
    passages: dict[tuple[str, str], dict[str, list[Passage]]]
    """For each pair of students that has been opened, their matching code in each assignment."""


class ServedCourse:
    """One course's state. Only a job that holds `lock` may change it or its files. Decisions need no lock."""

    def __init__(self, name: str, folder: Path, open_folder: Callable[[], CourseFolder]) -> None:
        self.name, self.folder, self.open = name, folder, open_folder
        self.decisions, self.lock = Decisions(folder), Lock()
        self.census: Census | None = None
        self.checked: Checked | None = None
        self.case_files: dict[str, str] = {}
        self.was_opened = False
        self._key, self._looking, self._next_look = "", Thread(), 0.0

    @property
    def layout(self) -> Layout:
        return read_layout(self.folder)

    def find_students(self) -> Census:
        self.census = census = take_census(self.open(), self.census or Census())
        return census

    def check(self) -> Checked | None:
        """Judge the course if it has changed. Return None if the teacher has to settle something first."""
        self._look()
        key = self._key
        if self.checked and self.checked.key == key:
            return self.checked
        if self.find_students().unsettled:
            return None
        course = self.open().judge()
        values = template_values(course)
        values["reasons"].strongest = strongest = cache(values["reasons"].strongest)
        with progress("Looking for reasons", len(course.short_list)) as advance:
            for student in course.short_list:
                strongest(student, REASONS_ON_THE_LIST)
                advance(1)
        self.case_files = {}
        self.checked = Checked(course, values, changes_since_last_check(self.folder, course), key, {})
        return self.checked

    def is_outdated(self) -> bool:
        """Return whether files have changed since the check. In a large course, the answer may lag by a request."""
        if not self._looking.is_alive() and time.monotonic() >= self._next_look:
            looking = Thread(target=self._look, daemon=True)
            looking.start()
            self._looking = looking
            looking.join(0 if self._next_look else _SECONDS_TO_WAIT)
        return not self.checked or self.checked.key != self._key

    def mark_changed(self) -> None:
        self._key = ""

    def forget(self) -> None:
        """Drop every copy of the students' work, from memory and from the cache."""
        self.census, self.checked, self.case_files = None, None, {}
        Cache(self.folder).forget()

    def _look(self) -> None:
        started = time.thread_time()
        try:
            layout = self.layout
            paths = [*(it.path for it in layout.assignments), layout.roster, self.folder / CHOICES_FILE]
            self._key = key_of([key_of(listing_of(it.resolve())) for it in paths if it and it.exists()])
        except (OSError, ValueError):
            self.mark_changed()
        is_quick = time.thread_time() - started < _QUICK_SECONDS
        self._next_look = 0 if is_quick else time.monotonic() + _SECONDS_BETWEEN_SLOW_LOOKS
