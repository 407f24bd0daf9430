"""The names that course platforms give to students' files.

A student chooses only the end of a name, so every pattern stops at its first match, and a platform is
recognised by all the names of an export together.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping
from functools import partial
from itertools import takewhile

import attrs

from aicd.scan.group.vocabulary import could_be_a_student, is_person_word, is_task_word, stem

Names = Mapping[str, bool]
"""The names in one folder, each with whether it is a folder. An archive counts as a file."""

# File systems allow 255 characters. A zip allows far more, which would make the patterns slow.
_NAME_LENGTH = 300
_CANVAS_UNNAMED = r"(?:late_)?(anon_(?!late_)[a-z0-9]+)_(?:\d+_|text\.html|link\.html)|([^ ._]*\d)_question_\d+_\d+_"
_CANVAS_NAMED = r"([^ .]*?)(?:[_-]late)?(_\d+)_(?:\d+_|text\.html|link\.html)"
_NAME_AND_ID = r"(.+?)(?:_late)?(_(?:[a-z]{0,3}\d{3,}|\d+))_."
# It is no year or date.
_LONE_ID = re.compile(r"(?!20[0-4]\d(?:\d{4})?$)[a-z]{0,3}\d{3,}", re.IGNORECASE)
_CANVAS_LATE = re.compile(r"_LATE_\d+_\d+_")
# Blackboard's word for "attempt" is in the teacher's language.
_ATTEMPT = re.compile(r"(?=_(\d*[^_\d]+\d*)_\d{4}-\d\d-\d\d((?:-\d\d){3})?)")


@attrs.frozen
class Reading:
    """What one platform would make of a folder's names."""

    platform: str
    students: dict[str, str]
    """For each name that fits the platform."""
    is_sure: bool = True

    @property
    def is_guessable(self) -> bool:
        """Whether people also make such names by hand, with other meanings."""
        return self.platform in ("canvas", "name-id")


def readings(names: Names) -> list[Reading]:
    """Those that fit most of the names, or half of them with several students. The best fit comes first."""
    every = (read_as(platform, names) for platform in PLATFORMS)
    fitting = [it for it in every if 2 * len(it.students) + (len(set(it.students.values())) > 1) > len(names)]
    return sorted(fitting, key=lambda it: -len(it.students))


def recognise(names: Names) -> Reading | None:
    return next((reading for reading in readings(names) if reading.is_sure), None)


def lone_student(names: Names) -> Reading | None:
    """The reading as one `NAME_ID`, if what follows it in each name is plainly a file's name and no student's."""
    for reading in readings(names)[:1]:
        student, *others = set(reading.students.values())
        number = student.rpartition("_")[2]
        if others or len(reading.students) < len(names) or _is_a_task(student) or not _LONE_ID.fullmatch(number):
            return None
        # Canvas numbers each file. After a short number, which may be a course's, that could be a student's id.
        start = rf".*?_{number}_" + r"(?:\d+_)?" * (len(number) > 4)
        ends = {re.sub(start, "", stem(name), count=1) for name in names}
        if len(ends) == len(set(map(stem, names))) and not any(map(could_be_a_student, "_".join(ends).split("_"))):
            return reading
    return None


def read_as(platform: str, names: Names) -> Reading:
    return PLATFORMS[platform](platform, names)


def _matches(pattern: str, names: Collection[str]) -> dict[str, str]:
    compiled = re.compile(pattern, re.IGNORECASE)
    return {name: "".join(it.groups("")) for name in names if (it := compiled.match(name[:_NAME_LENGTH]))}


def _marked(pattern: str, platform: str, names: Names) -> Reading:
    return Reading(platform, _matches(pattern, names))


def _numbered(pattern: str, platform: str, names: Names) -> Reading:
    """`NAME_ID_file`, which looks just like `TASK_NUMBER_name`."""
    files = [name for name, is_folder in names.items() if not is_folder]
    students = _matches(pattern, files)
    unnamed = _matches(_CANVAS_UNNAMED, students)
    named = {student for name, student in students.items() if name not in unnamed}
    is_sure = named <= {student for name, student in students.items() if _CANVAS_LATE.search(name)} or _are_people(
        named
    )
    if not is_sure and len(set(students.values())) == 1:
        # What all the names begin with may be a course, as in `cs_101_NAME_ID_file`.
        course = f"{next(iter(students.values()))}_"
        rests = _matches(re.escape(course) + rf"(?=[^\W\d]){_NAME_AND_ID}", students)
        if len(rests) == len(students) and _are_people(set(rests.values())):
            students, is_sure = {name: course + student for name, student in rests.items()}, True
    if platform == "name-id":
        is_sure &= not _may_be_named_for_tasks(students)
    # A teacher may have unpacked a student's archive beside it.
    known = set(students.values())
    unpacked = _matches(pattern, [name for name, is_folder in names.items() if is_folder])
    return Reading(platform, students | {name: it for name, it in unpacked.items() if it in known}, is_sure)


