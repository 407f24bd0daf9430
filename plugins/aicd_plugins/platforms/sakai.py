"""The platform `sakai`."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

import attrs

import aicd

_STUDENT = r"([^(),]+, .+?)\(([^()]+)\)"
_FEEDBACK = r"Feedback Attachment\(s\)"


@attrs.define(kw_only=True, slots=False)
class Sakai(aicd.Platform):
    """Reads Sakai exports: `LAST, FIRST(ID)`, as a folder or before each file's name. Feedback is skipped."""

    example: ClassVar = {"Bb, Aa(e1)/Submission attachment(s)/a.py": "Bb, Aa(e1)", "Dd, Cc(e2)_a.py": "Dd, Cc(e2)"}

    def uploads(self, folder: aicd.ExportItem) -> Iterator[aicd.Upload]:
        for item, found in folder.matching(rf"({_STUDENT})(?:_|$)"):
            yield aicd.Upload(item.name, found[1], (aicd.Person(found[2].strip(), (found[3],)),))

    def skipped(self, folder: aicd.ExportItem) -> Mapping[str, str]:
        flat = [item.name for item, _ in folder.matching(f"{_STUDENT}_{_FEEDBACK}_")]
        nested = [f"{name}/{it.name}" for name, item in folder.items.items() for it, _ in item.matching(_FEEDBACK)]
        return dict.fromkeys(flat + nested, "the teacher's feedback")
