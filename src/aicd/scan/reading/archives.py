"""An archive as entries, with the archives inside it opened too."""

from __future__ import annotations

import os
import shutil
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import attrs

from aicd.code.exclusions import INSTALLED, installed_folder
from aicd.core.errors import InputError
from aicd.scan.reading import limits
from aicd.scan.reading.archive_formats import DAMAGE, Member, OverLimitError, members_of
from aicd.scan.reading.entries import EMPTY_FOLDER, Entry, Scratch, archive_suffix, is_clutter, refusal, size_refusal
from aicd.scan.reading.ignoring import RULE_FILES

_MAX_LISTED_PACKAGE_FILES = 100


@attrs.define
class _Allowance:
    """What an archive, with those inside it, may still unpack."""

    max_bytes: int
    max_files: int
    outer: _Allowance | None = None
    used_bytes: int = 0
    used_files: int = 0

    def spend(self, size: int, files: int) -> None:
        if self.used_bytes + size > self.max_bytes:
            raise OverLimitError(f"it unpacks to more than {limits.in_megabytes(self.max_bytes)}")
        if self.used_files + files > self.max_files:
            raise OverLimitError(f"it holds more than {self.max_files:,} files")
        if self.outer:
            self.outer.spend(size, files)
        self.used_bytes += size
        self.used_files += files


def unpack(archive: Entry, scratch: Scratch, *, required: bool = False) -> list[Entry]:
    """The archive's files. One that can't be opened stands for itself with the reason, unless it is `required`."""
    try:
        with Path(archive.location).open("rb") as file:
            return _entries(file, archive, scratch, _Allowance(limits.ARCHIVE_BYTES, limits.ARCHIVE_FILES), depth=1)
    except (OverLimitError, *DAMAGE) as error:
        if required:
            raise InputError(f"{archive.path} is {_failure(error)}.") from error
        return [attrs.evolve(archive, reason=_failure(error))]


def _failure(error: Exception) -> str:
    if isinstance(error, OverLimitError):
        return f"an archive past the limits: {error}"
    return f"a damaged archive: {error}"


def _entries(file: IO[bytes], archive: Entry, scratch: Scratch, allowance: _Allowance, depth: int) -> list[Entry]:
    with members_of(file, archive_suffix(archive.path), allowance.max_bytes) as found:
        plausible = max(limits.BYTES_AT_ANY_RATIO, limits.PACKING_RATIO * os.fstat(file.fileno()).st_size)
        allowance.max_bytes = min(allowance.max_bytes, plausible)
        members = list(_fold_packages(_tidy(found)))
        allowance.spend(sum(it.size for it in members if _is_wanted(it)), len(members))
        entries = []
        for member in members:
            entry = Entry(f"{archive.path}/{member.name}", f"{archive.inner_path}/{member.name}".lstrip("/"))
            entry.reason = member.problem or refusal(member.name, member.size)
            try:
                entries += _read(member, entry, scratch, allowance, depth) if _is_wanted(member) else [entry]
            except (OverLimitError, *DAMAGE) as error:
                reason = _failure(error) if archive_suffix(member.name) else f"damaged in its archive: {error}"
                entries.append(attrs.evolve(entry, reason=reason))
    return sorted(entries, key=lambda it: it.path) or [attrs.evolve(archive, reason="an empty archive")]


def _read(member: Member, entry: Entry, scratch: Scratch, allowance: _Allowance, depth: int) -> list[Entry]:
    with member.open() as stream:
        if not archive_suffix(member.name):
            return [scratch.hold(entry, stream.read(member.size))]
        if depth >= limits.ARCHIVE_DEPTH:
            raise OverLimitError(f"archives are nested more than {limits.ARCHIVE_DEPTH} deep")
        with TemporaryFile(dir=scratch.folder) as copy:
            shutil.copyfileobj(stream, copy)
            inner = _Allowance(limits.INNER_ARCHIVE_BYTES, limits.INNER_ARCHIVE_FILES, allowance)
            return _entries(copy, entry, scratch, inner, depth + 1)


def _is_wanted(member: Member) -> bool:
    if member.problem:
        return False
    if member.name.endswith(RULE_FILES):
        return not size_refusal(member.size)
    return bool(archive_suffix(member.name)) or not refusal(member.name, member.size)


def _tidy(members: list[Member]) -> Iterator[Member]:
    """With plain relative names, and without clutter. A folder stays only if nothing in it does."""
    named = []
    for member in members:
        parts = [part for part in member.name.split("/") if part not in ("", ".", "..")]
        clutter = next((at for at, part in enumerate(parts) if is_clutter(part)), None)
        if clutter is not None or member.name.endswith("/"):
            if parts := parts[:clutter][: limits.FOLDER_DEPTH]:
                named.append(member._replace(name="/".join(parts) + "/", problem=EMPTY_FOLDER))
        elif len(parts) > limits.FOLDER_DEPTH:
            problem = f"nested too deeply: the limit is {limits.FOLDER_DEPTH} folders"
            named.append(member._replace(name="/".join(parts[: limits.FOLDER_DEPTH]), problem=problem))
        elif parts:
            named.append(member._replace(name="/".join(parts)))
    names = sorted({member.name for member in named})
    hidden = {name for name, after in pairwise(names) if name[-1] == "/" and after.startswith(name)}
    hidden |= {f"{folder}{slash}._{name}" for folder, slash, name in (it.rstrip("/").rpartition("/") for it in names)}
    for member in named:
        if member.name not in hidden:
            yield member
            if member.name.endswith("/"):
                hidden.add(member.name)


def _fold_packages(found: Iterator[Member]) -> Iterator[Member]:
    """A large folder of installed packages becomes one member, or a class's `node_modules` would fill the limits."""
    members = [(member, installed_folder(member.name)) for member in found]
    sizes = Counter(folder for _, folder in members)
    folded = set()
    for member, folder in members:
        if not folder or sizes[folder] <= _MAX_LISTED_PACKAGE_FILES:
            yield member
        elif folder not in folded:
            folded.add(folder)
            yield member._replace(name=folder, problem=f"{INSTALLED}: {sizes[folder]:,} files")
