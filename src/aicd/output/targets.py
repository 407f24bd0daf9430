"""Result files that the user names. Without `overwrite`, aicd replaces only a file that it wrote and nobody changed.

Content can't show that: true labels look just like predictions, and a marked sheet much like a fresh one. A CSV file
has no room for a checksum either, so the checksum is stored in the microseconds of the file's modification time.
"""

import hashlib
import io
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TextIO

from aicd.core.errors import InputError
from aicd.output.files import is_stream, replacing
from aicd.output.streams import open_stream

_MICROSECONDS = 1_000_000


def check_target(target: Path, *, overwrite: bool = False) -> None:
    """Raise `InputError` unless a result may be written to `target`. Call it before long work, to fail early."""
    if target.is_dir():
        raise InputError(f"{target} is a folder. Name a file to write.")
    if not overwrite and _holds_data(target) and not is_sealed(target):
        raise InputError(
            f"{target} already exists, and aicd didn't write it or it has changed since. "
            "Choose another name, or give --overwrite to replace it."
        )


@contextmanager
def writing_result(target: Path, *, overwrite: bool = False) -> Iterator[TextIO]:
    """Yield a UTF-8 file that becomes `target` if the block succeeds. A later command may replace it."""
    check_target(target, overwrite=overwrite)
    if is_stream(target):
        with _as_text(open_stream(target)) as file:
            yield file
        return
    with replacing(target) as draft:
        with _as_text(draft.open("wb")) as file:
            with suppress(OSError):  # Keep the permissions of the earlier file, if there is one.
                shutil.copymode(target, draft)
            yield file
        _seal(draft)


def _as_text(file: BinaryIO) -> TextIO:
    return io.TextIOWrapper(file, encoding="utf-8", errors="backslashreplace", newline="")


def _holds_data(target: Path) -> bool:
    return not is_stream(target) and target.is_file() and target.stat().st_size > 0


def _seal(path: Path) -> None:
    now = time.time_ns() // 1000
    stamp = (now - (now - _checksum(path)) % _MICROSECONDS) * 1000
    with suppress(OSError):  # Without the checksum, replacing the file merely needs `overwrite`.
        os.utime(path, ns=(stamp, stamp))


def is_sealed(path: Path) -> bool:
    """Return whether the file is exactly as aicd wrote it."""
    with suppress(OSError):
        microseconds, rest = divmod(path.stat().st_mtime_ns, 1000)
        return not rest and microseconds % _MICROSECONDS == _checksum(path)
    return False


def _checksum(path: Path) -> int:
    with path.open("rb") as file:
        return int.from_bytes(hashlib.file_digest(file, "sha256").digest()) % _MICROSECONDS
