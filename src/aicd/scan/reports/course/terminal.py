"""Print a judged term in the terminal."""

from collections.abc import Sequence
from contextlib import redirect_stdout
from typing import TextIO

from aicd.output.terminal import print_table, say
from aicd.output.text import counted
from aicd.scan.course.reasons import Reasons
from aicd.scan.course.results import Course, Student
from aicd.scan.reports.course import wording
from aicd.scan.reports.wording import ALIKE, LEADS

_MAX_EXPLAINED, _MAX_ROWS, _REASONS_EACH = 10, 20, 3


def write_table(course: Course, students: Sequence[Student], out: TextIO) -> None:
    """Print the short list, the grid of verdicts and the closest pairs. A report on one student names no other."""
    is_whole, reasons = len(students) == len(course.students), Reasons(course)
    with redirect_stdout(out):
        sizes = f"{counted(len(course.students), 'student')}, {counted(len(course.assignments), 'assignment')}"
        say(f"{course.name}: {sizes}", "bold")
        if is_whole:
            say(wording.headline(course), "bold")
        for student in (course.short_list if is_whole else students)[:_MAX_EXPLAINED]:
            say()
            say(f"{student.name}: {wording.IN_WORDS[student.verdict]}. {wording.sentence(student.reason)}", "bold")
            for name, text in reasons.strongest(student, _REASONS_EACH):
                say(f"  {name}: {text}")
            if student.concerns and not reasons.strongest(student, 1):
                say(f"  {wording.ONLY_THE_SCORE}")
        say()
        _print_grid(course, students)
        if is_whole:
            _print_pairs(course)
        for note in wording.notes(course):
            say(note)
        say(LEADS)


def _print_grid(course: Course, students: Sequence[Student]) -> None:
    names = [it.name for it in course.assignments]
    rows = [
        [it.name, it.verdict, it.rank or "-", *(wording.MARKS.get(it.verdicts.get(name, ""), "") for name in names)]
        for it in students[:_MAX_ROWS]
    ]
    print_table(["student", "verdict", "rank", *map(str, range(1, len(names) + 1))], rows, text_columns=2)
    say("; ".join(f"{number}: {name}" for number, name in enumerate(names, 1)))
    say("; ".join(f"{mark} {wording.IN_WORDS[verdict]}" for verdict, mark in wording.MARKS.items()))
    if len(students) > _MAX_ROWS:
        say(f"Not shown: {counted(len(students) - _MAX_ROWS, 'student')}. The page and the sheet list them all.")
    say()


def _print_pairs(course: Course) -> None:
    if pairs := wording.closest(course)[:_MAX_EXPLAINED]:
        say("Closest pairs", "bold")
        for pair in pairs:
            say(f"  {pair.first} and {pair.second}. {wording.pair_text(pair)}.")
        for cluster in wording.term_clusters(course):
            say(f"  Matching code links {len(cluster):,} students: {', '.join(cluster)}.")
        say(f"  {ALIKE}")
        say()
