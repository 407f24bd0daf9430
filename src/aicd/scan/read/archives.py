"""Unpack an archive, and the archives inside it, into entries."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import IO

import attrs

from aicd.code.exclusions import INSTALLED, installed_folder
from aicd.core.errors import InputError
from aicd.core.platforms import NAME_LENGTH
from aicd.scan.read import limits
from aicd.scan.read.archive_formats import DAMAGE, Member, OverLimitError, members_of
from aicd.scan.read.clones import HISTORY_FILE, TRACES
from aicd.scan.read.entries import EMPTY_FOLDER, GIT, TOO_DEEP, UNSUPPORTED, Entry, archive_suffix, is_clutter, refusal
from aicd.scan.read.ignoring import RULE_FILES
from aicd.scan.read.scratch import Scratch, ScratchError, scratch_space
from aicd.scan.read.videos import START_BYTES, is_video, may_be_video
from aicd.scan.values.documents import Unjudged

_MAX_LISTED_PACKAGE_FILES = 100


class _AllowanceExceededError(OverLimitError):
    """An allowance is exceeded. The archive that owns it is refused, not the inner one that was being read."""

    def __init__(self, message: str, allowance: _Allowance) -> None:
        super().__init__(message)
        self.allowance = allowance


@attrs.define
class _Allowance:
    """The bytes and files that an archive, including the archives inside it, may unpack."""

    max_bytes: int
    max_files: int
    outer: _Allowance | None = None
    used_bytes: int = 0
    used_files: int = 0
    depth: int = 1

    def inner(self) -> _Allowance:
        return _Allowance(limits.INNER_ARCHIVE_BYTES, limits.INNER_ARCHIVE_FILES, self, depth=self.depth + 1)

    def spend(self, size: int, files: int) -> None:
        if self.used_bytes + size > self.max_bytes:
            raise _AllowanceExceededError(f"it unpacks to more than {limits.in_megabytes(self.max_bytes)}", self)
        if self.used_files + files > self.max_files:
            raise _AllowanceExceededError(f"it holds more than {self.max_files:,} files", self)
        if self.outer:
            self.outer.spend(size, files)
        self.used_bytes += size
        self.used_files += files


@attrs.frozen
class Unpacker:
    scratch: Scratch
    encoding: str | None = None
    """The user's encoding for text and names that are not Unicode. Each entry inherits it."""
    needs: Callable[[str], bool] = lambda _: False
    """Whether to keep a file with this name though it is not code."""

    def unpack(self, archive: Entry, *, required: bool = False) -> list[Entry]:
        """Return the archive's files. A bad archive gives one skipped entry, or an error if it is `required`."""
        try:
            with Path(str(archive.location)).open("rb") as file:
                most = min(limits.ARCHIVE_BYTES, _plausible_bytes(file) + limits.ROOM_FOR_INNER_ARCHIVES)
                # Git histories have a separate allowance, so that a large one can't crowd out a student's code.
                code, histories = (_Allowance(most, limits.ARCHIVE_FILES) for _ in range(2))
                return self._entries(file, archive, code, histories)
        except ScratchError:
            raise
        except (OverLimitError, *DAMAGE) as error:
            if required:
                raise InputError(f"{archive.path} is {_failure(archive.path, error)}.") from error
            return [archive.skipped(_failure(archive.path, error))]

    def _entries(self, file: IO[bytes], archive: Entry, allowance: _Allowance, histories: _Allowance) -> list[Entry]:
        with members_of(file, archive_suffix(archive.path), allowance.max_bytes, archive.encoding) as found:
            room = max(1, limits.FOLDER_DEPTH - archive.inner_path.count("/"))
            members = {member: self._is_wanted(member) for member in _collapse_packages(_tidy(found, room))}
            plausible = _plausible_bytes(file)
            too_much = OverLimitError(f"it unpacks to more than {limits.in_megabytes(plausible)}")
            code_bytes = sum(it.size for it, is_wanted in members.items() if is_wanted and not archive_suffix(it.name))
            if code_bytes > plausible:
                raise too_much
            allowance.spend(code_bytes, len(members))
            entries = []
            for member, is_wanted in members.items():
                entry = archive.child(member.name, size=member.size, reason=_reason(member))
                try:
                    if member.size > plausible and is_wanted:
                        raise too_much
                    entries += (
                        self._read(member, entry, allowance, histories) if is_wanted else [_unread(member, entry)]
                    )
                except (OverLimitError, *DAMAGE) as error:
                    if not _concerns_one_member(error, allowance):
                        raise
                    entries.append(entry.skipped(_failure(member.name, error)))
            entries = sorted(entries, key=lambda it: it.path) or [archive.skipped("an empty archive")]
            return entries + list(self._histories(found, archive, histories))

    def _read(self, member: Member, entry: Entry, allowance: _Allowance, histories: _Allowance) -> list[Entry]:
        with member.open() as stream:
            if not archive_suffix(member.name):
                return [entry.holding(stream.read(member.size), self.scratch)]
            inner = allowance.inner()
            if inner.depth > limits.ARCHIVE_DEPTH:
                raise OverLimitError(f"archives are nested more than {limits.ARCHIVE_DEPTH} deep")
            allowance.spend(member.size, 0)
            with scratch_space() as copy:
                while piece := stream.read(limits.MEGABYTE):
                    copy.append(piece)
                return self._entries(copy.file, entry, inner, histories)

    def _histories(self, members: list[Member], archive: Entry, allowance: _Allowance) -> Iterator[Entry]:
        """Yield an entry for each `.git`, followed by the files that hold its commits."""
        clones: dict[str, dict[str, Member]] = defaultdict(dict)
        paths = {"/".join(["", *_parts(member), ""]): member for member in members}
        tops = {path.partition(f"/{GIT}/")[0] for path in paths if f"/{GIT}/" in path}
        for path, member in paths.items():
            top, git, name = path.replace(f"/{TRACES}/", f"/{GIT}/{TRACES}/", 1).partition(f"/{GIT}/")
            if git and top in tops and not (installed_folder(f"{top}/") or any(map(is_clutter, top.split("/")))):
                is_history = HISTORY_FILE.fullmatch(name[:-1]) and not (member.problem or member.name.endswith("/"))
                clones[f"{top}/{GIT}"[1:]] |= {name[:-1]: member} if is_history else {}
        for path, files in clones.items():
            git_entry = archive.child(path, reason=GIT)
            try:
                allowance.inner().spend(sum(it.size for it in files.values()), len(files))
                held = [
                    git_entry.child(name).holding(it.open().read(it.size), self.scratch) for name, it in files.items()
                ]
            except ScratchError:
                raise
            except (OverLimitError, *DAMAGE) as error:
                git_entry, held = git_entry.skipped(_failure(path, error)), []
            yield from (git_entry, *held)

    def _is_wanted(self, member: Member) -> bool:
        if member.problem:
            return False
        reason, name = refusal(member.name, member.size), member.name.rpartition("/")[2][-NAME_LENGTH:]
        if reason != UNSUPPORTED or archive_suffix(name):
            return not reason or reason == UNSUPPORTED
        return member.size <= limits.NOTEBOOK_BYTES and (name in RULE_FILES or self.needs(name))


