"""Temporary storage for the contents of archives, pipes and commits."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, cached_property
from os import SEEK_END
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile, gettempdir
from threading import Lock
from typing import IO
from uuid import uuid4

from aicd.core.errors import InputError

# Its input ends when the process that started it does, however that happens.
_SWEEPER = """
import glob, shutil, sys
sys.stdin.read()
for folder in glob.glob(glob.escape(sys.argv[1]) + "*"):
    shutil.rmtree(folder, ignore_errors=True)
"""


class ScratchError(InputError):
    """The scratch file can't be written. This ends the scan, since it is not the fault of the file being read."""


class Scratch:
    """An anonymous temporary file, which the system removes however the process ends."""

    def __init__(self, cleanup: ExitStack) -> None:
        self._cleanup = cleanup
        # A thread of the pool reads the entries that go to workers.
        self._lock = Lock()

    @cached_property
    def file(self) -> IO[bytes]:
        file = TemporaryFile(prefix="aicd-")  # noqa: SIM115
        self._cleanup.callback(_discard, file)
        return file

    def append(self, data: bytes) -> int:
        """Store the data, and return its offset."""
        try:
            with self._lock:
                offset = self.file.seek(0, SEEK_END)
                self.file.write(data)
                self.file.flush()
        except OSError as error:
            raise ScratchError(
                f"The scan can't write to the temporary folder: {error.strerror or error}. "
                "Free some space there, or set TMPDIR to another folder."
            ) from error
        return offset

    def read(self, offset: int, size: int) -> bytes:
        with self._lock:
            self.file.seek(offset)
            return self.file.read(size)


@contextmanager
def scratch_space() -> Iterator[Scratch]:
    with ExitStack() as cleanup:
        yield Scratch(cleanup)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Yield a private temporary folder, which is removed afterwards even if this process is killed."""
    prefix, _ = _sweeper(gettempdir())
    with TemporaryDirectory(prefix=prefix) as folder:
        yield Path(folder)


@cache
def _sweeper(parent: str) -> tuple[str, subprocess.Popen[bytes]]:
    """Return a new prefix for folders in `parent`, and the process that removes them once this one has ended."""
    prefix = f"aicd-{uuid4().hex}-"
    return prefix, subprocess.Popen(
        [sys.executable, "-I", "-S", "-c", _SWEEPER, str(Path(parent, prefix))],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd=parent,
        # A signal to the scan's whole process group must not reach it.
        start_new_session=True,
    )


def _discard(file: IO[bytes]) -> None:
    # Closing tries again to write what a full disk refused.
    with suppress(OSError):
        file.close()
