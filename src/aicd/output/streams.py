"""Output streams that tolerate a closed pipe, as after `| head`, so that the command's exit status is unchanged."""

import io
import os
import sys
from pathlib import Path
from typing import Any, TextIO


class _TolerantFile(io.FileIO):
    """A file that discards writes after one has failed. The error is raised unless it is of the type `harmless`."""

    def __init__(self, file: int | Path, harmless: type[OSError]) -> None:
        super().__init__(file, "a" if isinstance(file, Path) else "w", closefd=isinstance(file, Path))
        self._harmless = harmless
        self._has_failed = False

    def write(self, data: Any) -> int:
        try:
            return len(data) if self._has_failed else super().write(data)
        except OSError as error:
            self._has_failed = True
            if not isinstance(error, self._harmless):
                raise
            return len(data)


def open_stream(path: Path) -> io.BufferedWriter:
    """Open a device or a named pipe for writing."""
    return io.BufferedWriter(_TolerantFile(path, BrokenPipeError))


def guard_standard_streams() -> None:
    """Ignore a closed pipe on standard output, and any write error on standard error."""
    if sys.stdout is sys.__stdout__:
        sys.stdout = _guarded(sys.stdout, BrokenPipeError)
    if sys.stderr is sys.__stderr__:
        sys.stderr = _guarded(sys.stderr, OSError)


def _guarded(stream: TextIO | None, harmless: type[OSError]) -> TextIO:
    if stream is None:  # The command was started with it closed.
        return Path(os.devnull).open("w", encoding="utf-8")
    if stream.isatty():
        return stream
    outlet = io.BufferedWriter(_TolerantFile(stream.fileno(), harmless))
    return io.TextIOWrapper(outlet, stream.encoding, "backslashreplace", line_buffering=bool(stream.line_buffering))
