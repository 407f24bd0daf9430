"""Build prompts in the styles in which students ask an AI to do their assignment."""

import re
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from aicd.code.decoding import decode_source
from aicd.core.errors import InputError
from aicd.scan.read.archives import Unpacker
from aicd.scan.read.scratch import scratch_space
from aicd.scan.read.templates import starter_code

MAX_CHARACTERS = 400_000

_STYLES = {
    "plain": "",
    "beginner": "Write it as a first-year student would, with simple code and few comments, so it looks like mine.",
    "terse": "Keep it as short as you can, and write no comments.",
    "commented": "Comment each step, so that I can follow it.",
    "casual": "Make it look as if a person wrote it in a hurry: short names, and nothing polished.",
    "thorough": "I want full marks, so handle the edge cases and follow good practice.",
}
_OPENINGS = (
    "Solve this programming assignment.",
    "Can you write the code for my homework? Here it is.",
    "I'm stuck on this exercise. Please give me a complete solution.",
    "Implement the following.",
    "This is due tonight. Write the whole program for me.",
)
_FORMAT = "Give each file in full, in a Markdown code block."
_DOCUMENT_STARTS = (b"%PDF", b"PK\x03\x04", b"{\\rtf")


class Prompt(NamedTuple):
    style: str
    text: str


class Question(NamedTuple):
    task: str
    """The task's text, followed by its starter code."""
    language: str | None

    @property
    def text(self) -> str:
        """The part that every prompt has."""
        return f"{self.task}\n\nThe language is {self.language}." if self.language else self.task

    @property
    def digest(self) -> str:
        return sha256(self.text.encode(errors="replace")).hexdigest()


def read_question(task: Path, templates: Sequence[str], language: str | None, encoding: str | None) -> Question:
    """Read a task and its starter code. `templates` are the files, folders and archives with the starter code."""
    parts = [read_task(task, encoding)]
    with scratch_space() as scratch:
        if starter := [_fenced("\n".join(lines)) for lines in starter_code(templates, Unpacker(scratch, encoding))]:
            parts += ["We were given this code to start from:", *starter]
    if len(text := "\n\n".join(parts)) > MAX_CHARACTERS:
        raise InputError(
            f"{task} and its starter code have over {MAX_CHARACTERS:,} characters, which is too much for a prompt. "
            "Give as starter code only the files that students edit."
        )
    return Question(text, language)


def read_task(path: Path, encoding: str | None) -> str:
    if path.is_dir() or not path.exists():
        raise InputError(f"There is no file {path}. Name a text file that holds the assignment.")
    with path.open("rb") as file:
        data = file.read(4 * MAX_CHARACTERS + 4)
    if data.startswith(_DOCUMENT_STARTS) or (task := decode_source(data, encoding)) is None:
        raise InputError(f"{path} is not a text file. Save the assignment as plain text or Markdown.")
    if not task.strip():
        raise InputError(f"{path} is empty.")
    return "\n".join(task.strip().splitlines())


def prompt(assignment: str, number: int) -> Prompt:
    """Return the prompt with this zero-based number. The first 30 all differ."""
    style = list(_STYLES)[number % len(_STYLES)]
    request = f"{_STYLES[style]} {_FORMAT}".strip()
    return Prompt(style, f"{_OPENINGS[number % len(_OPENINGS)]}\n\n{assignment}\n\n{request}")


def _fenced(code: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}\n{code}\n{fence}"
