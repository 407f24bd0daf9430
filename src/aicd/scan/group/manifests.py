"""What an export's own lists say about its students."""

import re
from collections import Counter
from collections.abc import Mapping

from aicd.code.decoding import decode_source
from aicd.core.events import note
from aicd.scan.read.entries import BLACKBOARD_RECEIPT, GRADESCOPE_METADATA, Entry

# The label before the name is in the teacher's language.
_RECEIPT_START = re.compile(r"[^\n]*\(([^()\n]+)\)\s*$", re.MULTILINE)
_SUBMITTER_FIELDS = (":name", ":sid", ":email")


def blackboard_users(students: Mapping[str, str], files: Mapping[str, Entry]) -> dict[str, str]:
    """The students of these names, corrected by the receipts, which alone say where a user name begins."""
    users = {}
    for name in students:
        if name in files and (receipt := BLACKBOARD_RECEIPT.fullmatch(name)):
            found = _RECEIPT_START.match(decode_source(files[name].peek()) or "")
            # A student can upload a text file too, but not one that is named without a part of their own.
            if found and receipt[1].endswith(f"_{found[1]}") and not re.search(r"_\d{4}(?:-\d\d){5}_", receipt[1]):
                users[students[name]] = found[1]
    return {name: users.get(student, student) for name, student in students.items()}


def gradescope_submitters(files: Mapping[str, Entry]) -> dict[str, tuple[str, list[str]]]:
    """For each `submission_NUMBER`: what to call it, and the name, id and address of each of its students."""
    import yaml

    if GRADESCOPE_METADATA not in files:
        return {}
    try:
        # The base loader builds only strings, lists and dicts, whatever Ruby's tags ask for.
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        records = yaml.load(decode_source(files[GRADESCOPE_METADATA].peek()) or "", loader)
        people = {
            key.partition(".")[0]: [
                [str(it.get(field) or it.get(field[1:]) or "") for field in _SUBMITTER_FIELDS]
                for it in record.get(":submitters") or record.get("submitters") or ()
            ]
            for key, record in records.items()
        }
    except (yaml.YAMLError, AttributeError, TypeError, RecursionError):
        note(f"{GRADESCOPE_METADATA} can't be read, so the submissions keep their numbers.")
        return {}
    names = {key: " & ".join(next(filter(None, it), key) for it in group) for key, group in people.items() if group}
    uses = Counter(names.values())
    numbers = {key: people[key][0][1] or key.rpartition("_")[2] for key in names}
    return {
        key: (name if uses[name] == 1 else f"{name}_{numbers[key]}", [" ".join(it) for it in people[key]])
        for key, name in names.items()
    }
