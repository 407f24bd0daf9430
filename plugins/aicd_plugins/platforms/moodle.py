"""The platform `moodle`."""

import re
from collections.abc import Iterator
from typing import ClassVar

import attrs

import aicd


@attrs.define(kw_only=True, slots=False)
class Moodle(aicd.Platform):
    """Reads Moodle exports: `NAME_NUMBER_assignsubmission_file`, as a folder or before each file's name."""

    example: ClassVar = {
        "Aa Bb_11_assignsubmission_file/a.py": "Aa Bb_11",
        "Cc Dd_12_assignsubmission_file_a.py": "Cc Dd_12",
    }

    def uploads(self, folder: aicd.ExportItem) -> Iterator[aicd.Upload]:
        # The number is specific to this assignment, so it is not a student's id.
        found = [(item, it[1], re.sub(r"_\d+$", "", it[1])) for item, it in folder.matching("(.+?)_assignsubmission_")]
        # With anonymous marking, everybody is called "Participant", in the teacher's language.
        is_anonymous = len({name for *_, name in found}) == 1 < len({submission for _, submission, _ in found})
        for item, submission, name in found:
            people = () if is_anonymous else (aicd.Person(name),)
            yield aicd.Upload(item.name, submission, people, is_unique=name != submission)
