"""How common a habit or a piece of code is among classmates, the reference and the model answers."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from aicd.code.lexing import unspaced
from aicd.scan.cohort.works import Work, Works
from aicd.scan.reasons.habits import Habit, habits_of
from aicd.scan.results import Tally

CLASSMATES, REFERENCE, ANSWERS = "classmates", "reference submissions", "model answers"

_TOKEN = re.compile(r"\"[^\"]*\"|\B'[^']*'|\w+|[=!<>+*&|?:-]{2}|\S")
# It begins with a word, ends with a word or a bracket, and closes the brackets that it opens.
_PHRASE = re.compile(r"""(?=[^\W\d])(?:[^"'()\[\]]|[(\[][^"'()\[\]]*[)\]])+(?<=[\w)\]])""")
_PHRASE_TOKENS = (6, 4, 3, 1)
_SHORTEST_PHRASE = 7
_FEWEST_ANSWERS = 2
_SHARE_OF_ANSWERS = 0.25


class _Writing:
    """What one student or answer wrote, in all of their files."""

    def __init__(self, work: Work) -> None:
        self._pieces = [(piece.excerpt.code, piece.language) for piece in work.pieces]

    @cached_property
    def text(self) -> str:
        return "\n".join(unspaced(code) for code, _ in self._pieces)

    @cached_property
    def habits(self) -> set[Habit]:
        return {habit for piece in self._pieces for habit, _ in habits_of(*piece)}

    def has(self, sign: Habit | str) -> bool:
        return sign in (self.text if isinstance(sign, str) else self.habits)


class Peers:
    def __init__(self, works: Works) -> None:
        self._students = {work.name: _Writing(work) for work in works.students}
        self._groups = {
            CLASSMATES: list(self._students.values()),
            REFERENCE: list(map(_Writing, works.reference)),
            ANSWERS: list(map(_Writing, works.answers)),
        }
        self._counts: dict[Habit | str, dict[str, int]] = {}
        holders = Counter(
            phrase
            for work in works.answers
            for phrase in {unspaced(it) for piece in work.pieces for line in piece.excerpt.lines for it in _runs(line)}
        )
        needed = max(_FEWEST_ANSWERS, _SHARE_OF_ANSWERS * len(works.answers))
        self._answers_phrases = {phrase for phrase, count in holders.items() if count >= needed}

    def tallies(self, sign: Habit | str, student: str) -> tuple[Tally, ...]:
        """How many of each group have a habit, or a piece of code however it is spaced. The student doesn't count."""
        sign = unspaced(sign) if isinstance(sign, str) else sign
        if sign not in self._counts:
            self._counts[sign] = {name: sum(it.has(sign) for it in group) for name, group in self._groups.items()}
        tallies = [Tally(name, count, len(self._groups[name])) for name, count in self._counts[sign].items()]
        tallies[0] = Tally(CLASSMATES, tallies[0].holders - self._students[student].has(sign), tallies[0].size - 1)
        return tuple(it for it in tallies if it.size)

    def answers_phrases(self, line: str) -> list[str]:
        """The pieces of a line that several of the model answers have."""
        return [it for it in _runs(line) if unspaced(it) in self._answers_phrases] if self._answers_phrases else []


def _runs(line: str) -> Iterator[str]:
    """Each few tokens in a row that read well alone, the longer first. None has a string, which a task may dictate."""
    tokens = list(_TOKEN.finditer(line))
    for size in _PHRASE_TOKENS:
        for first, last in zip(tokens, tokens[size - 1 :], strict=False):
            phrase = line[first.start() : last.end()]
            if len(phrase) >= _SHORTEST_PHRASE and _PHRASE.fullmatch(phrase):
                yield phrase