def _plausible_bytes(file: IO[bytes]) -> int:
    return max(limits.BYTES_AT_ANY_RATIO, limits.PACKING_RATIO * os.fstat(file.fileno()).st_size)


def _reason(member: Member) -> str | None:
    reason = refusal(member.name, member.size)
    # A picture that can't be read hides no code, so it is merely unsupported.
    hides_no_code = reason == UNSUPPORTED and member.problem != TOO_DEEP and not archive_suffix(member.name)
    return reason if hides_no_code and isinstance(member.problem, Unjudged) else member.problem or reason


def _unread(member: Member, entry: Entry) -> Entry:
    """Return the entry of a member that is not unpacked. A video is merely unsupported, however large it is."""
    if member.problem or not may_be_video(member.name):
        return entry
    with member.open() as stream:
        return entry.skipped(UNSUPPORTED) if is_video(stream.read(START_BYTES)) else entry


def _concerns_one_member(error: Exception, allowance: _Allowance) -> bool:
    if isinstance(error, _AllowanceExceededError):
        return error.allowance.outer is allowance
    return not isinstance(error, ScratchError)


def _failure(name: str, error: Exception) -> str:
    if isinstance(error, OverLimitError):
        return Unjudged(f"an archive past the limits: {error}")
    # The full text of a system error would name the file's absolute path.
    detail = getattr(error, "strerror", None) or error
    return Unjudged(f"a damaged archive: {detail}" if archive_suffix(name) else f"damaged in its archive: {detail}")


def _parts(member: Member) -> list[str]:
    return [part for part in member.name.split("/") if part not in ("", ".", "..")]


def _tidy(members: list[Member], max_depth: int) -> Iterator[Member]:
    """Yield the members with normalised relative names, without clutter. Only empty folders are kept as members."""
    named = []
    for member in members:
        parts = _parts(member)
        clutter = next((at for at, part in enumerate(parts) if is_clutter(part)), None)
        if clutter is not None or member.name.endswith("/"):
            if parts := parts[:clutter][:max_depth]:
                named.append(member._replace(name="/".join(parts) + "/", problem=EMPTY_FOLDER))
        elif len(parts) > max_depth:
            named.append(member._replace(name="/".join(parts[:max_depth]), problem=TOO_DEEP))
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


def _collapse_packages(found: Iterator[Member]) -> Iterator[Member]:
    """Collapse each large folder of installed packages into one member, so that it doesn't use up the limits."""
    members = [(member, installed_folder(member.name)) for member in found]
    sizes = Counter(folder for _, folder in members)
    folded = set()
    for member, folder in members:
        if not folder or sizes[folder] <= _MAX_LISTED_PACKAGE_FILES:
            yield member
        elif folder not in folded:
            folded.add(folder)
            yield member._replace(name=folder, problem=f"{INSTALLED}: {sizes[folder]:,} files")
