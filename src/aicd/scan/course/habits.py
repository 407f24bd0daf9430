"""Find where a student's work departs from their own coding habits, in ways that anyone can check by eye."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from aicd.code.lexing import is_comment, split_regions
from aicd.output.text import counted
from aicd.scan.course.assignments import FileCode

SubmissionCode = tuple[FileCode, ...]


class Habit(NamedTuple):
    part: str
    """Where to look: in the `code` with its strings emptied, in the `comments`, or in the whole `text`."""
    ways: dict[str, str]
    """Each way to write it, as a pattern. The key completes "this student …", and `{}` quotes an example."""


_MARK = r"(?:#|//)"
_HABITS = [
    Habit(
        "code",
        {"writes `{}` with no space": r"\b(?:if|for|while)\(", "writes `{}` with a space": r"\b(?:if|for|while) \("},
    ),
    Habit(
        "code", {"writes `){{`": r"\)\{", "writes `) {{`": r"\) \{", "puts `{{` on a line of its own": r"\)\s*\n\s*\{"}
    ),
    Habit("code", {"writes `}} else`": r"\} ?else\b", "starts `else` on a new line": r"\}\s*\n\s*else\b"}),
    Habit(
        "code",
        {"assigns as in `{}`": r"^[ \t]*[\w.@]+ = \w+", "assigns with no spaces, as in `{}`": r"^[ \t]*[\w.@]+=\w+"},
    ),
    Habit(
        "code",
        {"compares as in `{}`": r"\w+ (?:[=!<>]=+) \w+", "compares with no spaces, as in `{}`": r"\w+[=!<>]=+\w+"},
    ),
    Habit("code", {"does sums as in `{}`": r"\w+ [+*%-] \w+", "does sums with no spaces, as in `{}`": r"\w+[+*%-]\w+"}),
    Habit(
        "code",
        {"puts a space after a comma, as in `{}`": r"\w+, \w+", "puts no space after a comma, as in `{}`": r"\w+,\w+"},
    ),
    Habit(
        "code",
        {
            "counts with `{}`": r"\w+\+\+",
            "adds with `{}`": r"\w+ ?\+= ?1\b",
            "adds in full, as in `{}`": r"\b(\w+) ?= ?\1 ?\+ ?1\b",
        },
    ),
    Habit(
        "code",
        {
            "names variables like `{}`": r"\b[a-z]+(?:[A-Z][a-z]+)+(?= ?=[^=])",
            "names variables with underscores, like `{}`": r"\b[a-z]+(?:_[a-z]+)+(?= ?=[^=])",
        },
    ),
    Habit("code", {"puts strings in single quotes": r"''", "puts strings in double quotes": r'""'}),
    Habit("code", {"declares with `var`": r"\bvar \w", "declares with `let` or `const`": r"\b(?:let|const) \w"}),
    Habit("code", {"writes callbacks with `function`": r"\(function ?\(", "writes callbacks with `=>`": r"[\w)] ?=> "}),
    Habit(
        "code",
        {
            "formats text with f-strings": r"""\bf(?:''|"")""",
            "formats text with `.format`": r"\.format\(",
            "joins text with `+`": r"""(?:''|"") ?\+""",
        },
    ),
    Habit(
        "code",
        {
            "writes `return` with brackets": r"\breturn ?\(.*\);?$",
            "writes `return` without brackets": r"\breturn [\w\-]",
        },
    ),
    Habit(
        "code",
        {
            "indents with tabs": r"^\S.*\n\t",
            "indents by 2 spaces": r"^\S.*\n {2}\S",
            "indents by 4 spaces": r"^\S.*\n {4}\S",
        },
    ),
    Habit(
        "comments",
        {
            "starts comments with a space, as in `{}`": rf"^{_MARK} \w+",
            "starts comments with no space, as in `{}`": rf"^{_MARK}[A-Za-z]+",
        },
    ),
    Habit(
        "comments",
        {
            "starts comments with a capital, as in `{}`": rf"^{_MARK} ?[A-Z][a-z]+ \w+",
            "starts comments in lower case, as in `{}`": rf"^{_MARK} ?[a-z]+ \w+",
        },
    ),
    Habit(
        "comments",
        {
            "ends comments with a full stop": r"\w \w+\.(?:\"{3})?$",
            "ends comments without a full stop": r"\w \w+(?:\"{3})?$",
        },
    ),
    Habit("text", {"leaves spaces on empty lines": r"^[ \t]+$", "leaves empty lines empty": r"\n(?=\n)"}),
    Habit(
        "code",
        {"documents functions": r"\bdef .*:\s*\n\s*(?:#|$)", "leaves functions undocumented": r"\bdef .*:\s*\n *[a-z]"},
    ),
    Habit("code", {"adds type hints": r"\bdef .*\) ?->", "adds no type hints": r"\bdef .*\):"}),
]
_PATTERNS = [{way: re.compile(pattern, re.MULTILINE) for way, pattern in it.ways.items()} for it in _HABITS]
# A way of writing is a habit if it has this share of the uses. The counts are the fewest uses needed in the other work
# and in this work.
_HABIT_SHARE, _MIN_USES_ELSEWHERE, _MIN_USES_HERE = 0.8, 6, 3


class _Use(NamedTuple):
    count_: int
    example: str


def broken_habits(
    work: SubmissionCode,
    others: Sequence[SubmissionCode],
    answers: Sequence[SubmissionCode],
    classmates: Iterable[tuple[SubmissionCode, Sequence[SubmissionCode]]],
) -> list[str]:
    """Return a sentence for each habit of the student's other work that `work` breaks, the strongest first.

    `classmates` has the same two arguments for a few other students. A habit that they broke too is put down to the
    assignment.
    """
    by_class = Counter(number for theirs in classmates for number, _, _ in _changes(*theirs))
    sentences = []
    for number, usual, here in _changes(work, others):
        if by_class[number] < 3:
            before, now = _uses(others, number), _uses([work], number)
            in_answers = sum(_habit_in(_uses([it], number), 1) == here for it in answers)
            shown = sum(usual in _uses([it], number) for it in others)
            sentence = (
                f"In {counted(shown, 'other assignment')} this student {usual.format(before[usual].example)} "
                f"({_times(before, usual)}). Here the code {here.format(now[here].example)} ({_times(now, here)})"
                + (
                    f", as in {_some_of(in_answers, len(answers))} AI answers."
                    if 2 * in_answers > len(answers) > 1
                    else "."
                )
            )
            sentences.append((2 * in_answers > len(answers), min(before[usual].count_, 3 * now[here].count_), sentence))
    return [sentence for *_, sentence in sorted(sentences, reverse=True)]


def _changes(work: SubmissionCode, others: Sequence[SubmissionCode]) -> Iterator[tuple[int, str, str]]:
    """Yield the index of each habit that differs, with the student's usual way and the way in this work."""
    others = [it for it in others if {one.language for one in it} & {one.language for one in work}]
    for number in range(len(_HABITS)):
        usual, here = (
            _habit_in(_uses(others, number), _MIN_USES_ELSEWHERE),
            _habit_in(_uses([work], number), _MIN_USES_HERE),
        )
        if usual and here and usual != here:
            yield number, usual, here


