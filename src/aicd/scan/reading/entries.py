"""A file that a scan has found, and where its bytes lie."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum, auto
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

import attrs

from aicd.code.eligibility import skip_reason
from aicd.code.languages import language_of_path
from aicd.scan.reading import limits

UNSUPPORTED = str(skip_reason("", None))
LINK = "a link, which is not followed"
EMPTY_FOLDER = "an empty folder"

_ARCHIVE_SUFFIXES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
_CLOSED_SUFFIXES = (".rar", ".7z")
_CLUTTER = frozenset({"__macosx", ".ds_store", "thumbs.db", "desktop.ini", ".git", ".hg", ".svn"})


class Exemptions(Enum):
    """Whether a file's name or header can mark it as vendored or generated."""

    TRUSTED = auto()
    CHECKED = auto()
    """Whoever handed the file in chose both, so it is scored all the same."""
    NONE = auto()


@attrs.define
class Entry:
    path: str
    """As it is reported."""
    inner_path: str
    """Within its project or submission, which is all that a rule may look at."""
    location: str = ""
    offset: int = 0
    size: int = 0
    reason: str | None = None
    """Why it won't be read."""
    language: str | None = None
    """Overrides the extension. An empty one is guessed from the code."""
    submission: str | None = None
    exemptions: Exemptions = Exemptions.TRUSTED
    added_lines: list[range] | None = None
    """In a change: the only lines to judge, from 0."""

    def read(self) -> bytes:
        with Path(self.location).open("rb") as file:
            file.seek(self.offset)
            return file.read(self.size)


class Scratch:
    """One private file for the contents of archives, pipes and commits. No scanned name reaches the disk."""

    def __init__(self, folder: Path, file: IO[bytes]) -> None:
        self.folder = folder
        self._file = file

    def hold(self, entry: Entry, data: bytes) -> Entry:
        entry.location, entry.offset, entry.size = self._file.name, self._file.tell(), len(data)
        self._file.write(data)
        self._file.flush()
        return entry


@contextmanager
def scratch_space() -> Iterator[Scratch]:
    with TemporaryDirectory(prefix="aicd-") as folder, Path(folder, "contents").open("wb") as file:
        yield Scratch(Path(folder), file)


def is_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


def is_code(path: str) -> bool:
    return is_notebook(path) or language_of_path(path) is not None


def archive_suffix(path: str) -> str:
    name = path.lower()
    return next((suffix for suffix in _ARCHIVE_SUFFIXES if name.endswith(suffix)), "")


def is_clutter(name: str) -> bool:
    """What an operating system or version control leaves among people's files. `._x` goes only with its `x`."""
    return name.lower() in _CLUTTER


def refusal(path: str, size: int) -> str | None:
    """Why a file of this name and size isn't worth reading."""
    if path.lower().endswith(_CLOSED_SUFFIXES):
        return "an archive that can't be opened: only zip and tar can"
    return size_refusal(size, notebook=is_notebook(path)) if is_code(path) else UNSUPPORTED


def size_refusal(size: int, *, notebook: bool = False) -> str | None:
    limit = limits.NOTEBOOK_BYTES if notebook else limits.SOURCE_BYTES
    return f"too large: the limit is {limits.in_megabytes(limit)}" if size > limit else None


def unreadable(error: OSError) -> str:
    return f"unreadable: {error.strerror or error}"


def as_text(name: str) -> str:
    """A file name with its undecodable bytes spelled out, so that any format can hold it."""
    return name if name.isascii() else name.encode(errors="surrogateescape").decode(errors="backslashreplace")
