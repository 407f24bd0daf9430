"""The entry for each file that a scan finds, and tests of file names."""

import hashlib
import re
import shutil
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import attrs

from aicd.code.eligibility import skip_reason
from aicd.code.languages import language_of_path
from aicd.scan.read import limits
from aicd.scan.read.scratch import Scratch
from aicd.scan.values.documents import Exemptions, Unjudged

UNSUPPORTED = str(skip_reason("", None))
LINK = "a link, which is not followed"
EMPTY_FOLDER = "an empty folder"
FOREIGN_ARCHIVE = Unjudged("an archive that can't be opened: only zip and tar can")
TOO_DEEP = Unjudged(f"nested too deeply: the limit is {limits.FOLDER_DEPTH} folders")

MARKDOWN_SUFFIXES = (".rmd", ".qmd")
EMBEDDING_SUFFIXES = (".ipynb", ".vue", ".svelte", *MARKDOWN_SUFFIXES)
GIT = ".git"

_ARCHIVE_SUFFIXES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
_CLOSED_SUFFIXES = (".rar", ".7z")
_LOCK_FILE = re.compile(r"~\$.*\.(?:doc|xls|ppt)\w?|\.~lock\..*#")
_CLUTTER = frozenset({"__macosx", ".ds_store", "thumbs.db", "desktop.ini", ".git", ".hg", ".svn"})
# Editors and browsers add an extension, and a platform may then number a second upload before it.
_ADDED_SUFFIX = re.compile(r"(?:-\d+| ?\(\d+\))?\.txt$|(?<=\.ipynb)\.json$|(?: ?\(\d+\)|[ .])$")
_PART_NAME = re.compile(r"#\w+$")


class Identity(NamedTuple):
    """Who handed a file in. `Submission` explains the fields."""

    ids: tuple[str, ...] = ()
    people: tuple[str, ...] = ()
    is_absent: bool = False
    aliases: tuple[str, ...] = ()
    """Other names by which the user may ask for the submission."""


@attrs.frozen(eq=False)
class Entry:
    path: str
    """The path that reports show. It is never absolute."""
    inner_path: str
    """The path within its project or submission. Exclusion rules look only at this path."""
    location: str | Scratch | bytes = ""
    """Where the contents are: a file's path, the scratch file or, in a worker, the contents themselves."""
    offset: int = 0
    size: int = 0
    reason: str | None = None
    """Why it won't be read."""
    language: str | None = None
    """A language that overrides the extension. An empty string means that it is guessed from the code."""
    submission: str | None = None
    exemptions: Exemptions = Exemptions.TRUSTED
    added_lines: list[range] | None = None
    """In a change, the zero-based positions of the added lines, which are the only ones to judge."""
    real_path: str = ""
    """The absolute form of `path`, if it has one. No result may show it."""
    own_path: str = ""
    """In a submission, the path starting at the student's own file or folder."""
    identity: Identity = Identity()
    encoding: str | None = None
    """The encoding to use if the file is not Unicode. By default it is detected."""

    @property
    def may_hold_code(self) -> bool:
        """Whether it will be read, or may be source code though it can't be."""
        return not self.reason or isinstance(self.reason, Unjudged)

    def child(self, name: str, location: str = "", size: int = 0, reason: str | None = None) -> "Entry":
        """Return the entry of a path within this folder or archive."""
        path = name if self.path == "." else f"{self.path}/{name}"
        inner_path, real_path = f"{self.inner_path}/{name}".lstrip("/"), self.real_path and f"{self.real_path}/{name}"
        return Entry(path, inner_path, location, 0, size, reason, real_path=real_path, encoding=self.encoding)

    def skipped(self, reason: str | None) -> "Entry":
        """Return a copy with this reason, or the entry as it is if there is none."""
        return attrs.evolve(self, reason=reason) if reason else self

    def holding(self, data: bytes, scratch: Scratch) -> "Entry":
        """Return a copy with these contents, which are kept in the scratch file."""
        return attrs.evolve(self, location=scratch, offset=scratch.append(data), size=len(data))

    def copy_to(self, target: Path) -> None:
        if isinstance(self.location, str):
            shutil.copyfile(self.location, target)
        else:
            target.write_bytes(self.read())

    def read(self) -> bytes:
        if isinstance(self.location, bytes):
            return self.location
        if isinstance(self.location, Scratch):
            return self.location.read(self.offset, self.size)
        with Path(self.location).open("rb") as file:
            return file.read(self.size)

    def peek(self) -> bytes:
        """Return the contents, or empty bytes if they can't be read. The error is reported when the file is decoded."""
        try:
            return self.read() if self.location and self.size <= limits.NOTEBOOK_BYTES else b""
        except OSError:
            return b""

    def checksum(self) -> str | None:
        """Return its SHA-256, or None for a link, a folder, or an archive's member that was never unpacked."""
        with suppress(OSError):
            if isinstance(self.location, str) and self.location:
                with Path(self.location).open("rb") as file:
                    return hashlib.file_digest(file, "sha256").hexdigest()
            if self.location:
                return hashlib.sha256(self.read()).hexdigest()
        return None

    def __reduce__(self) -> tuple[Any, ...]:
        # Another process can't open the scratch file, so the contents travel with the entry.
        sent = self
        if isinstance(self.location, Scratch):
            sent = attrs.evolve(self, location=b"" if self.reason else self.read())
        return Entry, attrs.astuple(sent, recurse=False)


