"""Build the question to ask about an assignment of a course."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from aicd.code.exclusions import installed_folder
from aicd.code.languages import language_of_path
from aicd.core.errors import InputError
from aicd.scan.answers.prompts import Question, read_question
from aicd.scan.course.assignments import part_paths
from aicd.scan.course.layout import ANSWERS, STARTER, AssignmentFolder
from aicd.scan.read.archives import Unpacker
from aicd.scan.read.roots import open_archives, open_roots
from aicd.scan.read.scratch import scratch_space


def question_about(assignment: AssignmentFolder, language: str | None = None, encoding: str | None = None) -> Question:
    """Return an assignment's task with its starter code. The language defaults to that of the submissions."""
    if not assignment.task:
        raise InputError(f"The assignment {assignment.name} has no task.md.")
    starter = part_paths(assignment, STARTER)
    return read_question(assignment.task, starter, language or language_handed_in(assignment, encoding), encoding)


def answers_folder(assignment: AssignmentFolder) -> Path:
    return next((it for it in assignment.parts(ANSWERS) if it.is_dir()), assignment.path / ANSWERS)


def language_handed_in(assignment: AssignmentFolder, encoding: str | None = None) -> str | None:
    """Return the most common language among the students' files, going by their names alone."""
    paths: list[str] = []
    # A damaged export is reported when the course is judged.
    with scratch_space() as scratch, suppress(InputError):
        unpacker = Unpacker(scratch, encoding)
        for root in open_roots([str(it.absolute()) for it in assignment.handed_in], unpacker):
            paths += (it.inner_path for it in open_archives(root, unpacker).entries)
    return commonest_language(paths)


def commonest_language(paths: Iterable[str]) -> str | None:
    # C and C++ share the ending of headers.
    languages = Counter(language_of_path(it) for it in paths if not (it.endswith(".h") or installed_folder(it)))
    return next((name for name, _ in languages.most_common() if name), None)
