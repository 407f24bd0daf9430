"""The platform `canvas`."""

import re
from collections.abc import Iterator, Sequence
from typing import ClassVar

import attrs

import aicd
from aicd_plugins.platforms.canvas.doubts import are_people, is_one_student

_END = r"_(?:\d+_|text\.html|link\.html)"
_ANONYMOUS = rf"(?:late_)?(anon_(?!late_)[a-z0-9]+){_END}"
# A quiz puts the id right after the name. Canvas takes any `_NUMBER_` out of a name, so that it can find its own.
_QUIZ = r"((?:(?!_\d+_\d+_)[-\w])*?)(\d+)_question_\d+_\d+_"
_MARKED = re.compile(rf"(?i:{_ANONYMOUS}|{_QUIZ})|.*_LATE_\d+_\d+_")


@attrs.define(kw_only=True, slots=False)
class Canvas(aicd.Platform):
    """Reads Canvas exports: `NAME_[LATE_]ID_NUMBER_file.py`, and those of anonymous assignments and quizzes."""

    example: ClassVar = {
        "bbaa_LATE_101_555_a.py": "bbaa_101",
        "ddcc_102_556_a.py": "ddcc_102",
        "anon_aB3dE_557_a.py": "anon_aB3dE",
        "ff_ee103_question_9_558_a.py": "ff_ee103",
    }
    is_distinctive = False
    pattern: ClassVar[str] = rf"([^ .]*?)(?:[_-]late)?_(\d+){_END}"
    """The pattern of file names, whose two groups are the student's name and id."""
    id_digits: ClassVar[int] = 1
    """The fewest digits that an id can have."""

    def uploads(self, folder: aicd.ExportItem) -> Iterator[aicd.Upload]:
        named = {item.name: self._upload(item.name, *found.groups()) for item, found in self._matches(folder)}
        for item, found in folder.matching(_QUIZ):
            person = aicd.Person(found[1].replace("_", " ").strip(), (found[2],))
            named[item.name] = aicd.Upload(item.name, found[1] + found[2], (person,))
        named |= {item.name: aicd.Upload(item.name, found[1]) for item, found in folder.matching(_ANONYMOUS)}
        known = {it.submission for name, it in named.items() if self._shows_a_student(folder.items[name])}
        return (it for it in named.values() if it.submission in known)

    def is_sure(self, folder: aicd.ExportItem, uploads: Sequence[aicd.Upload]) -> bool:
        students = {it.submission for it in uploads}
        marked = {it.submission for it in uploads if _MARKED.match(it.path)}
        return students == marked or are_people(students) or is_one_student(folder, uploads)

    def _shows_a_student(self, item: aicd.ExportItem) -> bool:
        """Return whether the item alone is evidence of a student. A folder is not, since Canvas exports only files."""
        return not item.is_folder

    def _matches(self, folder: aicd.ExportItem) -> list[tuple[aicd.ExportItem, re.Match[str]]]:
        return list(folder.matching(self.pattern))

    def _upload(self, path: str, name: str, number: str) -> aicd.Upload:
        ids = (number,) if len(number) >= self.id_digits else ()
        submission = f"{name}_{number}"
        if name == "anon":
            return aicd.Upload(path, submission)
        person = aicd.Person(name if ids and not aicd.is_person_word(name) else submission, ids)
        return aicd.Upload(path, submission, (person,), is_unique=bool(ids))
