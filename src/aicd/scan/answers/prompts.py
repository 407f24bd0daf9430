"""The ways in which students ask a model to do their assignment."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from aicd.code.decoding import decode_source
from aicd.core.errors import InputError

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


def assignment_text(task: str, starter: Sequence[Sequence[str]], language: str | None) -> str:
    """The part that every prompt has. `starter` holds the lines of each file that was handed out."""
    parts = [task]
    if starter:
        parts += ["We were given this code to start from:", *(_fenced("\n".join(lines)) for lines in starter)]
    if language:
        parts.append(f"The language is {language}.")
    if len(text := "\n\n".join(parts)) > MAX_CHARACTERS:
        raise InputError(
            f"The task and the starter code have over {MAX_CHARACTERS:,} characters, which is too much for a prompt. "
            "Give --template only the files that students edit."
        )
    return text


def prompt(assignment: str, number: int) -> Prompt:
    """The prompt with this number, from 0. The first 30 all differ."""
    style = list(_STYLES)[number % len(_STYLES)]
    request = f"{_STYLES[style]} {_FORMAT}".strip()
    return Prompt(style, f"{_OPENINGS[number % len(_OPENINGS)]}\n\n{assignment}\n\n{request}")


def _fenced(code: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}\n{code}\n{fence}"
