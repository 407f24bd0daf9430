"""Temporary storage for the contents of archives, pipes and commits."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from os import SEEK_END
from tempfile import TemporaryFile
from threading import Lock
from typing import IO

from aicd.core.errors import InputError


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


def _discard(file: IO[bytes]) -> None:
    # Closing tries again to write what a full disk refused.
    with suppress(OSError):
        file.close()
