"""Finding the students of a roster in the names of files."""

import re
from collections import defaultdict
from collections.abc import Iterator

from aicd.scan.group.roster_files import Student, folded

_MAX_WORDS = 8
# A shorter number in a file's name is more likely a task's than a student's.
_ID_DIGITS = 3
_LONG_ID_DIGITS = 5


class Roster:
    def __init__(self, students: list[Student]) -> None:
        self.students = students
        self._by_words: dict[str, set[Student]] = defaultdict(set)
        self._by_number: dict[str, set[Student]] = defaultdict(set)
        for student in students:
            for key in _keys(student):
                # A spreadsheet drops the zeros at the start of a number.
                (self._by_number[key.lstrip("0")] if key.isdecimal() else self._by_words[key]).add(student)

    def find(self, text: str, *, trust_numbers: bool = True) -> Student | None:
        """The one student whom the text names. Without `trust_numbers`, a number only tells namesakes apart."""
        words = folded(text[:300])
        named = self._named(words)
        numbers = re.findall(r"\d+", " ".join(words))
        numbered = {student: number for number in numbers for student in self._by_number.get(number.lstrip("0"), ())}
        if named:
            found = set.intersection(*named)
            if len(found) > 1:
                found &= {who for who, it in numbered.items() if len(it) >= _ID_DIGITS or it in words}
            elif trust_numbers and any(len(it) >= _LONG_ID_DIGITS and who not in found for who, it in numbered.items()):
                found = set()
        else:
            is_bare = len(words) == 1 or (len(words) == 2 and "." in text)
            found = {
                student
                for student, number in numbered.items()
                if trust_numbers
                and (len(number) >= _LONG_ID_DIGITS or (number in words and (is_bare or len(number) >= _ID_DIGITS)))
            }
        return next(iter(found)) if len(found) == 1 else None

    def with_id(self, number: str) -> Student | None:
        found = self._by_number.get(number.lstrip("0"), set())
        return next(iter(found)) if len(found) == 1 else None

    def _named(self, words: list[str]) -> list[set[Student]]:
        """For each run of words that is a name or an id, who it could be. `ann` doesn't count within `ann_lee`."""
        named, covered = [], 0
        for start in range(len(words)):
            for stop in range(min(start + _MAX_WORDS, len(words)), max(start, covered), -1):
                if students := self._by_words.get("".join(words[start:stop])):
                    named.append(students)
                    covered = stop
                    break
        return named


def _keys(student: Student) -> Iterator[str]:
    """The ways to write the student without separators: the name in any rotation, and each id."""
    words = folded(student.name)
    yield from ("".join(words[at:] + words[:at]) for at in range(len(words)))
    if len(words) > 2:
        last, comma, given = student.name.partition(",")
        first, family = ("".join(folded(given)[:1]), "".join(folded(last))) if comma else (words[0], words[-1])
        yield from (first + family, family + first)
    for number in student.ids:
        yield from filter(None, ("".join(folded(number)), "".join(folded(number.partition("@")[0]))))
