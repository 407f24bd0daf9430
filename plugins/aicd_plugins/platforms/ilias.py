"""The platform `ilias`."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

import attrs

import aicd

_STUDENT = r"([^_]+)_([^_]+)_(.+)_(\d+)$"


@attrs.define(kw_only=True, slots=False)
class Ilias(aicd.Platform):
    """Reads ILIAS exports: `LAST_FIRST_LOGIN_ID/`, or `Team NUMBER/` with such a folder for each member."""

    example: ClassVar = {"Bb_Aa_aa_101/a.py": "Bb_Aa_aa_101", "Team 7/Dd_Cc_cc_102/a.py": "Team 7"}
    is_distinctive = False

    def uploads(self, folder: aicd.ExportItem) -> Iterator[aicd.Upload]:
        for name, person in _students(folder).items():
            yield aicd.Upload(name, name, (person,))
        for team, _ in folder.matching(r"Team[ _]\d+$"):
            if members := _students(team):
                yield aicd.Upload(team.name, team.name, tuple(members.values()))

    def is_sure(self, folder: aicd.ExportItem, uploads: Sequence[aicd.Upload]) -> bool:
        # Folders such as `lab_1_NAME_2024` share a part that no two students do.
        people = [it.people[0] for it in uploads if not it.path.startswith("Team")]
        have_own_ids = len({number for it in people for number in it.ids}) == 2 * len(people)
        return not people or (have_own_ids and 2 * len({it.name for it in people}) > max(len(people), 2))


def _students(folder: aicd.ExportItem) -> dict[str, aicd.Person]:
    return {
        item.name: aicd.Person(f"{found[2]} {found[1]}", (found[3], f"ilias:{found[4]}"))
        for item, found in folder.matching(_STUDENT)
        if item.is_folder
    }
