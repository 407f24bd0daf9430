"""Run a formatter on many rows at once, in a scratch folder."""

import os
import re
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from subprocess import PIPE, CompletedProcess, Popen, TimeoutExpired
from tempfile import TemporaryDirectory

from .formatters import EMPTY_FILE, Formatter

FILES_PER_PROCESS = 200
_TIMED_OUT = 124
_FILE_NAME = re.compile(rb"\baicd_row_\d+\.\w+")


def format_all(codes: Sequence[str], formatter: Formatter, command: list[str], time_limit: float) -> list[str | None]:
    """Return each row's formatted code, or None where the formatter rejects it or times out."""
    line, sign = formatter.opening
    completed = [code if sign in code else f"{line}\n{code}" for code in codes]
    return [
        result.removeprefix(line).lstrip() if result and sign not in code else result
        for code, result in zip(codes, _format_whole_files(completed, formatter, command, time_limit), strict=True)
    ]


def _format_whole_files(
    codes: Sequence[str], formatter: Formatter, command: list[str], time_limit: float
) -> list[str | None]:
    results: dict[str, bytes | None] = {}
    sources = {}
    names = [f"aicd_row_{index}{formatter.suffix}" for index in range(len(codes))]
    with TemporaryDirectory(prefix="aicd-") as scratch:
        folder = Path(scratch)
        (folder / EMPTY_FILE).touch()
        for name, code in zip(names, codes, strict=True):
            source = code.encode(errors="surrogatepass")
            if formatter.needs_stdin and formatter.needs_stdin.search(code):
                done = _run(command, folder, time_limit, source)
                results[name] = done.stdout if done.returncode == 0 else None
            else:
                sources[name] = source
        files = list(sources.items())
        for start in range(0, len(files), FILES_PER_PROCESS):
            results |= _format_files(dict(files[start : start + FILES_PER_PROCESS]), command, folder, time_limit)
    return [_decoded(results[name]) for name in names]


def _format_files(
    sources: dict[str, bytes], command: list[str], folder: Path, time_limit: float
) -> dict[str, bytes | None]:
    for name, source in sources.items():
        (folder / name).write_bytes(source)
    done = _run([*command, *sources], folder, time_limit)
    rejected = {name.decode() for name in _FILE_NAME.findall(done.stderr)} if done.returncode else set()
    results = {name: None if name in rejected else (folder / name).read_bytes() for name in sources}
    if done.returncode == 0 or (done.returncode in (1, 2) and rejected):
        return results
    # After a crash or a timeout, a file that is unchanged may never have been reached.
    doubtful = [name for name in sources if results[name] == sources[name]]
    results |= dict.fromkeys(doubtful)
    if len(sources) > 1 and done.returncode != _TIMED_OUT:
        # Bisect to find the file that causes the crash.
        for half in filter(None, (doubtful[::2], doubtful[1::2])):
            results |= _format_files({name: sources[name] for name in half}, command, folder, time_limit)
    return results


def _run(command: list[str], folder: Path, time_limit: float, stdin: bytes = b"") -> CompletedProcess[bytes]:
    with Popen(command, cwd=folder, stdin=PIPE, stdout=PIPE, stderr=PIPE, start_new_session=True) as process:
        try:
            output, errors = process.communicate(stdin, timeout=time_limit)
        except TimeoutExpired as late:
            return CompletedProcess(command, _TIMED_OUT, b"", late.stderr or b"")
        finally:
            if process.poll() is None:
                _kill(process)
    return CompletedProcess(command, process.returncode, output, errors)


def _kill(process: Popen[bytes]) -> None:
    if sys.platform == "win32":
        process.kill()
    else:
        os.killpg(process.pid, signal.SIGKILL)  # A formatter is often a wrapper around the real program.


def _decoded(source: bytes | None) -> str | None:
    try:
        return source.decode() if source else None
    except UnicodeDecodeError:
        return None
