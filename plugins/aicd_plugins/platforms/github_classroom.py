"""The platform `github-classroom`."""

import re
from collections.abc import Iterator
from typing import ClassVar

import attrs

import aicd


@attrs.define(kw_only=True, slots=False)
class GithubClassroom(aicd.Platform):
    """Reads GitHub Classroom's `TASK-submissions/`, with the repository `TASK-LOGIN` for each student."""

    example: ClassVar = {"hw-submissions/hw-aa/a.py": "hw-aa", "hw-submissions/hw-aa-codes/a.py": "hw-aa-codes"}

    def uploads(self, folder: aicd.ExportItem) -> Iterator[aicd.Upload]:
        if (task := folder.stem.removesuffix("-submissions")) != folder.stem:
            for item, found in folder.matching(rf"{re.escape(task)}-(.+)"):
                if item.is_folder:
                    yield aicd.Upload(item.name, item.name, (aicd.Person(found[1], (found[1],)),))
