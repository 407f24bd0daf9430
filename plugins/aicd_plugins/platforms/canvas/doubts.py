"""Tell `NAME_ID_file` from `TASK_NUMBER_name`, which has the same form."""

import re
from collections.abc import Sequence

import aicd

_DATE = re.compile(r"20[0-4]\d(?:\d{4})?")
_ID = re.compile(r"[a-z]{0,3}\d{3,}", re.IGNORECASE)
# A shorter number may be a task's or a course's.
_LONG_ID = 5


def is_a_task(student: str) -> bool:
    name, _, number = student.rpartition("_")
    return aicd.is_task_name(name.rpartition("_")[2]) and len(number) < _LONG_ID


def are_people(students: set[str]) -> bool:
    """Return whether these `NAME_ID`s are several students, and not tasks, courses or dates."""
    names, _, ids = map(set, zip(*(student.rpartition("_") for student in students), strict=True))
    if len(ids) < max(len(students), 2) or all(map(_DATE.fullmatch, ids)):
        return False
    if 2 * sum(map(is_a_task, students)) >= len(students):
        return False
    if len(names) > 1:
        return 2 * len(names) > len(students) or min(map(len, ids)) > 2
    (name,) = names
    return aicd.is_person_word(name) or ("_" in name and max(map(len, ids)) > 2)


def is_one_student(folder: aicd.ExportItem, uploads: Sequence[aicd.Upload]) -> bool:
    """Return whether all the names have one `NAME_ID`, followed by what is plainly a file's name and no student's."""
    student, *others = {it.submission for it in uploads}
    number = student.rpartition("_")[2]
    if others or is_a_task(student) or not _ID.fullmatch(number) or _DATE.fullmatch(number):
        return False
    # Canvas numbers each file. After a course's number, that could be a student's id.
    start = rf".*?_{number}_" + r"(?:\d+_)?" * (len(number) >= _LONG_ID)
    stems = {folder.items[it.path].stem for it in uploads}
    ends = {re.sub(start, "", stem, count=1) for stem in stems}
    return len(ends) == len(stems) and not any(map(aicd.could_be_a_student, "_".join(ends).split("_")))
