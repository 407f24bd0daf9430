"""A worker process, and its parent's handle on it. They exchange pickles over the worker's standard input and output.

Pools that share one queue among their workers can hang when a worker dies in mid-message, or import the user's script
again. A worker with pipes of its own does neither: whichever side dies, the other reads the end of the pipe.
"""

import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any, cast

import cloudpickle

# With -P, nothing is imported from the current folder, which may be the one being scanned.
_PYTHON_ARGUMENTS = ("-P", "-c", "import sys; sys.path[:] = sys.argv[1:]; from aicd.core.worker import serve; serve()")
_ONE_CORE = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "LOKY_MAX_CPU_COUNT"), "1")


class Worker:
    def __init__(self) -> None:
        self._process_state = _process_state()
        self._work: bytes | None = None
        # A separate session keeps the terminal's Ctrl-C from the worker, so only its parent stops it.
        self._process = subprocess.Popen(
            [sys.executable, *_PYTHON_ARGUMENTS, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ONE_CORE,
            start_new_session=True,
        )
        self._requests, self._replies = cast(tuple[IO[bytes], IO[bytes]], (self._process.stdin, self._process.stdout))

    @property
    def is_reusable(self) -> bool:
        """Whether it is alive, and has the import path, environment and working folder that a new one would get."""
        return self._process.poll() is None and self._process_state == _process_state()

    def call(self, work: bytes, batch: bytes) -> bytes:
        """Run a pickled function on its pickled argument, and return the reply for `outcome` to unpack.

        A function is not sent again if it is the one that the last call sent.
        """
        try:
            pickle.dump((None if work is self._work else work, batch), self._requests)
            self._requests.flush()
            self._work = work
            return cast(bytes, pickle.load(self._replies))
        except (EOFError, OSError, pickle.UnpicklingError):
            raise ChildProcessError(
                "A worker process died, so the work is incomplete. The system may have killed it for lack of memory."
            ) from None

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        """Kill it and close its pipes. No `call` may be under way."""
        self.kill()
        self._replies.close()
        with suppress(OSError):
            self._requests.close()


def pack(value: object) -> bytes:
    """Pickle a value with cloudpickle, which also handles functions and classes from the user's script."""
    return cast(bytes, cloudpickle.dumps(value))


def outcome(reply: bytes) -> Any:
    """Return what the function returned in the worker, or raise what it raised."""
    result, error = pickle.loads(reply)
    if error is not None:
        raise error
    return result


def serve() -> None:
    """Run the worker's loop, which answers requests until the parent exits."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What the work itself reads or prints must stay out of the pipes.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    inbox: SimpleQueue[tuple[bytes | None, bytes]] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()
    work: Callable[[Any], object]
    while True:
        new_work, batch = inbox.get()
        try:
            if new_work:
                work = pickle.loads(new_work)
            reply = pack((work(pickle.loads(batch)), None))
        except Exception as error:
            error.add_note(f"In a worker process:\n{traceback.format_exc()}")
            reply = pack((None, error))
        sys.stdout.flush()
        with suppress(BrokenPipeError):  # The parent is gone, and `_listen` is about to exit.
            pickle.dump(reply, replies)
            replies.flush()


def _listen(requests: IO[bytes], inbox: SimpleQueue[tuple[bytes | None, bytes]]) -> None:
    try:
        while True:
            inbox.put(pickle.load(requests))
    finally:
        os._exit(0)


def _process_state() -> object:
    return list(sys.path), dict(os.environ), Path.cwd()
