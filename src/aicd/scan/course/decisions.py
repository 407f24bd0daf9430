"""What the reviewers decided about each student. The course keeps every decision in an SQLite file."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

import attrs

from aicd.core.errors import InputError
from aicd.output.text import listed
from aicd.recipe.migrations import DECISIONS_FORMAT
from aicd.scan.course.results import Course, Student
from aicd.scan.group.roster_files import folded, words_of

DECISIONS_FILE = "decisions.sqlite"
TO_TALK_TO = "to talk to"
STATUSES = (TO_TALK_TO, "cleared", "allowed use", "referred")
REOPENED = "reopened"
LONGEST_NOTE, LONGEST_NAME = 10_000, 100

_SCHEMA = """
CREATE TABLE IF NOT EXISTS decisions (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    thread TEXT NOT NULL,  -- The decisions about one student share it.
    time TEXT NOT NULL,
    reviewer TEXT NOT NULL,
    status TEXT NOT NULL,
    note TEXT NOT NULL,
    student TEXT NOT NULL,
    ids TEXT NOT NULL,  -- A JSON list.
    work TEXT NOT NULL  -- A JSON list of [assignment, checksum, was it a concern, was it theirs alone].
)
"""
_WAIT_SECONDS = 10
_LONGEST_ROW_NUMBER = 3
_NO_CODE = sha256().hexdigest()


class ReviewedSubmission(NamedTuple):
    """A submission as it was when a decision was made."""

    assignment: str
    checksum: str
    was_a_concern: bool
    was_unique: bool


@attrs.frozen
class Decision:
    number: int
    thread: str
    time: datetime
    reviewer: str
    status: str
    note: str
    student: str
    ids: tuple[str, ...]
    work: tuple[ReviewedSubmission, ...]

    @property
    def local_time(self) -> str:
        return f"{self.time.astimezone():%Y-%m-%d %H:%M %Z}"


@attrs.frozen
class Review:
    """The decisions about one student."""

    history: tuple[Decision, ...]
    """The decisions, the latest first."""
    reopened_because: str | None = None

    @property
    def latest(self) -> Decision:
        return self.history[0]

    @property
    def status(self) -> str:
        return REOPENED if self.reopened_because else self.latest.status


class Reviews(NamedTuple):
    by_student: dict[str, Review]
    unclaimed: list[Review]
    """The reviews of students who are no longer in the course."""


@attrs.frozen
class Decisions:
    """A course's stored decisions. Rows are only appended, so concurrent reviewers can't overwrite each other."""

    folder: Path

    def reviews(self, course: Course) -> Reviews:
        threads = defaultdict(list)
        for decision in self._all():
            threads[decision.thread].append(decision)
        if not threads:
            return Reviews({}, [])
        index, histories, unclaimed = _Index(course.students), defaultdict[Student, list[Decision]](list), []
        for history in threads.values():
            if student := index.subject_of(history[0]):
                histories[student] += history
            else:
                unclaimed.append(Review(tuple(history)))
        return Reviews({it.name: _review(it, history) for it, history in histories.items()}, unclaimed)

    def add(self, course: Course, student: Student, status: str, note: str, reviewer: str) -> None:
        if status not in STATUSES:
            raise InputError(f"Choose one of these decisions: {', '.join(STATUSES)}.")
        if not reviewer.strip():
            raise InputError("Give your name, so that the record shows who decided.")
        if len(note) > LONGEST_NOTE or len(reviewer) > LONGEST_NAME:
            raise InputError(f"A note may have at most {LONGEST_NOTE:,} characters, and a name {LONGEST_NAME}.")
        earlier = self.reviews(course).by_student.get(student.name)
        uses = Counter(it.checksum for one in course.students for it in one.hand_ins.values())
        work = [
            ReviewedSubmission(name, it.checksum, name in student.concerns, bool(it.code) and uses[it.checksum] == 1)
            for name, it in student.hand_ins.items()
        ]
        thread, time = earlier.latest.thread if earlier else uuid4().hex, datetime.now(UTC).isoformat("T", "seconds")
        row = (
            thread,
            time,
            reviewer.strip(),
            status,
            note.strip(),
            student.name,
            *map(json.dumps, (student.ids, work)),
        )
        with self._opened() as database:
            database.execute("INSERT INTO decisions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", row)

    def erase(self, review: Review) -> None:
        """Delete these decisions, and leave no trace of them in the file's free pages."""
        with self._opened() as database:
            database.execute("PRAGMA secure_delete = ON")
            database.executemany("DELETE FROM decisions WHERE thread = ?", {(it.thread,) for it in review.history})
            database.execute("VACUUM")

    def _all(self) -> list[Decision]:
        if not (self.folder / DECISIONS_FILE).exists():
            return []
        with self._opened() as database:
            rows = database.execute("SELECT * FROM decisions ORDER BY number DESC").fetchall()
        return [
            Decision(
                *(number, thread, datetime.fromisoformat(time), reviewer, status, note, student),
                tuple(json.loads(ids)),
                tuple(ReviewedSubmission(*it) for it in json.loads(work)),
            )
            for number, thread, time, reviewer, status, note, student, ids, work in rows
        ]

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        path = self.folder / DECISIONS_FILE
        try:
            with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)) as database:
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version > DECISIONS_FORMAT:
                    raise InputError(f"{path} was written by a newer aicd. Upgrade aicd to open this course.")
                if not version:
                    database.executescript(f"{_SCHEMA}; PRAGMA user_version = {DECISIONS_FORMAT}")
                yield database
        except sqlite3.Error as error:
            advice = (
                "Close any other program that has the file open, check that it can be written, and try again."
                if isinstance(error, sqlite3.OperationalError)
                else "Put a backup in its place, or move it out of the folder to go on without them."
            )
            raise InputError(f"The decisions in {path} can't be used: {error}. {advice}") from error


