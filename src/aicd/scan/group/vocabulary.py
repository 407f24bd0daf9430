"""What the name of a file or folder suggests that it is."""

import re
from pathlib import PurePosixPath

from aicd.scan.read.entries import archive_suffix, source_name


def _any_of(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


BUILD_FILES = _any_of(
    r"pyproject\.toml|setup\.(?:py|cfg)|package\.json|pom\.xml|build\.gradle(?:\.kts)?|cmakelists\.txt|cargo\.toml"
    r"|go\.mod|composer\.json|.*\.(?:sln|csproj)"
)
PROJECT_FILES = _any_of(
    BUILD_FILES.pattern + r"|requirements\.txt|makefile|__init__\.py|(?:main|app|program)\.\w+|index\.(?:[jt]sx?|php)"
)
REPOSITORY_FILES = _any_of(r"\.git(?:ignore|attributes)|licen[cs]e(?:[.-]\w+)*")
PUBLIC_PAPERS = _any_of(r"(?:licen[cs]e|copying|contributing|changelog|code_of_conduct)(?:\.md|\.txt|\.rst)?|\.github")
PROJECT_FOLDERS = _any_of(
    r"src|source|libs?|app|include|tests?|docs?|scripts|cmd|pkg|internal|utils?|core|bin|build|dist|vendor|public"
    r"|static|assets|data|examples|packages|frontend|backend|client|server|node_modules|\.?venv|\.github|\.idea|\.vscode"
)
FOLDERS_OF_PARTS = _any_of(r"apps|services|plugins|modules|crates|components|tools|samples|benchmarks|functions")
TOOL_FOLDERS = _any_of(r"__pycache__|\.(?:ipynb_checkpoints|idea|vscode|vs|github|venv|history|metadata|\w+_cache)")
PAPERWORK = _any_of(r"readme(?:\.\w+)?|index\.html?|(?:grades|gradebook|roster|manifest|\w*metadata)\.\w+")
SETTINGS = _any_of(r"\.[a-z][a-z_.-]{2,}")

_COLLECTIONS = _any_of(r"(?:.*[-_ ])?(?:submissions|students|handins)|submitted|abgaben|class|section[-_ ]?\w{1,3}")
_TASKS = (
    r"labs?|hw|homework|assign(?:ment)?|ex(?:ercise)?|task|proj(?:ect)?|prob(?:lem)?|p?set|ps|pa|week|day|part|step|q"
    r"|question|quiz|exam|midterm|final|test|prac(?:tical|tice)?|tut(?:orial)?|sheet|unit|lesson|chapter|module|period"
    r"|section|class|course|cs|csc|comp|solution|version|tp|td|aufgabe|blatt|uebung|übung|ejercicio|tarea|opdracht"
)
_TASK = _any_of(rf"(?:{_TASKS})(?:[-_ ]?\d+[a-z]?)?")
_MODULE = _any_of(
    r"[a-z]|main\d*|utils?|helpers?|common|config|constants|settings|models?|views?|types|cli|run|train|manage|conftest|lib"
    r"|notebooks|experiments|resources|res|target|out|web|www|js|starter|template|skeleton|solutions|(?:auto)?grader?"
    r"|server|client|database|db|functions|test_.*|.*_test|.*\.(?:test|spec|config)"
)
_MEETING_TIME = _any_of(
    r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri)(?:day)?|morning|afternoon|evening|\d{1,4} ?[ap]m)(?:[-_ ]?\d.*)?"
)
_LATE_WORK = _any_of(r"late(?:[-_ ]?(?:work|submissions?))?|resubmissions?|resubmitted|extensions")
_PERSON = _any_of(r"s|student|user|participant|candidate|group|team|anon")


def stem(name: str, *, is_folder: bool = False) -> str:
    """The name without its extension."""
    if suffix := archive_suffix(name):
        return name[: -len(suffix)] or name
    if is_folder:
        return name
    bare = source_name(name)
    return PurePosixPath(name[: len(bare)] if "." in bare and name.lower() != bare else name).stem


def is_collection(name: str) -> bool:
    """Whether a folder or archive is named as one that holds many students."""
    return bool(_COLLECTIONS.fullmatch(stem(name, is_folder=True)))


def is_task_word(word: str) -> bool:
    return bool(_TASK.fullmatch(word))


def is_meeting_time(name: str) -> bool:
    """Whether a folder is named for when a section meets."""
    return bool(_MEETING_TIME.fullmatch(stem(name, is_folder=True)))


def is_for_late_work(name: str) -> bool:
    return bool(_LATE_WORK.fullmatch(name))


def is_person_word(word: str) -> bool:
    return bool(_PERSON.fullmatch(word))


def could_be_a_student(word: str) -> bool:
    return not any(pattern.fullmatch(word) for pattern in (_TASK, _MODULE, PROJECT_FOLDERS, FOLDERS_OF_PARTS))
