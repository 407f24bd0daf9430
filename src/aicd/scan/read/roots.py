"""The paths that a user names, each with the files that it holds."""

import os
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import IO

import attrs

from aicd.core.errors import InputError
from aicd.scan.read import limits
from aicd.scan.read.archives import Unpacker
from aicd.scan.read.earlier_reports import FORMAT_OF_SUFFIX, is_report
from aicd.scan.read.entries import UNSUPPORTED, Entry, archive_suffix, as_text, size_refusal
from aicd.scan.read.folders import file_entry, walk
from aicd.scan.read.scratch import Scratch

STANDARD_INPUT = "-"


@attrs.define
class Root:
    """A path that the user named, and what it holds."""

    name: str
    """The last part of the path."""
    entries: list[Entry]
    folder: Path | None = None
    is_archive: bool = False
    shown: str = ""
    """How the paths of its entries begin."""
    real_path: str = ""

    @property
    def is_file(self) -> bool:
        return not (self.folder or self.is_archive)

    @property
    def work_tree(self) -> Path | None:
        """The top of the git work tree that the folder lies in."""
        folders = (self.folder, *self.folder.parents) if self.folder else ()
        return next((folder for folder in folders if (folder / ".git").exists()), None)

    def set_real_paths(self) -> None:
        for entry in self.entries if self.real_path else ():
            below = f"/{entry.path}" if self.shown == "." else entry.path.removeprefix(self.shown)
            entry.real_path = self.real_path + below


def open_roots(names: Sequence[str], unpacker: Unpacker, language: str | None = None) -> list[Root]:
    return [_open(name, shown, unpacker, language) for name, shown in zip(names, _shown_paths(names), strict=True)]


def open_archives(root: Root, unpacker: Unpacker) -> None:
    """Replace the archives in a folder by their files."""
    if root.folder:
        root.entries = [
            inner for entry in root.entries for inner in (unpacker.unpack(entry) if is_closed(entry) else [entry])
        ]
        root.set_real_paths()


def is_closed(entry: Entry) -> bool:
    """Whether it is an archive in a folder that has not been opened."""
    return entry.reason == UNSUPPORTED and bool(entry.location and archive_suffix(entry.path))


def _shown_paths(names: Sequence[str]) -> list[str]:
    """A relative path stays. An absolute one starts at the current folder, or else is cut to its last part."""
    here = Path.cwd()
    paths = [Path(os.path.normpath(name) if Path(name).is_absolute() else name) for name in names]
    if here.parent != here:
        paths = [path.relative_to(here) if path.is_relative_to(here) else path for path in paths]
    kept = [1 if path.is_absolute() else len(path.parts) for path in paths]
    while True:
        shown = [Path(*path.relative_to(path.anchor).parts[-count:]) for path, count in zip(paths, kept, strict=True)]
        # Two paths that would look alike, or one within the other, keep as many folders as tell them apart.
        starts = Counter(start for _, it in set(zip(paths, shown, strict=True)) for start in (it, *it.parents))
        alike = [at for at, it in enumerate(shown) if starts[it] > 1 and kept[at] < len(paths[at].parts) - 1]
        if not alike:
            return [as_text(path.as_posix()) for path in shown]
        for at in alike:
            kept[at] += 1


def _open(name: str, shown: str, unpacker: Unpacker, language: str | None) -> Root:
    if name == STANDARD_INPUT:
        return _piped(name, sys.stdin.buffer, unpacker.scratch, language)
    path = Path(name)
    if not name or not path.exists():
        raise InputError(f"There is no file or folder {as_text(name)!r}.")
    if not (path.is_dir() or path.is_file()):
        with path.open("rb") as pipe:
            return _piped(shown, pipe, unpacker.scratch, language)
    real = path.resolve()
    root = Root(as_text((real if path.is_dir() else path).name), [], shown=shown, real_path=real.as_posix())
    if path.is_dir():
        root.folder, root.entries = real, [entry for entry in walk(path, shown) if not _is_earlier_report(entry)]
    elif archive_suffix(name):
        root.is_archive, root.entries = True, unpacker.unpack(Entry(shown, "", name), required=True)
    else:
        root.entries = [entry := file_entry(name, shown, root.name, path.stat().st_size)]
        if language and entry.reason == UNSUPPORTED:
            entry.language, entry.reason = language, size_refusal(entry.size)
    root.set_real_paths()
    return root


def _piped(name: str, stream: IO[bytes], scratch: Scratch, language: str | None) -> Root:
    data = stream.read(limits.SOURCE_BYTES + 1)
    if problem := size_refusal(len(data)):
        raise InputError(f"The piped input is {problem}.")
    return Root(name, [scratch.hold(Entry(name, name, language=language or ""), data)], shown=name)


def _is_earlier_report(entry: Entry) -> bool:
    at_the_top = entry.reason == UNSUPPORTED and "/" not in entry.inner_path
    return at_the_top and entry.path.endswith(tuple(FORMAT_OF_SUFFIX)) and is_report(Path(str(entry.location)))
