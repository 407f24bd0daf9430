"""The platform `autolab`."""

from collections.abc import Iterator
from typing import ClassVar

import attrs

import aicd


@attrs.define(kw_only=True, slots=False)
class Autolab(aicd.Platform):
    """Reads Autolab exports, whose files are named `EMAIL_VERSION_file.py`."""

    example: ClassVar = {"aa@example.edu_1_a.py": "aa@example.edu", "bb@example.edu_2_a.py": "bb@example.edu"}

    def uploads(self, folder: aicd.ExportItem) -> Iterator[aicd.Upload]:
        for item, found in folder.matching(r"(([^@]+)@[^_@]+)_(\d+)_(.*)"):
            address, user, version, file_name = found.groups()
            people = (aicd.Person(user, (address,)),)
            yield aicd.Upload(item.name, address, people, attempt=int(version), file_name=file_name)