@lru_cache(maxsize=4096)
def source_name(path: str) -> str:
    """Return the path in lower case, without any addition to its extension, as in `main.py.txt` or `a.ipynb#cpp`."""
    name = path.lower()
    if "#" in name and (whole := source_name(_PART_NAME.sub("", name).replace("#", "_"))).endswith(EMBEDDING_SUFFIXES):
        return whole
    return _ADDED_SUFFIX.sub("", name)


def is_notebook(path: str) -> bool:
    return source_name(path).endswith(".ipynb")


def embeds_code(path: str) -> bool:
    """Return whether this type of file mixes code with other content, as a notebook does."""
    return source_name(path).endswith(EMBEDDING_SUFFIXES)


def is_code(path: str) -> bool:
    name = path.rpartition("/")[2]
    return _is_code_ending(name[1:].partition(".")[2])


@lru_cache(maxsize=4096)
def _is_code_ending(ending: str) -> bool:
    name = f"name.{ending}"
    return embeds_code(name) or language_of_path(source_name(name)) is not None


def archive_suffix(path: str) -> str:
    name = path.lower()
    return next((suffix for suffix in _ARCHIVE_SUFFIXES if name.endswith(suffix)), "")


def is_archive(path: str) -> bool:
    return path.lower().endswith(_ARCHIVE_SUFFIXES + _CLOSED_SUFFIXES)


def is_clutter(name: str) -> bool:
    """Return whether an operating system, an office program or version control left it among people's files."""
    return name.lower() in _CLUTTER or (bool(_LOCK_FILE.fullmatch(name)))


def refusal(path: str, size: int) -> str | None:
    """Return the reason to skip a file of this name and size, or None if it should be read."""
    if path.lower().endswith(_CLOSED_SUFFIXES):
        return FOREIGN_ARCHIVE
    return size_refusal(size, notebook=is_notebook(path)) if is_code(path) else UNSUPPORTED


def size_refusal(size: int, *, notebook: bool = False) -> str | None:
    limit = limits.NOTEBOOK_BYTES if notebook else limits.SOURCE_BYTES
    return Unjudged(f"too large: the limit is {limits.in_megabytes(limit)}") if size > limit else None


def unreadable(error: OSError) -> str:
    return Unjudged(f"unreadable: {error.strerror or error}")


def as_text(name: str) -> str:
    """Return a file name with its undecodable bytes escaped, so that any output format can store it."""
    return name if name.isascii() else name.encode(errors="surrogateescape").decode(errors="backslashreplace")
