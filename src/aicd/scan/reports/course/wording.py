"""The sentences that all reports of a term share."""

from collections.abc import Iterator

from aicd.core.decisions import LIKELY_HUMAN, LIKELY_MACHINE, SKIPPED, UNCERTAIN
from aicd.output.text import counted, listed
from aicd.scan.course.copies import COPIES, TermPair
from aicd.scan.course.results import Course, Student
from aicd.scan.find.pairs import clusters
from aicd.scan.reports.wording import IN_WORDS as IN_WORDS
from aicd.scan.reports.wording import ONLY_THE_SCORE as ONLY_THE_SCORE
from aicd.scan.reports.wording import sentence as sentence
from aicd.scan.values.findings import Pair

MARKS = {LIKELY_MACHINE: "!!", UNCERTAIN: "?", LIKELY_HUMAN: "·", SKIPPED: "-"}

_MIN_PAIRS, _MAX_PAIRS = 5, 30
# Below this, a student's own submissions are hardly more alike than two different students' are.
_MIN_USUAL_LIKENESS = 1


def headline(course: Course) -> str:
    listed_count, size = len(course.short_list), counted(len(course.students), "student")
    strong = [it.name for it in course.short_list if it.verdict == LIKELY_MACHINE]
    copies = sum(any(it.grade in COPIES for it in pair.assignments) for pair in course.pairs)
    ask = f"Ask about the matching code of {counted(copies, 'pair')}." if copies else ""
    if unsettled := sum(it.verdict == UNCERTAIN and not it.concerns for it in course.students):
        ask += (
            f" The scores can't settle the work of {counted(unsettled, 'student')}, as much of the class scores high."
        )
    ask = ask.strip()
    if copies and not listed_count:
        return f"{ask} Nothing else stands out among {size}."
    if not listed_count:
        return f"Nobody stands out among {size}. " + (ask or "That doesn't prove that nobody used AI.")
    first = (
        f"Talk to {listed(strong) if len(strong) <= 3 else counted(len(strong), 'student')} first." if strong else ""
    )
    rest = listed_count - len(strong)
    look = f"{rest:,} {'more' if strong else 'of ' + size} {'is' if rest == 1 else 'are'} worth a look." if rest else ""
    return " ".join(filter(None, [first or "There is no strong lead.", look, ask]))


def notes(course: Course) -> list[str]:
    """Return notes on whole assignments and on the course, with advice on improving the results."""
    return [*_of_assignments(course), *_of_own_work(course)]


def closest(course: Course) -> list[TermPair]:
    """Return the pairs graded above ordinary, or at least the few closest."""
    above_ordinary = sum(bool(it.above_ordinary) for it in course.pairs)
    return list(course.pairs[: min(max(above_ordinary, _MIN_PAIRS), _MAX_PAIRS)])


def pair_text(pair: TermPair) -> str:
    shown = pair.above_ordinary or [max(pair.assignments, key=lambda it: it.similarity)]
    parts = [
        f"{it.assignment}: {it.grade}, {it.similarity:.0%} alike"
        + (f", and more like the other work of {it.likelier_author}" if it.likelier_author else "")
        for it in shown
    ]
    return "; ".join(parts)


def term_clusters(course: Course) -> list[tuple[str, ...]]:
    """Return each group of three or more students that matching code links."""
    return [it for it in clusters(Pair(it.first, it.second, 1, it.grade) for it in course.pairs) if len(it) > 2]


def own_matches(course: Course, student: Student) -> str:
    """Return a sentence on where the student's code matches a classmate's, without naming the classmate."""
    names = course.matched_in(student)
    return f"Their code matches a classmate's in {listed(names)}." if names else ""


def _of_assignments(course: Course) -> Iterator[str]:
    for it in course.assignments:
        if it.high_class:
            yield (
                f"In {it.name}, much of the class scores high: {it.high_class}. Either the task leads "
                "to code that looks machine-written, or many students used AI, so a score is not evidence either way. "
                "To settle it, add a class from before 2022 as its reference, "
                "or ask a few students to explain their code."
            )
        if it.misfit:
            yield f"The reference of {it.name} was not used, because {it.misfit}."
        present = [one for one in course.students if it.name in one.hand_ins]
        strangers = sum(len(one.hand_ins) == 1 for one in present)
        if len(course.assignments) > 2 and 2 * strangers > len(present):
            yield (
                f"{strangers:,} of the {len(present):,} names in {it.name} are in no other assignment, so they are "
                "listed as separate students. Add a roster.csv with the students' names and ids to match them up."
            )
    if missing := [it.name for it in course.assignments if not it.answers]:
        which = "any assignment" if len(missing) == len(course.assignments) else listed(missing)
        yield f"There are no AI answers for {which}. Add about five to each, and pasted work will stand out far more."


def _of_own_work(course: Course) -> Iterator[str]:
    if len(course.assignments) < 3 or not course.usual_likeness:
        yield "There is too little work so far to learn each student's habits, so the list rests on other evidence."
    elif course.usual_likeness < _MIN_USUAL_LIKENESS:
        yield "These students write very similar code, as with a formatter or pair work, so their habits count little."
