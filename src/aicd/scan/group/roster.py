"""Find a roster's students in file names."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from aicd.core.platforms import NAME_LENGTH, Person
from aicd.scan.group.roster_files import WORD, folded, words_of

_MAX_WORDS = 8
# A shorter number in a file's name is more likely a task's than a student's.
_ID_DIGITS = 3
_LONG_ID_DIGITS = 5


class Mention(NamedTuple):
    """A student mentioned in a file name. The text fields are empty if an id identifies the student."""

    row: int
    """The student's position in the roster."""
    before: str = ""
    spelling: str = ""
    after: str = ""


class Roster:
    def __init__(self, students: list[Person]) -> None:
        self.students = students
        self._by_words: dict[str, set[int]] = defaultdict(set)
        self._by_id: dict[str, set[int]] = defaultdict(set)
        for row, student in enumerate(students):
            for key in _spellings(student):
                if not key.isdecimal():
                    self._by_words[key].add(row)
            for number in student.ids:
                self._by_id[id_key(number)].add(row)
                self._by_id[id_key(number.partition("@")[0])].add(row)

    def find(self, text: str, ids: Sequence[str] = ()) -> Mention | None:
        """Return the one student whom a name refers to. `ids` are those that a platform gives with the name."""
        text = folded(text[:NAME_LENGTH])
        words, runs = WORD.findall(text), list(self._runs(text))
        named = set.intersection(*(rows for rows, _ in runs)) if runs else set()
        # A short number is an id only if it is the whole name, or tells namesakes apart. `ann` may be anybody's name.
        numbers = [it for it in re.findall(r"\d+", text) if len(it) >= _LONG_ID_DIGITS]
        numbers += [it for it in words if it.isdecimal() and (len(it) >= _ID_DIGITS or len(named) > 1)]
        given = [*ids, *numbers, *re.findall(r"^.*[\d@].*", text)]
        proofs = {row: it for it in given for row in self._by_id.get(id_key(it), ())}
        proven = proofs.keys() & named if runs else proofs.keys()
        if len(proven) == 1:
            return Mention(*proven)
        if len(named) != 1 or any(len(it) >= _LONG_ID_DIGITS for it in proofs.values()):
            return None
        start, end = runs[0][1][0], runs[-1][1][1]
        return Mention(named.pop(), text[:start], text[start:end], text[end:])

    def _runs(self, text: str) -> Iterator[tuple[set[int], tuple[int, int]]]:
        """Yield the roster rows and the span of each run of words that is a name or an id. The longest run wins."""
        words, covered = list(WORD.finditer(text)), 0
        for start in range(len(words)):
            for stop in range(min(start + _MAX_WORDS, len(words)), max(start, covered), -1):
                if rows := self._by_words.get("".join(it[0] for it in words[start:stop])):
                    yield rows, (words[start].start(), words[stop - 1].end())
                    covered = stop
                    break


def id_key(number: str) -> str:
    """Return the form in which ids are compared. A spreadsheet drops the zeros at the start of a number."""
    return number.lstrip("0") if number.isdecimal() else folded(number)


def _spellings(student: Person) -> Iterator[str]:
    """Yield the ways to write the student without separators: the name in any rotation, and each id."""
    words = words_of(student.name)
    yield from ("".join(words[at:] + words[:at]) for at in range(len(words)))
    if len(words) > 2:
        last, comma, given = student.name.partition(",")
        first, family = ("".join(words_of(given)[:1]), "".join(words_of(last))) if comma else (words[0], words[-1])
        yield from (first + family, family + first)
    for number in student.ids:
        yield from ("".join(words_of(number)), "".join(words_of(number.partition("@")[0])))
