"""An archive as entries, with the archives inside it opened too."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import IO

import attrs

from aicd.code.exclusions import INSTALLED, installed_folder
from aicd.core.errors import InputError
from aicd.scan.read import limits
from aicd.scan.read.archive_formats import DAMAGE, Member, OverLimitError, members_of
from aicd.scan.read.entries import (
    BLACKBOARD_RECEIPT,
    EMPTY_FOLDER,
    GRADESCOPE_METADATA,
    TOO_DEEP,
    UNSUPPORTED,
    Entry,
    archive_suffix,
    is_clutter,
    refusal,
    size_refusal,
)
from aicd.scan.read.ignoring import RULE_FILES
from aicd.scan.read.scratch import Scratch, ScratchError, scratch_space
from aicd.scan.values.documents import Unjudged

_MAX_LISTED_PACKAGE_FILES = 100


class _UsedUpError(OverLimitError):
    """An allowance is used up. Its whole archive is refused, and not whichever inner one happened to come next."""

    def __init__(self, message: str, allowance: _Allowance) -> None:
        super().__init__(message)
        self.allowance = allowance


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
            raise _UsedUpError(f"it unpacks to more than {limits.in_megabytes(self.max_bytes)}", self)
        if self.used_files + files > self.max_files:
            raise _UsedUpError(f"it holds more than {self.max_files:,} files", self)
        if self.outer:
            self.outer.spend(size, files)
        self.used_bytes += size
        self.used_files += files


@attrs.frozen
class Unpacker:
    scratch: Scratch
    encoding: str | None = None
    """For names that are not Unicode."""

    def unpack(self, archive: Entry, *, required: bool = False) -> list[Entry]:
        """The archive's files. One that can't be opened stands for itself with the reason, unless it is `required`."""
        try:
            with Path(str(archive.location)).open("rb") as file:
                return self._entries(file, archive, _Allowance(limits.ARCHIVE_BYTES, limits.ARCHIVE_FILES), depth=1)
        except ScratchError:
            raise
        except (OverLimitError, *DAMAGE) as error:
            if required:
                raise InputError(f"{archive.path} is {_failure(archive.path, error)}.") from error
            return [attrs.evolve(archive, reason=_failure(archive.path, error))]

    def _entries(self, file: IO[bytes], archive: Entry, allowance: _Allowance, depth: int) -> list[Entry]:
        with members_of(file, archive_suffix(archive.path), allowance.max_bytes, self.encoding) as found:
            members = list(_fold_packages(_tidy(found)))
            plausible = max(limits.BYTES_AT_ANY_RATIO, limits.PACKING_RATIO * os.fstat(file.fileno()).st_size)
            too_much = OverLimitError(f"it unpacks to more than {limits.in_megabytes(plausible)}")
            code_bytes = sum(it.size for it in members if _is_wanted(it) and not archive_suffix(it.name))
            if code_bytes > plausible:
                raise too_much
            allowance.max_bytes = min(allowance.max_bytes, plausible + limits.ROOM_FOR_INNER_ARCHIVES)
            allowance.spend(code_bytes, len(members))
            entries = []
            for member in members:
                entry = _entry(archive, member)
                try:
                    if member.size > plausible and _is_wanted(member):
                        raise too_much
                    entries += self._read(member, entry, allowance, depth) if _is_wanted(member) else [entry]
                except (OverLimitError, *DAMAGE) as error:
                    if not _concerns_one_member(error, allowance):
                        raise
                    entries.append(attrs.evolve(entry, reason=_failure(member.name, error)))
        return sorted(entries, key=lambda it: it.path) or [attrs.evolve(archive, reason="an empty archive")]

    def _read(self, member: Member, entry: Entry, allowance: _Allowance, depth: int) -> list[Entry]:
        with member.open() as stream:
            if not archive_suffix(member.name):
                return [self.scratch.hold(entry, stream.read(member.size))]
            if depth >= limits.ARCHIVE_DEPTH:
                raise OverLimitError(f"archives are nested more than {limits.ARCHIVE_DEPTH} deep")
            allowance.spend(member.size, 0)
            with scratch_space() as copy:
                while piece := stream.read(limits.MEGABYTE):
                    copy.append(piece)
                inner = _Allowance(limits.INNER_ARCHIVE_BYTES, limits.INNER_ARCHIVE_FILES, allowance)
                return self._entries(copy.file, entry, inner, depth + 1)


def _entry(archive: Entry, member: Member) -> Entry:
    reason = refusal(member.name, member.size)
    # A locked picture hides no code.
    if member.problem and not (isinstance(member.problem, Unjudged) and _holds_no_code(member)):
        reason = member.problem
    return Entry(
        f"{archive.path}/{member.name}",
        f"{archive.inner_path}/{member.name}".lstrip("/"),
        size=member.size,
        reason=reason,
    )


def _holds_no_code(member: Member) -> bool:
    return member.problem != TOO_DEEP and refusal(member.name, 0) == UNSUPPORTED and not archive_suffix(member.name)


def _concerns_one_member(error: Exception, allowance: _Allowance) -> bool:
    if isinstance(error, _UsedUpError):
        return error.allowance.outer is allowance
    return not isinstance(error, ScratchError)


def _failure(name: str, error: Exception) -> str:
    if isinstance(error, OverLimitError):
        return Unjudged(f"an archive past the limits: {error}")
    # The full text of a system error would name the file's absolute path.
    detail = getattr(error, "strerror", None) or error
    return Unjudged(f"a damaged archive: {detail}" if archive_suffix(name) else f"damaged in its archive: {detail}")


def _is_wanted(member: Member) -> bool:
    if member.problem:
        return False
    if member.name.endswith(GRADESCOPE_METADATA):
        return member.size <= limits.NOTEBOOK_BYTES
    if member.name.endswith(RULE_FILES) or BLACKBOARD_RECEIPT.fullmatch(member.name[-300:]):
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
            named.append(member._replace(name="/".join(parts[: limits.FOLDER_DEPTH]), problem=TOO_DEEP))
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
