"""Recognise the folders in a course that are not assignments."""

from collections.abc import Mapping, Sequence

from aicd.core.errors import InputError
from aicd.scan.course.assignments import ScannedAssignment
from aicd.scan.course.layout import SUBMISSIONS, Layout
from aicd.scan.course.students import Named, TrackedStudent
from aicd.scan.group.roster_files import words_of
from aicd.scan.group.vocabulary import could_be_a_student, is_person_word, is_task_name, is_teaching_material


def refuse_folders_of_students(
    layout: Layout, scanned: Sequence[ScannedAssignment], followed: Sequence[TrackedStudent]
) -> None:
    """Raise an error if the course's folders seem to be students, as in one assignment's submissions."""
    if len(scanned) <= 2 or any(it.parts(SUBMISSIONS) for it in layout.assignments):
        return
    are_students = any(could_be_a_student(it.name) and len(it.own) > 1 for it in followed)
    are_tasks = 2 * sum(_names_a_task(it.name) for it in scanned) > len(scanned)
    is_few = len(followed) < len(scanned) or max(len(it.hand_ins) for it in scanned) < 2
    if is_few and not (are_students and are_tasks) and not any(it.ids for it in followed):
        raise InputError(
            f"The folders in {layout.folder} seem to be students. A course has a folder or a zip for each assignment, "
            "with the students' work in its folder `submissions`. For one assignment's submissions, use aicd scan."
        )


def stray_folders(layout: Layout, term: Mapping[str, Sequence[Named]], followed: Sequence[TrackedStudent]) -> list[str]:
    """Return the folders, such as `slides`, that name none of the course's students and are not laid out as a task."""
    recurring = {pair for it in followed if len(it.own) + len(it.in_groups) > 1 for pair in it.own.items()}
    recurring |= {pair for it in followed for pair in it.in_groups.items()}
    marked = {it.name for it in layout.assignments if it.parts(SUBMISSIONS) or it.task}

    def is_stray(name: str) -> bool:
        present = [it for it in term[name] if not it.is_absent]
        if name in marked or any(it.ids or (name, it.name) in recurring for it in present):
            return False
        has_teams = any(is_person_word(word) for it in present for word in words_of(it.name)[:1])
        is_unknown = bool(recurring or marked) and not (has_teams or _names_a_task(name))
        return is_unknown or is_teaching_material(name) or not any(it.has_code for it in present)

    strays = list(filter(is_stray, term))
    return strays if len(strays) < len(term) else []


def _names_a_task(name: str) -> bool:
    return any(is_task_name(it) or (it.isdecimal() and len(it) <= 2) for it in words_of(name))
