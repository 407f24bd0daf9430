"""How common a habit or a piece of code is among classmates, the reference and the AI answers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from aicd.code.lexing import unspaced
from aicd.scan.explain.habits import HABITS, Habit, habits_of
from aicd.scan.explain.text_index import TextIndex
from aicd.scan.values.documents import Assignment, Submission

CLASSMATES, REFERENCE, ANSWERS = "classmates", "reference submissions", "AI answers"

_TOKEN = re.compile(r"\"[^\"]*\"|\B'[^']*'|\w+|[=!<>+*&|?:-]{2}|\S")
# It begins with a word, ends with a word or a bracket, and closes the brackets that it opens.
_PHRASE = re.compile(r"""(?=[^\W\d])(?:[^"'()\[\]]|[(\[][^"'()\[\]]*[)\]])+(?<=[\w)\]])""")
_PHRASE_TOKENS = (6, 4, 3, 1)
_SHORTEST_PHRASE = 7
_FEWEST_ANSWERS = 2
_SHARE_OF_ANSWERS = 0.25


class Tally(NamedTuple):
    group: str
    holders: int
    size: int

    def __str__(self) -> str:
        return f"{self.holders:,} of {self.size:,} {self.group}"


class _Group:
    """What each of some students or answers wrote, in all of their files."""

    def __init__(self, works: Sequence[Submission]) -> None:
        self.size = len(works)
        self._holders: dict[Habit | str, set[str]] = {habit: set() for habit in HABITS}
        self._names, texts = [work.name for work in works], []
        for work in works:
            pieces = [(piece.code, piece.language) for piece in work.documents]
            texts.append("\n".join(unspaced(code) for code, _ in pieces))
            for habit in {habit for piece in pieces for habit, _ in habits_of(*piece)}:
                self._holders[habit].add(work.name)
        self._index = TextIndex(texts)

    def holders(self, sign: Habit | str) -> set[str]:
        if isinstance(sign, str) and sign not in self._holders:
            self._holders[sign] = {self._names[at] for at in self._index.holding(sign)}
        return self._holders[sign]


class Peers:
    def __init__(self, judged: Assignment) -> None:
        sides = {CLASSMATES: judged.submissions, REFERENCE: judged.reference, ANSWERS: judged.answers}
        self._groups = {name: _Group(side) for name, side in sides.items()}
        holders = Counter(
            phrase
            for work in judged.answers
            for phrase in {
                unspaced(it) for piece in work.documents for line in piece.judged_lines for it in _runs(line)
            }
        )
        needed = max(_FEWEST_ANSWERS, _SHARE_OF_ANSWERS * len(judged.answers))
        self._answers_phrases = {phrase for phrase, count in holders.items() if count >= needed}

    def tallies(self, sign: Habit | str, student: str) -> tuple[Tally, ...]:
        """How many of each group have a habit, or a piece of code however it is spaced. The student doesn't count."""
        sign = unspaced(sign) if isinstance(sign, str) else sign
        tallies = [Tally(name, len(group.holders(sign)), group.size) for name, group in self._groups.items()]
        has_it = student in self._groups[CLASSMATES].holders(sign)
        tallies[0] = Tally(CLASSMATES, tallies[0].holders - has_it, tallies[0].size - 1)
        return tuple(it for it in tallies if it.size)

    def answers_phrases(self, line: str) -> list[str]:
        """The pieces of a line that several of the AI answers have."""
        return [it for it in _runs(line) if unspaced(it) in self._answers_phrases] if self._answers_phrases else []


def _runs(line: str) -> Iterator[str]:
    """Each few tokens in a row that read well alone, the longer first. None has a string, which a task may dictate."""
    tokens = list(_TOKEN.finditer(line))
    for size in _PHRASE_TOKENS:
        for first, last in zip(tokens, tokens[size - 1 :], strict=False):
            phrase = line[first.start() : last.end()]
            if len(phrase) >= _SHORTEST_PHRASE and _PHRASE.fullmatch(phrase):
                yield phrase