def _habit_in(uses: dict[str, _Use], fewest: int) -> str | None:
    total = sum(it.count_ for it in uses.values())
    return next((way for way, it in uses.items() if it.count_ >= max(fewest, _HABIT_SHARE * total)), None)


def _uses(works: Iterable[SubmissionCode], number: int) -> dict[str, _Use]:
    uses: dict[str, _Use] = {}
    for way, use in (item for work in works for code in work for item in _uses_in(code)[number].items()):
        uses[way] = _Use(use.count_ + uses[way].count_, uses[way].example) if way in uses else use
    return uses


@lru_cache(maxsize=4096)
def _uses_in(file: FileCode) -> list[dict[str, _Use]]:
    pieces, code, comments = split_regions(file.text, file.language), [], []
    for at, piece in enumerate(pieces):
        if at % 2 and is_comment(pieces[at - 1], piece):
            comments.append(piece)
        code.append(piece if not at % 2 else "#" if comments and comments[-1] is piece else piece[-1] * 2)
    parts = {"text": file.text, "code": "".join(code), "comments": "\n".join(comments)}
    uses = []
    for habit, patterns in zip(_HABITS, _PATTERNS, strict=True):
        found = {way: [it[0] for it in pattern.finditer(parts[habit.part])] for way, pattern in patterns.items()}
        uses.append(
            {way: _Use(len(own), Counter(own).most_common(1)[0][0].strip()[:60]) for way, own in found.items() if own}
        )
    return uses


def _times(uses: dict[str, _Use], way: str) -> str:
    return f"{_some_of(uses[way].count_, sum(it.count_ for it in uses.values()))} times"


def _some_of(count: int, total: int) -> str:
    return f"all {total:,}" if count == total else f"{count:,} of {total:,}"
