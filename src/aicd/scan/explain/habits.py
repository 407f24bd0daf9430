"""Coding habits that anyone can check by eye. Each is more common either in AI code or in human code."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from aicd.code.lexing import is_comment, split_regions


class Habit(NamedTuple):
    description: str
    is_models: bool
    part: str
    """Where to look: in the `comments`, in the `code` without its comments and strings, or in the whole `text`."""
    pattern: str
    fewest: int = 1


_MARK = r"(?:#|//)"
HABITS = (
    Habit("It has documentation comments", True, "comments", r'^(?:""".*\w|"""\n *\w|/\*\*\s|/// )', 2),
    Habit("Its comments are capitalised phrases", True, "comments", rf"^{_MARK} [A-Z][a-z]+ [a-z]+ \w", 3),
    Habit("Its comments number the steps", True, "comments", rf"^{_MARK} (?:Step )?\d[.:)] \w", 3),
    Habit(
        "It has section headings drawn with dashes or equals signs", True, "comments", rf"^{_MARK} ?[-=\u2500]{{3,}}", 2
    ),
    Habit("It has arrows, long dashes or emoji", True, "text", "[\u2014\u2192\u2705\u2713\u274c\U0001f300-\U0001faff]"),
    Habit("Its functions have type hints", True, "code", r"^[ \t]*def .*\) -> \S", 2),
    Habit("It marks helper functions as private", True, "code", r"^[ \t]*def _[a-z]"),
    Habit("It raises errors of its own", True, "code", r"\b(?:raise [A-Z]\w+\(|throw new \w|throw std::)", 2),
    Habit("It has code that was commented out", False, "comments", rf"^{_MARK}\s*[\w.:<\[\] ]{{1,40}}(?:\w\(.*\)|;)$"),
    Habit("Its comments start with no space", False, "comments", rf"^{_MARK}[A-Za-z]", 2),
    Habit(
        "It has notes to its author", False, "comments", r"\?\?|\b(?:idk|not sure|doesn'?t work|I (?:think|tried))\b"
    ),
    Habit("Some commas have no space after them", False, "code", r"\w,\w", 3),
    Habit("Some comparisons have a space on one side only", False, "code", r"\w(?:[=!<>]=) | (?:[=!<>]=)\w"),
    Habit("It compares with true or false", False, "code", r"[=!]= ?(?:[Tt]rue|[Ff]alse)\b"),
    Habit("Some lines end in stray spaces", False, "text", r"\S[ \t]+$", 3),
    Habit("It mixes tabs and spaces on a line", False, "text", r"^(?: +\t|\t+ {2,})\S", 2),
    Habit("It has gaps of three or more empty lines", False, "text", r"\S[ \t]*\n(?:[ \t]*\n){3}"),
)
_PATTERNS = {habit: re.compile(habit.pattern, re.MULTILINE) for habit in HABITS}


def habits_of(code: str, language: str) -> Iterator[tuple[Habit, list[int]]]:
    """Yield each habit that the code shows, with the zero-based lines that show it."""
    parts = _parts(code, language)
    for habit, pattern in _PATTERNS.items():
        text, lines, line, counted_to = parts[habit.part], [], 0, 0
        for match in pattern.finditer(text):
            line, counted_to = line + text.count("\n", counted_to, match.start()), match.start()
            lines.append(line)
        if len(lines := list(dict.fromkeys(lines))) >= habit.fewest:
            yield habit, lines


def _parts(text: str, language: str) -> dict[str, str]:
    """Return the whole text, its code and its comments, each with the original line numbers."""
    pieces = split_regions(text, language)
    code, comments = [], []
    for at, piece in enumerate(pieces):
        line_ends = "\n" * piece.count("\n")
        code.append(f'""{line_ends}' if at % 2 else piece)
        comments.append(piece if at % 2 and is_comment(pieces[at - 1], piece) else line_ends)
    return {"text": text, "code": "".join(code), "comments": "".join(comments)}
