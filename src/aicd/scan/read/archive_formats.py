"""List the members of a zip or tar file through one interface."""

import io
import lzma
import re
import stat
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, NamedTuple, cast

from aicd.scan.read import limits
from aicd.scan.read.entries import GIT, LINK, as_text
from aicd.scan.read.zip_names import member_names
from aicd.scan.values.documents import Unjudged

DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, struct.error),
    *(EOFError, OSError, ValueError, NotImplementedError, OverflowError),
)
_ENCRYPTED = 0x1


class OverLimitError(Exception):
    """An archive exceeds a limit, which the message names."""


class Member(NamedTuple):
    name: str
    """The member's path. A folder's ends in a slash."""
    size: int
    open: Callable[[], IO[bytes]]
    problem: str | None = None


@contextmanager
def members_of(file: IO[bytes], suffix: str, max_bytes: int, encoding: str | None) -> Iterator[list[Member]]:
    # Students rename one format to the other, so the content decides.
    if (suffix == ".zip" and zipfile.is_zipfile(file)) or not _is_tar(file):
        with zipfile.ZipFile(file) as zipped:
            yield [*_zip_members(zipped, encoding), *_git_archive_marker(zipped.comment.decode(errors="replace"))]
    else:
        with tarfile.open(fileobj=file) as tarred:
            yield [*_tar_members(tarred, max_bytes), *_git_archive_marker(tarred.pax_headers.get("comment", ""))]


def _git_archive_marker(comment: str) -> list[Member]:
    """Return an empty `.git` member if the comment is a commit hash, as in `git archive` and GitHub's downloads."""
    return [Member(GIT, 0, io.BytesIO)] if re.fullmatch(r"[\da-f]{40}|[\da-f]{64}", comment) else []


def _is_tar(file: IO[bytes]) -> bool:
    file.seek(0)
    return tarfile.is_tarfile(file)


def _zip_members(archive: zipfile.ZipFile, encoding: str | None) -> Iterator[Member]:
    for info, name in zip(archive.infolist(), member_names(archive.infolist(), encoding), strict=True):
        problem = None
        if stat.S_ISLNK(info.external_attr >> 16):
            problem = LINK
        elif info.flag_bits & _ENCRYPTED:
            problem = Unjudged("protected by a password")
        elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # The other methods unpack without a bound on memory.
            problem = Unjudged("compressed in an unusual way: zip it again with the standard method")
        yield Member(name.replace("\\", "/"), info.file_size, partial(archive.open, info), problem)


def _tar_members(archive: tarfile.TarFile, max_bytes: int) -> Iterator[Member]:
    for count, info in enumerate(archive):
        # Listing a tar file unpacks it, so the limits are checked while listing.
        if info.offset_data + info.size > max_bytes:
            raise OverLimitError(f"it unpacks to more than {limits.in_megabytes(max_bytes)}")
        if count > limits.ARCHIVE_FILES:
            raise OverLimitError(f"it holds more than {limits.ARCHIVE_FILES:,} files")
        name = as_text(info.name) + "/" * info.isdir()
        opener = cast(Callable[[], IO[bytes]], partial(archive.extractfile, info))
        yield Member(name, info.size, opener, None if info.isfile() or info.isdir() else LINK)
