"""Measure `aicd course` on real terms, honest and with model-written answers planted in them.

    python benchmarks/course_quality.py COURSES [NAME...] [--draws 3]

COURSES is what term_courses.py wrote. By default this takes the held-out courses.
"""

import argparse
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from course_data import SET_ASIDE, Task, Work, read_course, write_works

import aicd
from aicd.scan.course.api import judge_term
from aicd.scan.course.assignments import ScannedAssignment, Settings, scan_assignment
from aicd.scan.course.layout import AssignmentFolder
from aicd.scan.course.results import Course
from aicd.scan.course.students import follow_students

CLASS_SIZE = 31
STYLES = ("plain", "beginner", "bare")
Changes = dict[str, dict[str, Work]]
"""For each assignment, the students whose work is replaced."""


class Term:
    """One class of a course. It scans an assignment again only if its work was replaced."""

    def __init__(self, detector: aicd.Detector, tasks: dict[str, Task], students: list[str]) -> None:
        self.detector, self.tasks, self.students = detector, tasks, students
        self._honest: dict[tuple[str, bool], ScannedAssignment] = {}

    def judged(self, changes: Changes, *, answers: bool) -> Course:
        scanned = []
        for name, task in self.tasks.items():
            works, key = {it: task.submissions[it] for it in self.students if it in task.submissions}, (name, answers)
            if name in changes:
                scanned.append(self._scanned(name, works | changes[name], answers))
            elif works:
                self._honest[key] = self._honest.get(key) or self._scanned(name, works, answers)
                scanned.append(self._honest[key])
        return judge_term("", scanned, follow_students({it.name: it.hand_ins for it in scanned}, {}), self.detector)

    def _scanned(self, name: str, works: dict[str, Work], answers: bool) -> ScannedAssignment:
        with TemporaryDirectory() as top:
            write_works(Path(top, "submissions"), works)
            write_works(Path(top), self.tasks[name].starter)
            write_works(Path(top, "answers"), self.tasks[name].answers if answers else {})
            return scan_assignment(AssignmentFolder(name, Path(top)), Settings("files"), self.detector)


def reformatted(work: Work) -> Work:
    """Return the work after a formatter if it is Python, and otherwise with other indents and no stray spaces."""

    def of_file(path: str, text: str) -> str:
        if path.endswith(".py"):
            command = [sys.executable, "-m", "ruff", "format", "--isolated", "-"]
            return subprocess.run(command, input=text, capture_output=True, text=True, check=False).stdout or text
        indents = ("\t", "    ") if "\t" in text else ("  ", "\t")
        return "".join(f"{line.rstrip().replace(*indents)}\n" for line in text.splitlines())

    return {path: of_file(path, text) for path, text in work.items()}


def with_other_work(term: Term, replaced: list[str]) -> list[str]:
    """Return the students who would still have two assignments of their own to be compared with."""
    others = [task.submissions for name, task in term.tasks.items() if name not in replaced]
    return [it for it in term.students if sum(it in submissions for submissions in others) >= 2]


def trials(term: Term, rng: Random) -> Iterator[tuple[str, bool, Changes]]:
    """Yield each way to cheat: its name, whether the teacher has AI answers, and the replaced work."""
    tasks = term.tasks
    for _ in STYLES:
        three = rng.sample(sorted(tasks), 3)
        donors = sorted(set.intersection(*(set(tasks[it].submissions) for it in three)).difference(term.students))
        if donors and (able := with_other_work(term, three)):
            student, donor = rng.choice(able), rng.choice(donors)
            yield "three tasks by another person", False, {it: {student: tasks[it].submissions[donor]} for it in three}
    names = [name for name, it in tasks.items() if it.planted]
    if len(names) < 3:
        return
    names = sorted(rng.sample(names, 3))
    able = with_other_work(term, names)

    def pasted(student: str, style: str, chosen: list[str]) -> Changes:
        own = {name: [it for key, it in tasks[name].planted.items() if key.startswith(style)] for name in chosen}
        return {name: {student: rng.choice(works)} for name, works in own.items()}

    for style in STYLES:
        yield f"three pasted tasks, {style}", True, pasted(rng.choice(able), style, names)
        yield f"three pasted tasks, {style}", False, pasted(rng.choice(able), style, names)
        yield "one pasted task", True, pasted(rng.choice(able), style, [rng.choice(names)])
    pasters = rng.sample(able, min(round(0.3 * len(term.students)), len(able)))
    many = {name: dict(zip(pasters, cycle(rng.sample(list(tasks[name].planted.values()), 6)))) for name in names}
    yield "30% of the class pastes three tasks", True, many


