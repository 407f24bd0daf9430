"""Files that repeat others, and so would count twice."""

import re
from collections import defaultdict
from collections.abc import Sequence
from hashlib import sha256

from aicd.code.exclusions import exclusion_reason
from aicd.scan.read.entries import Entry, source_name
from aicd.scan.values.documents import Exemptions

# Jupyter's checkpoints, and those of VS Code's Local History.
_AUTOSAVES = (
    re.compile(r"(.*?)(?<![^/])\.ipynb_checkpoints/([^/]+?)(?:-checkpoint)+(\.\w+)"),
    re.compile(r"(.*?)(?<![^/])\.history/(.+)_\d{14}(\.\w+)"),
)
# What a platform puts before a name, and what a second download or upload puts after it.
_AROUND_THE_NAME = re.compile(r"^.*[/_]|(?: ?\(\d+\)|-\d+| (?:- )?copy)(?=\.\w+$)")


def skip_autosaves(entries: Sequence[Entry]) -> None:
    """Skip an editor's automatic copies. In a submission, the newest stands in for a file that is missing."""
    present = {entry.path for entry in entries}
    for entry in sorted(entries, key=lambda it: it.path, reverse=True):
        found = next(filter(None, (pattern.fullmatch(entry.path) for pattern in _AUTOSAVES)), None)
        if not found or entry.exemptions is Exemptions.NONE or (entry.reason and not entry.unjudged):
            continue
        original = "".join(found.groups())
        if original in present or entry.added_lines is not None:
            entry.reason = "an editor's automatic copy of another file"
        elif entry.exemptions is Exemptions.CHECKED:
            entry.exemptions = Exemptions.NONE
            present.add(original)


def skip_duplicates(entries: Sequence[Entry]) -> None:
    """Skip a file that its student handed in twice under one name, as with a zip beside its unpacked folder."""
    alike = defaultdict(list)
    for entry in entries:
        if entry.submission and not entry.reason and entry.exemptions is Exemptions.CHECKED:
            alike[entry.submission, entry.size, _AROUND_THE_NAME.sub("", source_name(entry.path))].append(entry)
    for group in (group for group in alike.values() if len(group) > 1):
        first: dict[bytes, Entry] = {}
        for entry in sorted(group, key=lambda it: len(it.path)):
            if (data := entry.peek()) and not exclusion_reason(entry.inner_path):
                kept = first.setdefault(sha256(data).digest(), entry)
                entry.reason = None if kept is entry else f"a copy of another file: {kept.own_path}"
