"""The platform `brightspace`."""

import re
from collections.abc import Iterator
from typing import ClassVar

import attrs

import aicd

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_TIME = re.compile(
    r"(?:(?P<day>\d\d?) )?(?P<month>[a-z]{3})[a-z.]*(?: (?P<day_after>\d\d?))?,? (?P<year>\d{4}) "
    r"(?P<hour>\d\d?)[_ ]?(?P<minute>\d\d)(?:\s?(?P<half>[ap])m)?(?: - (?P<file_name>.*))?",
    re.IGNORECASE,
)


@attrs.define(kw_only=True, slots=False)
class Brightspace(aicd.Platform):
    """Reads Brightspace exports: `ID-TASK - NAME - DATE`, as a folder or before each file's name."""

    example: ClassVar = {
        "1-55 - Aa Bb - Jan 2, 2024 900 AM/a.py": "1-55 - Aa Bb",
        "2-55 - Cc Dd - 2 jan 2024 1300 - a.py": "2-55 - Cc Dd",
        "index.html": None,
    }

    def uploads(self, folder: aicd.ExportItem) -> Iterator[aicd.Upload]:
        for item, found in folder.matching(r"((\d+)-\d+ - (.+?)) ?- (?=.*\d{3})(.*)"):
            submission, user, name, rest = found.groups()
            # A class list shows another id, which this number may equal by chance.
            people = (aicd.Person(name, (f"brightspace:{user}",)),)
            attempt, file_name = _attempt(rest)
            yield aicd.Upload(item.name, submission, people, attempt=attempt, file_name=file_name)


def _attempt(text: str) -> tuple[int, str]:
    """Return the time as a number, and the file's name. An unreadable date gives 0, so it replaces nothing."""
    time = _TIME.fullmatch(text)
    if not time or time["month"].lower() not in _MONTHS:
        return 0, text
    hour = int(time["hour"]) % 12 + 12 * (time["half"] in "pP") if time["half"] else int(time["hour"])
    month, day = _MONTHS.index(time["month"].lower()), int(time["day"] or time["day_after"] or 0)
    return int(f"{time['year']}{month:02}{day:02}{hour:02}{time['minute']}"), time["file_name"] or ""
