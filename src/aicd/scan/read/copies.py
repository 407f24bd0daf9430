"""Skip autosaves and duplicates, which would otherwise count twice."""

import re
from collections import defaultdict
from collections.abc import Sequence

import attrs

from aicd.code.exclusions import exclusion_reason
from aicd.scan.read.entries import Entry, source_name
from aicd.scan.values.documents import Exemptions

# Jupyter's checkpoints, and those of VS Code's Local History.
_AUTOSAVES = (
    re.compile(r"(.*?)(?<![^/])\.ipynb_checkpoints/([^/]+?)(?:-checkpoint)+(\.\w+)"),
    re.compile(r"(.*?)(?<![^/])\.history/(.+)_\d{14}(\.\w+)"),
)
COPY_SUFFIX = r" ?\(\d+\)| (?:- )?[Cc]opy"
"""What a browser or a file manager puts after the name of a second copy."""
# What a platform puts before a name, and what a second download or upload puts after it.
_AROUND_THE_NAME = re.compile(rf"^.*[/_]|(?:{COPY_SUFFIX}|-\d+)(?=\.\w+$)")


def skip_autosaves(entries: Sequence[Entry]) -> list[Entry]:
    """Skip an editor's automatic copies. If a submission lacks the original, the newest copy is used instead."""
    present, changed = {entry.path for entry in entries}, {}
    for entry in sorted(entries, key=lambda it: it.path, reverse=True):
        found = next(filter(None, (pattern.fullmatch(entry.path) for pattern in _AUTOSAVES)), None)
        if not found or entry.exemptions is Exemptions.NONE or not entry.may_hold_code:
            continue
        original = "".join(found.groups())
        if original in present or entry.added_lines is not None:
            changed[entry] = entry.skipped("an editor's automatic copy of another file")
        elif entry.exemptions is Exemptions.CHECKED:
            changed[entry] = attrs.evolve(entry, exemptions=Exemptions.NONE)
            present.add(original)
    return [changed.get(entry, entry) for entry in entries]


def skip_duplicates(entries: Sequence[Entry]) -> list[Entry]:
    """Skip a file that its student handed in twice under one name, as with a zip beside its unpacked folder."""
    alike, changed = defaultdict(list), {}
    for entry in entries:
        if entry.submission and not entry.reason and entry.exemptions is Exemptions.CHECKED and entry.size:
            alike[entry.submission, entry.size, _AROUND_THE_NAME.sub("", source_name(entry.path))].append(entry)
    for group in (group for group in alike.values() if len(group) > 1):
        first: dict[str, Entry] = {}
        for entry in sorted(group, key=lambda it: len(it.path)):
            checksum = None if exclusion_reason(entry.inner_path) else entry.checksum()
            if checksum and (kept := first.setdefault(checksum, entry)) is not entry:
                changed[entry] = entry.skipped(f"a copy of another file: {kept.own_path}")
    return [changed.get(entry, entry) for entry in entries]