def _are_people(students: set[str]) -> bool:
    """Whether these `NAME_ID`s are students, and not tasks, courses or dates."""
    pairs = [student.rpartition("_")[::2] for student in students]
    names, ids = {name for name, _ in pairs}, {number for _, number in pairs}
    if len(pairs) == 1 or len(ids) < len(pairs) or all(re.fullmatch(r"20[0-4]\d", number) for number in ids):
        return False
    if 2 * sum(map(_is_a_task, students)) >= len(students):
        return False
    if len(names) > 1:
        return 2 * len(names) > len(pairs) or min(map(len, ids)) > 2
    (name,) = names
    return is_person_word(name) or ("_" in name and max(map(len, ids)) > 2)


def _may_be_named_for_tasks(students: dict[str, str]) -> bool:
    """Without a platform, students name their own files, as in `lab_1_NAME` or `sorting_2_NAME`."""
    files = Counter(students.values())
    if any(_is_a_task(student) and count > 1 for student, count in files.items()):
        return True
    # A class has more students than each of them has files.
    ends = [stem(name).rpartition("_")[2] for name, student in students.items() if not re.search(r"\d{5}$", student)]
    people = list(filter(could_be_a_student, ends))
    # Students give their files some of the same names, so it is a sign when every name ends in a new word.
    all_differ = len(set(people)) == len(students) and 2 * len(students) >= 3 * len(files)
    return all_differ or len(people) > len(files) ** 2


def _is_a_task(student: str) -> bool:
    name, _, number = student.rpartition("_")
    return is_task_word(name.rpartition("_")[2]) and len(number) < 5


def _blackboard(platform: str, names: Names) -> Reading:
    """`TASK_USER_attempt_TIME_file`, where the task and the user may both hold underscores."""
    heads: dict[tuple[str, bool], dict[str, str]] = defaultdict(dict)
    for name in names:
        for mark in _ATTEMPT.finditer(name[:_NAME_LENGTH]):
            if "_" in name[: mark.start()]:
                heads[mark[1].lower(), bool(mark[2])].setdefault(name, name[: mark.start()])
    if not heads:
        return Reading(platform, {})
    several = {mark: len(set(found.values())) > 1 for mark, found in heads.items()}
    word, has_time = best = max(heads, key=lambda it: (len(heads[it]), it[1], several[it], it[0] == "attempt"))
    users = _without_tasks(set(heads[best].values()))
    is_sure = word == "attempt" or several[best] or (has_time and any(name.endswith(".txt") for name in heads[best]))
    return Reading(platform, {name: users[head] for name, head in heads[best].items()}, is_sure)


def _without_tasks(heads: set[str]) -> dict[str, str]:
    """`USER` for each `TASK_USER`. The task is what several of them begin with."""
    by_task = defaultdict(list)
    for head in heads:
        by_task[head.partition("_")[0]].append(head)
    users: dict[str, str] = {}
    for sharing in by_task.values():
        start = _shared_start(sharing) if len(sharing) > 1 or len(heads) == 1 else 0
        users |= {head: head[start:] for head in sharing}
    return users


def _shared_start(heads: list[str]) -> int:
    """The length of the words that they all begin with, leaving each its last."""
    columns = zip(*(head.rstrip("_").split("_")[:-1] for head in heads), strict=False)
    return sum(len(words[0]) + 1 for words in takewhile(lambda words: len(set(words)) == 1, columns))


PLATFORMS: dict[str, Callable[[str, Names], Reading]] = {
    "moodle": partial(_marked, r"(.+?)_assignsubmission_"),
    "blackboard": _blackboard,
    "brightspace": partial(_marked, r"(\d+-\d+ - .+?) ?- (?=.*\d{3})"),
    "sakai": partial(_marked, r"([^(),]+, .+?\([^()]+\))(?:_|$)"),
    "autolab": partial(_marked, r"([^@]+@[^_@]+)_\d+_"),
    "gradescope": partial(_marked, r"(submission_\d+)(?:\.\w+)?$"),
    "canvas": partial(_numbered, f"{_CANVAS_UNNAMED}|{_CANVAS_NAMED}"),
    "name-id": partial(_numbered, f"{_CANVAS_UNNAMED}|{_NAME_AND_ID}"),
}
"""The more particular patterns come first, and win a tie."""
