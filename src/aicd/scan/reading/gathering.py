"""From the paths that a user names to the entries of a scan."""

import os
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from aicd.code.exclusions import INSTALLED, exclusion_reason, installed_folder
from aicd.core.errors import InputError
from aicd.scan.classes.grouping import AUTO, NONE, Root, assign_submissions, look_handed_in
from aicd.scan.reading import limits
from aicd.scan.reading.archives import unpack
from aicd.scan.reading.earlier_reports import FORMAT_OF_SUFFIX, is_report
from aicd.scan.reading.entries import (
    EMPTY_FOLDER,
    UNSUPPORTED,
    Entry,
    Exemptions,
    Scratch,
    archive_suffix,
    as_text,
    size_refusal,
)
from aicd.scan.reading.folders import file_entry, walk
from aicd.scan.reading.ignoring import RULE_FILES, ProjectRules, exclude

STANDARD_INPUT = "-"


def open_root(name: str, scratch: Scratch, language: str | None = None) -> Root:
    if name == STANDARD_INPUT:
        return _piped(name, sys.stdin.buffer, scratch, language)
    path = Path(name)
    shown = as_text(path.as_posix())
    if not name or not path.exists():
        raise InputError(f"There is no file or folder {as_text(name)!r}.")
    if path.is_dir():
        entries = [entry for entry in walk(path, shown) if not _is_earlier_report(entry)]
        return Root(as_text(path.resolve().name), entries, path.resolve())
    if not path.is_file():
        with path.open("rb") as pipe:
            return _piped(shown, pipe, scratch, language)
    short, size = as_text(path.name), path.stat().st_size
    if archive_suffix(name):
        return Root(short, unpack(Entry(shown, "", name), scratch, required=True), is_archive=True)
    entry = file_entry(name, shown, short, size)
    if language and entry.reason == UNSUPPORTED:
        entry.language, entry.reason = language, size_refusal(size)
    return Root(short, [entry])


def open_archives(root: Root, scratch: Scratch) -> None:
    """Replace the archives in a folder by their files."""
    if root.folder:
        root.entries = [
            inner for entry in root.entries for inner in (unpack(entry, scratch) if _is_closed(entry) else [entry])
        ]


def gather(
    roots: list[Root], scratch: Scratch, *, group: str, handed_in: bool, patterns: Sequence[str], everything: bool
) -> list[Entry]:
    """Every file once, each with its submission, and with the reason if it is not to be read."""
    _drop_repeats(roots)
    handed_in = group != NONE and (handed_in or group != AUTO or look_handed_in(roots))
    for root in roots:
        exclude(root.entries, patterns)
        if handed_in:
            open_archives(root, scratch)
            exclude(root.entries, patterns)
        elif not everything:
            _apply_project_rules(root)
    if handed_in:
        assign_submissions(roots, group)
    entries = [entry for root in roots for entry in root.entries]
    if handed_in:
        exclude(entries, patterns)
    for entry in entries:
        if _is_closed(entry):
            entry.reason = "an archive in a project: name it to have it scanned"
        elif everything:
            entry.exemptions = Exemptions.NONE
        elif handed_in:
            entry.exemptions = Exemptions.CHECKED
            if not entry.reason and installed_folder(entry.inner_path):
                entry.reason = INSTALLED
        elif entry.exemptions is Exemptions.TRUSTED and entry.reason in (None, UNSUPPORTED):
            entry.reason = exclusion_reason(entry.inner_path) or entry.reason
    return _without_idle_folders(entries)


def _piped(name: str, stream: IO[bytes], scratch: Scratch, language: str | None) -> Root:
    data = stream.read(limits.SOURCE_BYTES + 1)
    if problem := size_refusal(len(data)):
        raise InputError(f"The piped input is {problem}.")
    return Root(name, [scratch.hold(Entry(name, name, language=language or ""), data)])


def _is_earlier_report(entry: Entry) -> bool:
    at_the_top = entry.reason == UNSUPPORTED and "/" not in entry.inner_path
    return at_the_top and entry.path.endswith(tuple(FORMAT_OF_SUFFIX)) and is_report(Path(entry.location))


def _is_closed(entry: Entry) -> bool:
    return entry.reason == UNSUPPORTED and bool(entry.location and archive_suffix(entry.path))


def _drop_repeats(roots: list[Root]) -> None:
    """A file that two of the paths lead to counts once."""
    seen: set[str] = set()
    for root in roots if len(roots) > 1 else ():
        places = [os.path.realpath(entry.path) for entry in root.entries]
        root.entries = [entry for entry, place in zip(root.entries, places, strict=True) if place not in seen]
        seen.update(places)


def _apply_project_rules(root: Root) -> None:
    rules, prefix = _inherited_rules(root)
    for entry in root.entries:
        if entry.inner_path.endswith(RULE_FILES) and entry.location and not size_refusal(entry.size):
            with suppress(OSError):
                rules.add(prefix + entry.inner_path, entry.read())
    for entry in root.entries:
        if not entry.reason:
            rules.apply(entry, prefix + entry.inner_path)


def _inherited_rules(root: Root) -> tuple[ProjectRules, str]:
    """The rules from above a folder within its repository, and its path from there."""
    rules, top = ProjectRules(), root.work_tree
    if not (root.folder and top) or top == root.folder:
        return rules, ""
    below = root.folder.relative_to(top)
    for relative in (folder / name for folder in below.parents for name in RULE_FILES):
        file = top / relative
        with suppress(OSError):
            if file.is_file() and not file.is_symlink() and not size_refusal(file.stat().st_size):
                rules.add(relative.as_posix(), file.read_bytes())
    prefix = f"{below.as_posix()}/"
    # To name an ignored folder is to ask for it.
    return (ProjectRules(), "") if rules.ignores(prefix) else (rules, prefix)


def _without_idle_folders(entries: list[Entry]) -> list[Entry]:
    """An empty folder is listed only where a student would otherwise go missing."""
    listed = Counter(entry.submission for entry in entries if entry.reason != EMPTY_FOLDER)
    kept = []
    for entry in entries:
        if entry.reason != EMPTY_FOLDER or (entry.submission and not listed[entry.submission]):
            listed[entry.submission] += 1
            kept.append(entry)
    return kept
