"""Reasons that a reader can check in a file: its habits, and the lines that it shares with the AI answers."""

from collections import Counter
from collections.abc import Sequence

import attrs

from aicd.output.text import counted, listed
from aicd.scan.explain.habits import Habit, habits_of
from aicd.scan.explain.lines import distinctive_lines, long_lines
from aicd.scan.values.documents import Assignment, Document, Submission
from aicd.scan.values.findings import quotation

_MAX_REASONS_PER_KIND = 3
# A habit that a larger share of the class has is due to the assignment, and doesn't point to AI.
_MAX_HABIT_SHARE = 1 / 3


@attrs.frozen
class Reason:
    """A sentence about something in a file that points to an AI or a human author."""

    text: str
    is_for_model: bool
    line: int
    """A position in the document's lines."""


class _Group:
    """Counts the submissions or answers that have each habit and each line."""

    def __init__(self, works: Sequence[Submission], noun: str, *, holds_the_student: bool = False) -> None:
        self._noun, self._own = noun, int(holds_the_student)
        self._holders = Counter(sign for work in works for sign in _signs_of(work))
        self.size = max(len(works) - self._own, 0)

    def count(self, sign: Habit | str) -> int:
        return max(self._holders[sign] - self._own, 0)

    def share(self, sign: Habit | str) -> float:
        return self.count(sign) / max(self.size, 1)

    def in_words(self, sign: Habit | str) -> str:
        return f"{self.count(sign) or 'none'} of {counted(self.size, self._noun)}"


def explain(documents: Sequence[Document], judged: Assignment | None = None) -> dict[str, list[Reason]]:
    """Return each document's reasons by path. With a class in `judged`, each says how many classmates share it."""
    judged = judged if judged and documents else Assignment(())
    classmates = _Group(judged.submissions, "classmate", holds_the_student=True)
    people, answers = (
        [classmates, _Group(judged.reference, "reference submission")],
        _Group(judged.answers, "AI answer"),
    )
    return {it.path: _reasons(it, people, answers) for it in documents}


def _reasons(document: Document, people: list[_Group], answers: _Group) -> list[Reason]:
    def of_people(sign: Habit | str) -> float:
        return max(group.share(sign) for group in people)

    def counts(sign: Habit | str) -> str:
        return listed([group.in_words(sign) for group in (answers, *people) if group.size] or [""])

    def is_borne_out(habit: Habit) -> bool:
        if habit.is_models:
            return of_people(habit) <= _MAX_HABIT_SHARE and (
                answers.share(habit) > of_people(habit) or not answers.size
            )
        return answers.share(habit) <= min(of_people(habit), _MAX_HABIT_SHARE)

    lines = _long_lines(document)
    rare = distinctive_lines(lines, answers.count, [(it.count, it.size) for it in people])
    reasons = [
        Reason(f"`{quotation(document.lines[lines[it]])}` is also in {counts(it)}.", True, lines[it])
        for it in rare[:_MAX_REASONS_PER_KIND]
    ]
    habits = [it for it in habits_of(document.code, document.language) if is_borne_out(it[0])]
    habits.sort(key=lambda it: of_people(it[0]) - answers.share(it[0]))
    for side in (True, False):
        for habit, places in [it for it in habits if it[0].is_models == side][:_MAX_REASONS_PER_KIND]:
            # No line may stand as an example on both sides.
            taken = {it.line for it in reasons if it.is_for_model != side}
            if free := [document.judged[at] for at in places if document.judged[at] not in taken]:
                others = f" That is true of {counts(habit)}." if counts(habit) else ""
                reasons.append(Reason(f"{habit.description} ({counted(len(places), 'place')}).{others}", side, free[0]))
    return reasons


def _long_lines(document: Document) -> dict[str, int]:
    return long_lines((at, document.lines[at]) for at in document.judged)


def _signs_of(work: Submission) -> set[Habit | str]:
    habits = {habit for it in work.documents for habit, _ in habits_of(it.code, it.language)}
    return habits | {line for it in work.documents for line in _long_lines(it)}
