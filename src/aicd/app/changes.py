"""What has changed since a course was last checked."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from aicd.output.files import read_json, write_json
from aicd.output.text import counted, listed
from aicd.scan.course.cache import Cache
from aicd.scan.course.results import Course
from aicd.scan.reports.course.wording import IN_WORDS

_MAX_NAMED = 8


def was_checked(folder: Path) -> bool:
    return _record(folder).is_file()


def changes_since_last_check(folder: Path, course: Course) -> list[str]:
    """Return a sentence for each kind of change, and remember this check for the next."""
    now = {
        it.name: {
            "lead": IN_WORDS[it.verdict] if it.concerns else None,
            "work": {name: one.checksum for name, one in it.hand_ins.items()},
        }
        for it in course.students
    }
    before = None
    # The record is only a cache, so a check goes on without it.
    with suppress(OSError, ValueError):
        before = read_json(_record(folder))
    with suppress(OSError):
        Cache(folder).folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_json(_record(folder), now)
    if before is None or before == now:
        return []
    return [*_of_work(before, now), *(list(_of_leads(before, now)) or ["The short list is the same."])]


def _record(folder: Path) -> Path:
    return Cache(folder).folder / ".last-check.json"


def _of_work(before: dict[str, Any], now: dict[str, Any]) -> Iterator[str]:
    students = defaultdict(list)
    for student, it in now.items():
        earlier = before.get(student, {}).get("work", {})
        for name in sorted(it["work"].keys() | earlier.keys()):
            if it["work"].get(name) != earlier.get(name):
                kind = "New" if name not in earlier else "Changed" if name in it["work"] else "No more"
                students[kind, name].append(student)
    yield from (f"{kind} work for {name} from {_named(names)}." for (kind, name), names in students.items())
    if gone := [it for it in before if it not in now]:
        yield f"No longer found under that name: {_named(gone)}."


def _of_leads(before: dict[str, Any], now: dict[str, Any]) -> Iterator[str]:
    students = defaultdict(list)
    for student, it in now.items():
        if (earlier := before.get(student, {}).get("lead")) != it["lead"]:
            move = f"Now {it['lead']}" if earlier else "New on the short list"
            students[move if it["lead"] else "No longer on the short list"].append(student)
    yield from (f"{move}: {_named(names)}." for move, names in students.items())


def _named(names: list[str]) -> str:
    return listed(names) if len(names) <= _MAX_NAMED else counted(len(names), "student")
