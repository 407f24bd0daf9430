"""The platform `name-id`."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import ClassVar

import attrs

import aicd
from aicd_plugins.platforms.canvas.doubts import are_people, is_a_task, is_one_student
from aicd_plugins.platforms.canvas.platform import Canvas

_NAME_AND_ID = r"({start}.+?)(?:_late)?_([a-z]{{0,3}}\d{{3,}}|\d+)_."


@attrs.define(kw_only=True, slots=False)
class NameId(Canvas):
    """Reads files named `NAME_ID_file.py`, as teachers and their scripts often name them."""

    example: ClassVar = {
        "aa_bb_101_main.py": "aa_bb_101",
        "aa_bb_101_util.py": "aa_bb_101",
        "cc_s102_main.py": "cc_s102",
    }
    pattern = _NAME_AND_ID.format(start="")
    id_digits = 3

    def is_sure(self, folder: aicd.ExportItem, uploads: Sequence[aicd.Upload]) -> bool:
        if is_one_student(folder, uploads):
            return True
        # Students also name their own files, as in `lab_1_NAME` or `sorting_2_NAME`.
        files = Counter(it.submission for it in uploads)
        if any(is_a_task(student) and count > 1 for student, count in files.items()):
            return False
        ends = [folder.items[it.path].stem.split("_")[-1] for it in uploads if not re.search(r"\d{5}$", it.submission)]
        people = list(filter(aicd.could_be_a_student, ends))
        # Students give their files some of the same names, and a class has more students than each of them has files.
        all_differ = len(set(people)) == len(uploads) and 2 * len(uploads) >= 3 * len(files)
        return not all_differ and len(people) <= len(files) ** 2 and super().is_sure(folder, uploads)

    def _shows_a_student(self, item: aicd.ExportItem) -> bool:
        """Return whether the item alone is evidence of a student. A sheet such as `marks_2024_hw1.csv` is not."""
        return super()._shows_a_student(item) and not re.search(r"\.(?:[ct]sv|xls.?|ods)$", item.name, re.IGNORECASE)

    def _matches(self, folder: aicd.ExportItem) -> list[tuple[aicd.ExportItem, re.Match[str]]]:
        found = super()._matches(folder)
        if len(starts := {f"{it[1]}_{it[2]}_" for _, it in found}) == 1:
            # What all the names begin with may be a course, as in `cs_101_NAME_ID_file`.
            later = list(folder.matching(_NAME_AND_ID.format(start=re.escape(starts.pop()) + r"(?=[^\W\d])")))
            if len(later) == len(found) and are_people({f"{it[1]}_{it[2]}" for _, it in later}):
                return later
        return found
