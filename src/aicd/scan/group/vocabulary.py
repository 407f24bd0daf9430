"""Guess from its name what a file or folder is."""

import re
from collections.abc import Callable


def _any_of(pattern: str) -> Callable[[str], bool]:
    matches = re.compile(pattern, re.IGNORECASE).fullmatch
    return lambda name: bool(matches(name))


is_build_file = _any_of(
    r"pyproject\.toml|setup\.(?:py|cfg)|package\.json|pom\.xml|build\.gradle(?:\.kts)?|cmakelists\.txt|cargo\.toml"
    r"|go\.mod|composer\.json|.*\.(?:sln|csproj)"
)
is_project_file = _any_of(
    r"requirements\.txt|makefile|__init__\.py|(?:main|app|program)\.\w+|index\.(?:[jt]sx?|php)"
    r"|\.git(?:ignore|attributes)|licen[cs]e(?:[.-]\w+)*"
)
is_project_folder = _any_of(
    r"src|source|libs?|app|include|tests?|docs?|scripts|cmd|pkg|internal|utils?|core|bin|build|dist|vendor|public"
    r"|static|assets|data|examples|packages|frontend|backend|client|server|node_modules|\.?venv"
)
is_tool_folder = _any_of(r"__pycache__|\.(?:ipynb_checkpoints|idea|vscode|vs|github|venv|history|metadata|\w+_cache)")
is_table_or_page = _any_of(r".*\.(?:[ct]sv|xls.?|ods|numbers|db|html?|md|jsonl?|sarif|xml|ya?ml|toml|ini|cfg|log)")
is_collection = _any_of(r"(?:.*[-_ ])?(?:submissions|students|handins)|submitted|abgaben|class|section[-_ ]?\w{1,3}")
_LATE = r"late(?:[-_ ]?(?:work|submissions?))?|resubmissions?|resubmit(?:ted)?|extensions"
is_for_late_work = _any_of(_LATE)
is_teaching_material = _any_of(
    r"(?:(?:hw|lab|my|model|sample|final)\d*[-_ ]?)?"
    r"(?:starter|template|skeleton|solutions?|tests|(?:auto)?grader|rubric|grades|handout|instructions|syllabus|slides)"
    r"(?:[-_ ]?(?:code|files|final|v?\d+))?"
)
is_person_word = _any_of(r"s|student|user|participant|candidate|group|team|anon")
is_meeting_time = _any_of(
    r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri)(?:day)?|morning|afternoon|evening|\d{1,4} ?[ap]m)(?:[-_ ]?\d.*)?"
)
is_task_name = _any_of(
    r"(?:labs?|hw|homework|assign(?:ment)?|ex(?:ercise)?|task|proj(?:ect)?|prob(?:lem)?|p?set|ps|pa|week|day|part|step|q"
    r"|question|quiz|exam|midterm|final|test|prac(?:tical|tice)?|tut(?:orial)?|sheet|unit|lesson|chapter|module|period"
    r"|section|class|course|cs|csc|comp|solution|version|tp|td|aufgabe|blatt|uebung|übung|ejercicio|tarea|opdracht)"
    r"(?:[-_ ]?\d+[a-z]?)?"
)
_is_part_name = _any_of(
    r"[a-z]|main\d*|helpers?|common|config|constants|settings|models?|views?|types|cli|run|train|manage|conftest|readme"
    r"|notebooks|experiments|resources|res|target|out|web|www|js|starter|template|skeleton|solutions|(?:auto)?grader?"
    r"|database|db|functions|apps|services|plugins|modules|crates|components|tools|samples|benchmarks"
    r"|test_.*|.*_test|.*\.(?:test|spec|config)"
)


def without_lateness(name: str) -> str:
    """Return `NAME` for `NAME_late` or `NAME (resubmission)`."""
    return re.sub(rf"(?<=\w)[-_ (]{{1,3}}(?:{_LATE})\)?$", "", name, flags=re.IGNORECASE)


def could_be_a_student(name: str) -> bool:
    """Return False for the usual name of a task, or of a part of a program."""
    return not (is_task_name(name) or _is_part_name(name) or is_project_folder(name))
