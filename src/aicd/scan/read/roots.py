"""Open the paths that the user names, and list their files."""

import os
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import IO

import attrs

from aicd.core.errors import InputError
from aicd.output.targets import is_sealed
from aicd.scan.read import limits
from aicd.scan.read.archives import Unpacker
from aicd.scan.read.clones import Clone
from aicd.scan.read.entries import GIT, UNSUPPORTED, Entry, archive_suffix, as_text, refusal, size_refusal
from aicd.scan.read.folders import walk

STANDARD_INPUT = "-"


@attrs.frozen
class Root:
    """A path that the user named, and what it holds."""

    name: str
    """The last part of the path."""
    shown: str
    """The prefix of its entries' paths in reports."""
    entries: Sequence[Entry] = ()
    folder: Path | None = None
    is_archive: bool = False
    clones: Mapping[str, Clone] = attrs.field(factory=dict)
    """The git repositories in it, by the inner path of their top folders."""

    @property
    def is_file(self) -> bool:
        return not (self.folder or self.is_archive)

    @property
    def work_tree(self) -> Path | None:
        """The top of the git work tree that the folder lies in."""
        folders = (self.folder, *self.folder.parents) if self.folder else ()
        return next((folder for folder in folders if (folder / GIT).exists()), None)

    def holding(self, found: Iterable[Entry]) -> "Root":
        """Return a copy with these entries. Those inside a `.git` go into `clones`."""
        entries: list[Entry] = []
        clones: dict[str, list[Entry]] = defaultdict(list)
        for entry in found:
            top, git, _ = f"/{entry.inner_path}/".partition(f"/{GIT}/")
            (clones[top[1:]] if git else entries).append(entry)
        return attrs.evolve(self, entries=entries, clones={**self.clones, **clones})


def open_roots(names: Sequence[str], unpacker: Unpacker, language: str | None = None) -> list[Root]:
    return [open_root(name, shown, unpacker, language) for name, shown in zip(names, _shown_paths(names), strict=True)]


def open_archives(root: Root, unpacker: Unpacker) -> Root:
    """Return the root with the archives in its folder replaced by their files."""
    if not root.folder:
        return root
    return root.holding(
        inner for it in root.entries for inner in (unpacker.unpack(it) if is_unopened_archive(it) else [it])
    )


def is_unopened_archive(entry: Entry) -> bool:
    """Return whether it is an archive in a folder that has not been opened."""
    return entry.reason == UNSUPPORTED and bool(entry.location and archive_suffix(entry.path))


def _shown_paths(names: Sequence[str]) -> list[str]:
    """Return each path as reports show it. An absolute one becomes relative, or is cut to its last part."""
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


def open_root(name: str, shown: str, unpacker: Unpacker, language: str | None = None) -> Root:
    """Open a file, folder or archive. The paths of its entries begin with `shown`."""
    if name == STANDARD_INPUT:
        return _piped(name, sys.stdin.buffer, unpacker, language)
    path = Path(name)
    if not name or not path.exists():
        raise InputError(f"There is no file or folder {as_text(name)!r}.")
    if not (path.is_dir() or path.is_file()):
        with path.open("rb") as pipe:
            return _piped(shown, pipe, unpacker, language)
    real, size = path.resolve(), path.stat().st_size
    top = Entry(shown, "", name, real_path=real.as_posix(), encoding=unpacker.encoding)
    root = Root(as_text((real if path.is_dir() else path).name), shown)
    if path.is_dir():
        return attrs.evolve(root, folder=real).holding(it for it in walk(top) if not _is_earlier_report(it))
    if archive_suffix(name):
        return attrs.evolve(root, is_archive=True).holding(unpacker.unpack(top, required=True))
    entry = attrs.evolve(top, inner_path=root.name, size=size, reason=refusal(shown, size))
    if language and entry.reason == UNSUPPORTED:
        entry = attrs.evolve(entry, language=language, reason=size_refusal(size))
    return attrs.evolve(root, entries=[entry])


def _piped(name: str, stream: IO[bytes], unpacker: Unpacker, language: str | None) -> Root:
    data = stream.read(limits.SOURCE_BYTES + 1)
    if problem := size_refusal(len(data)):
        raise InputError(f"The piped input is {problem}.")
    entry = Entry(name, name, language=language or "", encoding=unpacker.encoding)
    return Root(name, name, [entry.holding(data, unpacker.scratch)])


def _is_earlier_report(entry: Entry) -> bool:
    is_at_the_top = entry.reason == UNSUPPORTED and "/" not in entry.inner_path and not archive_suffix(entry.path)
    return is_at_the_top and entry.size <= limits.REPORT_BYTES and is_sealed(Path(str(entry.location)))
