"""Save training's state at intervals, and stop cleanly on a signal."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from aicd.core import processes

SAVE_SECONDS = 300.0

_save_seconds: ContextVar[float] = ContextVar("save_seconds", default=SAVE_SECONDS)


@contextmanager
def saving_every(seconds: float) -> Iterator[None]:
    token = _save_seconds.set(seconds)
    try:
        yield
    finally:
        _save_seconds.reset(token)


class SaveTimer:
    def __init__(self) -> None:
        self._due = time.monotonic() + _save_seconds.get()

    def is_due(self) -> bool:
        return processes.rank() == 0 and time.monotonic() >= self._due


@contextmanager
def deferred_interrupts() -> Iterator[threading.Event]:
    """Yield an event that Ctrl-C or SIGTERM sets, so that a step can finish. A second signal stops at once."""
    stop = threading.Event()

    def request_stop(*_: object) -> None:
        # torchrun forwards a signal that its processes have already received, so there a second one is ignored.
        if stop.is_set() and processes.count() == 1:
            raise KeyboardInterrupt
        stop.set()

    in_main_thread = threading.current_thread() is threading.main_thread()
    earlier = {
        number: signal.signal(number, request_stop) for number in (signal.SIGINT, signal.SIGTERM) if in_main_thread
    }
    try:
        yield stop
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
    if stop.is_set():
        raise KeyboardInterrupt
