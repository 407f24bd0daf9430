"""The real courses that term_courses.py wrote, with the model-written answers in course_answers.zip.

One model wrote all the answers. Its answers for the teacher and its planted ones were written independently of each
other and, except for the imitations, of any student's work. Lines of the starter code were then removed from both.
"""

from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

import aicd

DEVELOPMENT = ["ada-ruby", "ironhack-js", "kontur-csharp", "lambda-python", "stancode", "uw-py220"]
SET_ASIDE = ["ada-python", "cpack-c-1", "cpack-c-2", "holberton-c", "mate-java", "uw-py210", "woowacourse-java"]

Work = dict[str, str]
"""A submission: each file's text, by path."""


class Task(NamedTuple):
    submissions: dict[str, Work]
    starter: dict[str, Work]
    answers: dict[str, Work]
    """The five answers that a teacher would collect, if any were written for this task."""
    planted: dict[str, Work]
    """The answers that students would paste: two plain, two in a beginner's style, and two without comments."""
    imitations: dict[str, Work]
    """For some students, an answer by a model that was shown their earlier work and asked to imitate it."""


def read_course(top: Path, course: str) -> dict[str, Task]:
    tasks = {}
    for folder in sorted((top / course).iterdir()):
        submissions = {it.name: _read_work(it) for it in sorted((folder / "submissions").iterdir())}
        starter = {"starter": work} if (work := _read_work(folder / "starter")) else {}
        tasks[folder.name] = Task(submissions, starter, {}, {}, {})
    with ZipFile(Path(__file__).with_name("course_answers.zip")) as archive:
        for member in archive.namelist():
            side, of_course, task, answer, path = member.split("/", 4)
            if of_course == course:
                getattr(tasks[task], side).setdefault(answer, {})[path] = archive.read(member).decode()
    return tasks


def write_works(folder: Path, works: dict[str, Work]) -> None:
    for name, files in works.items():
        for path, text in files.items():
            (folder / name / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / name / path).write_text(text, encoding="utf-8", newline="")


def _read_work(folder: Path) -> Work:
    files = (it for it in sorted(folder.rglob("*")) if it.is_file())
    return {it.relative_to(folder).as_posix(): aicd.decode_source(it.read_bytes()) or "" for it in files}
