"""The platform `blackboard`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import ClassVar

import attrs

import aicd

# The word for "attempt" is in the teacher's language. A task's or a file's name may hold the same pattern.
_MARK = re.compile(r"(?=_(?P<word>\d*[^_\d]+\d*)_(?P<date>\d{4}-\d\d-\d\d)(?P<time>(?:-\d\d){3})?_?(?P<file>.*))")
_RECEIPT = re.compile(r".+_[^_]+_\d{4}(?:-\d\d){5}\.txt")
_FIRST_LINE_OF_RECEIPT = re.compile(r"(?:[^\n:]*:)?\s*([^\n]*?)\s*\(([^()\n]+)\)\s*$", re.MULTILINE)


@attrs.define(kw_only=True, slots=False)
class Blackboard(aicd.Platform):
    """Reads Blackboard exports: `TASK_USER_attempt_TIME_file.py`, with `attempt` in any language."""

    example: ClassVar = {
        "HW_1_aa_attempt_2024-01-02-10-00-00_a.py": "aa",
        "HW_1_b_b_attempt_2024-01-02-11-00-00_a.py": "b_b",
    }

    def uploads(self, folder: aicd.ExportItem) -> Iterator[aicd.Upload]:
        marks = _marks(folder)
        heads = {name: name[: mark.start()] for name, mark in marks.items()}
        people = {head: aicd.Person("", (user,)) for head, user in _without_tasks(set(heads.values())).items()}
        for name, mark in marks.items():
            # The task and the user may both hold underscores, so only a receipt says for sure where the user begins.
            receipt = mark["file"] == ".txt" and _FIRST_LINE_OF_RECEIPT.match(folder.items[name].text()[:1000])
            if receipt and heads[name].endswith(f"_{receipt[2]}"):
                people[heads[name]] = aicd.Person(receipt[1], (receipt[2],))
        for name, mark in marks.items():
            person, time = people[heads[name]], int((mark["date"] + (mark["time"] or "")).replace("-", ""))
            yield aicd.Upload(name, person.ids[0], (person,), attempt=time, file_name=mark["file"])

    def is_sure(self, folder: aicd.ExportItem, uploads: Sequence[aicd.Upload]) -> bool:
        is_marked = any("_attempt_" in it.path.lower() or self.needs(it.path) for it in uploads)
        return is_marked or len({it.submission for it in uploads}) > 1

    def needs(self, name: str) -> bool:
        return bool(_RECEIPT.fullmatch(name))


def _marks(folder: aicd.ExportItem) -> dict[str, re.Match[str]]:
    """Return each name's first match of `_MARK`, using the word for "attempt" that fits the whole export best."""
    kinds: dict[tuple[str, bool], dict[str, re.Match[str]]] = defaultdict(dict)
    for item, whole in folder.matching(r".*_\d{4}-\d\d-\d\d.*"):
        for mark in _MARK.finditer(whole[0], whole[0].index("_") + 1):
            kinds[mark["word"].lower(), bool(mark["time"])].setdefault(item.name, mark)

    def fit(kind: tuple[str, bool]) -> tuple[int, ...]:
        (word, has_time), heads = kind, {name[: mark.start()] for name, mark in kinds[kind].items()}
        return len(kinds[kind]), has_time, len(heads) > 1, word == "attempt"

    return kinds[max(kinds, key=fit)] if kinds else {}


def _without_tasks(heads: set[str]) -> dict[str, str]:
    """Return `USER` for each `TASK_USER`. The task is the words that several of them begin with."""
    by_task = defaultdict(list)
    for head in heads:
        by_task[head.partition("_")[0]].append(head)
    users: dict[str, str] = {}
    for sharing in by_task.values():
        columns = zip(*(head.rstrip("_").split("_")[:-1] for head in sharing), strict=False)
        task = [words[0] for words in takewhile(lambda words: len(set(words)) == 1, columns)]
        start = sum(len(word) + 1 for word in task) if len(sharing) > 1 or len(heads) == 1 else 0
        users |= {head: head[start:] for head in sharing}
    return users
