"""Exit statuses: 0 for success, 1 only for a failed `--fail-on` check, and 2, with a message, for any error."""

import os
import signal
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

import typer

from aicd.core import processes
from aicd.core.errors import InputError
from aicd.output.text import printable

GATE_FAILED, FAILURE = 1, 2
_SHOW_TRACEBACK = "AICD_TRACEBACK"
_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


def reporting_failures(command: Callable[..., None]) -> Callable[..., None]:
    """Wrap a command so that any error gives a message and status 2. Typer would exit with 1 for some."""

    @wraps(command)
    def run(**arguments: Any) -> None:
        try:
            command(**arguments)
        except (typer.Exit, KeyboardInterrupt):
            raise
        except BaseException as error:  # A plugin or a library may even call `sys.exit`.
            report_failure(error)
            raise typer.Exit(FAILURE) from error

    return run


def report_failure(error: BaseException) -> None:
    if isinstance(error, InputError | OSError):
        message = str(error)
    elif isinstance(error, MemoryError):
        message = "There is not enough memory to go on."
    else:
        message = f"Unexpected {type(error).__name__}: {error}\nTo see where it arose, set {_SHOW_TRACEBACK}=1."
    if os.environ.get(_SHOW_TRACEBACK):
        traceback.print_exception(error)
    print(f"aicd: {printable(message, lines=True)}", file=sys.stderr)


@contextmanager
def stopping_on_signals() -> Iterator[None]:
    """Make SIGTERM and SIGHUP clean up as Ctrl-C does. The exit status is then 128 plus the signal's number."""
    received: list[int] = []

    def stop(number: int, _: object) -> None:
        # A closing terminal sends its signal twice, and the second must not cut the clean-up short.
        if not received:
            received.append(number)
            raise KeyboardInterrupt

    # `nohup` ignores SIGHUP on purpose. A cluster's process may be waiting for another, where no handler can run.
    numbers = [it for it in _STOP_SIGNALS if signal.getsignal(it) == signal.SIG_DFL and processes.count() == 1]
    for number in numbers:
        signal.signal(number, stop)
    try:
        yield
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
        if received:
            sys.exit(128 + received[0])
