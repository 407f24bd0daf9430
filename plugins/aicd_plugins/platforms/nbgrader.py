"""The platform `nbgrader`."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import ClassVar

import attrs

import aicd

_SUBMITTED = "submitted"
_SIGNS = frozenset({"nbgrader_config.py", "gradebook.db", "release", "autograded"})


@attrs.define(kw_only=True, slots=False)
class Nbgrader(aicd.Platform):
    """Reads nbgrader's `submitted/ID/TASK/`, and skips the rest of the course's folder."""

    example: ClassVar = {"release/ps1/a.py": None, "submitted/aa/ps1/a.py": "aa", "submitted/bb/ps1/a.py": "bb"}

    def uploads(self, folder: aicd.ExportItem) -> Iterator[aicd.Upload]:
        if _is_a_course(folder):
            folder, start = folder.items[_SUBMITTED], f"{_SUBMITTED}/"
        elif folder.name == _SUBMITTED and _hold_the_same_tasks(folder):
            start = ""
        else:
            return
        for name, item in folder.items.items():
            if item.is_folder:
                yield aicd.Upload(start + name, name, (aicd.Person("", (name,)),))

    def skipped(self, folder: aicd.ExportItem) -> Mapping[str, str]:
        others = [name for name in folder.items if name != _SUBMITTED] if _is_a_course(folder) else []
        return dict.fromkeys(others, "nbgrader's own file")


def _is_a_course(folder: aicd.ExportItem) -> bool:
    return _SUBMITTED in folder.items and not _SIGNS.isdisjoint(folder.items)


def _hold_the_same_tasks(folder: aicd.ExportItem) -> bool:
    tasks = Counter(it.name for student in folder.items.values() for it in student.items.values() if it.is_folder)
    return 2 * max(tasks.values(), default=0) > max(len(folder.items), 2) or any(map(aicd.is_task_name, tasks))