class _Index:
    """Finds the student that a decision is about by id, name and code, so that decisions survive a rename."""

    def __init__(self, students: Sequence[Student]) -> None:
        self._by_id, self._by_name, self._by_code = (defaultdict[str, list[Student]](list) for _ in range(3))
        for student in students:
            self._by_name[_name_key(student.name)].append(student)
            for number in student.ids:
                self._by_id[folded(number)].append(student)
            for it in student.hand_ins.values():
                self._by_code[it.checksum].append(student)

    def subject_of(self, decision: Decision) -> Student | None:
        """Return the student on whom two of id, name and code agree, or whom one of them identifies unambiguously."""
        with_id = {it for number in decision.ids for it in self._by_id[folded(number)]}
        named = set(self._by_name[_name_key(decision.student)])
        with_code = self._holders([it.checksum for it in decision.work if it.checksum != _NO_CODE])
        if student := _only(with_id & named) or _only(with_id & with_code) or _only(named & with_code):
            return student
        # A short id may be just a row number, and names with the same words in another order may be different people.
        long_ids = [folded(it) for it in decision.ids if len(it) > _LONGEST_ROW_NUMBER or not it.isdecimal()]
        by_id = _only(it for number in long_ids for it in self._by_id[number])
        by_name = _only(it for it in named if not decision.ids and _words(it.name) == _words(decision.student))
        by_code = self._holders([it.checksum for it in decision.work if it.was_unique])
        return by_id or by_name or _only(it for it in by_code if not (decision.ids and it.ids))

    def _holders(self, checksums: list[str]) -> set[Student]:
        """Return the students who handed in most of this code."""
        counts = Counter(it for checksum in checksums for it in self._by_code[checksum])
        return {it for it, count in counts.items() if 2 * count > len(checksums)}


def _only(students: Iterable[Student]) -> Student | None:
    distinct = set(students)
    return distinct.pop() if len(distinct) == 1 else None


def _words(name: str) -> list[str]:
    return list(words_of(name.rpartition(" (")[0] or name))


def _name_key(name: str) -> str:
    """Return the name without its id. Its words may come in any order, unless it is numbered."""
    words = _words(name)
    return " ".join(sorted(words) if all(map(str.isalpha, words)) else words) or name


def _review(student: Student, history: list[Decision]) -> Review:
    history.sort(key=lambda it: -it.number)
    # Checksums are compared without their assignments' names, which may have changed too.
    now, judged = {it.checksum for it in student.hand_ins.values()}, history[0].work
    concerns = {it.checksum for it in judged if it.was_a_concern}
    reason = None
    if changed := [it.assignment for it in judged if it.checksum not in now]:
        reason = f"Their code for {listed(changed)} has changed since the last decision."
    elif new := [name for name in student.concerns if student.hand_ins[name].checksum not in concerns]:
        reason = f"There is a new concern about {listed(new)} since the last decision."
    return Review(tuple(history), reason)