def harder_trials(detector: aicd.Detector, tasks: dict[str, Task], rng: Random) -> Iterator[tuple[str, Term, Changes]]:
    """Yield trials in which a student pastes every task of a short term, or has a model imitate their style."""
    planted = {name: it for name, it in tasks.items() if it.planted}
    imitated = {name: it.imitations for name, it in tasks.items() if it.imitations}
    imitators = sorted({student for own in imitated.values() for student in own})
    everyone = sorted({student for it in tasks.values() for student in it.submissions}.difference(imitators))
    students = rng.sample(everyone, min(CLASS_SIZE - 1, len(everyone)))
    short_term = Term(detector, planted, students)
    for key in next(iter(planted.values())).planted if planted else ():
        yield "every task pasted", short_term, {name: {students[0]: it.planted[key]} for name, it in planted.items()}
    for student in imitators:
        changes = {name: {student: own[student]} for name, own in imitated.items()}
        yield "three tasks imitated", Term(detector, tasks, [*students, student]), changes


def named_authors(term: Term, rng: Random) -> Iterator[str]:
    """Let five students each copy a classmate's work on one assignment, and yield whom the report names."""
    name = rng.choice(sorted(term.tasks))
    works = term.tasks[name].submissions
    present = [it for it in with_other_work(term, [name]) if it in works]
    rng.shuffle(present)
    authors = dict(list(zip(present[::2], present[1::2], strict=False))[:5])
    course = term.judged({name: {copier: works[author] for copier, author in authors.items()}}, answers=False)
    named = {
        frozenset((pair.first, pair.second)): it.likelier_author
        for pair in course.pairs
        for it in pair.assignments
        if it.assignment == name
    }
    for copier, author in authors.items():
        yield {author: "the author", copier: "the copier"}.get(named.get(frozenset((copier, author))), "neither")


def measure(detector: aicd.Detector, top: Path, courses: list[str], draws: int) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)

    def count(title: str, course: str, judged: Course, names: list[str]) -> None:
        own = [it for it in judged.students if it.name in names]
        flagged = sum(it.verdict == aicd.LIKELY_MACHINE for it in own)
        for total in (counts[title], counts[f"{title}: {course}"]):
            total.update(students=len(own), flagged=flagged, listed=sum(bool(it.concerns) for it in own))
            total["in the top three"] += sum((it.rank or 4) <= 3 for it in own)
            total["in the top 35%"] += sum(0 < (it.rank or 0) <= 0.35 * len(judged.students) for it in own)
            total["most flagged in a class"] = max(total["most flagged in a class"], flagged)

    for course in courses:
        tasks, rng = read_course(top, course), Random(course)
        everyone = sorted({student for it in tasks.values() for student in it.submissions})
        rng.shuffle(everyone)
        parts = max(round(len(everyone) / CLASS_SIZE), 1)
        for number in range(parts):
            term = Term(detector, tasks, everyone[number::parts])
            later = list(tasks)[len(tasks) // 2 :]
            # Every fifth student takes up a formatter or a new editor halfway through the term.
            switchers = term.students[::5]
            tidied = {
                name: {it: reformatted(work) for it in switchers if (work := tasks[name].submissions.get(it))}
                for name in later
            }
            for answers in {False, any(it.answers for it in tasks.values())}:
                how = "with answers" if answers else "no answers"
                count(f"honest, {how}", course, term.judged({}, answers=answers), term.students)
                count(f"honest with a new formatter, {how}", course, term.judged(tidied, answers=answers), switchers)
        for draw in range(draws):
            term = Term(detector, tasks, rng.sample(everyone, min(CLASS_SIZE, len(everyone) - 2)))
            for title, answers, changes in trials(term, rng):
                names = [student for own in changes.values() for student in own]
                count(
                    f"{title}, {'with' if answers else 'no'} answers",
                    course,
                    term.judged(changes, answers=answers),
                    names,
                )
            counts["the likelier author of a copy"].update(named_authors(term, Random(draw)))
        for title, term, changes in harder_trials(detector, tasks, rng):
            names = [student for own in changes.values() for student in own]
            for how, answers in {"with answers": True, "no answers": False}.items():
                count(f"{title}, {how}", course, term.judged(changes, answers=answers), names)
    for title, total in sorted(counts.items()):
        print(f"{title}: {dict(total)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("top", metavar="COURSES", type=Path)
    parser.add_argument("names", nargs="*", default=SET_ASIDE)
    parser.add_argument("--draws", type=int, default=3)
    parser.add_argument("--detector", default="fast")
    given = parser.parse_args()
    measure(aicd.load(given.detector), given.top, given.names, given.draws)


if __name__ == "__main__":
    main()
