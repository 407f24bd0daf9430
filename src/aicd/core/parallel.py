"""Parallel work in a shared pool of worker processes."""

import atexit
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from queue import SimpleQueue
from typing import TypeVar

from aicd.core.events import progress
from aicd.core.rows import Rows
from aicd.core.worker import Worker, outcome, pack

Batch = TypeVar("Batch")
Item = TypeVar("Item")
Result = TypeVar("Result")

BATCH_ROWS = 1024
# Each worker holds its own interpreter, so more of them would cost more memory than they save time.
MAX_WORKERS = 8
# Less text than this is processed faster than the workers can start.
MIN_PARALLEL_CHARACTERS = 8_000_000
# The limit on batches that are running or waiting to be read, which bounds memory when the consumer is slow.
_BATCHES_PER_WORKER = 4
_IDLE_SECONDS = 300


def batches_of(items: Sequence[Item], size: int) -> Iterator[list[Item]]:
    return (list(items[start : start + size]) for start in range(0, len(items), size))


def map_batches(
    work: Callable[[Rows], Result], rows: Rows, description: str, *, parallel: bool = True
) -> Iterator[Result]:
    """Yield the result of `work` on each batch, in order and with a progress bar. `work` must be picklable."""
    is_large = parallel and len(rows) > BATCH_ROWS and sum(map(len, rows.code)) >= MIN_PARALLEL_CHARACTERS
    results = map_in_workers(work, rows.batches(BATCH_ROWS), MAX_WORKERS if is_large else 1)
    with progress(description, len(rows)) as advance, closing(results):
        for start, result in zip(range(0, len(rows), BATCH_ROWS), results, strict=True):
            advance(min(BATCH_ROWS, len(rows) - start))
            yield result


def map_in_workers(
    work: Callable[[Batch], Result], batches: Iterable[Batch], max_workers: int
) -> Generator[Result, None, None]:
    """Yield the result of `work` on each batch, in order. With one worker or one core, it runs in this process.

    An error, an interruption or closing the generator kills the workers at once.
    """
    count = min(max_workers, _core_count()) if max_workers > 1 else 1
    if count == 1:
        yield from map(work, batches)
        return
    packed_work = pack(work)
    workers = _idle.take(count)
    free: SimpleQueue[Worker] = SimpleQueue()
    for worker in workers:
        free.put(worker)

    def kill_all() -> None:
        for worker in workers:
            worker.kill()

    def call(batch: bytes) -> bytes:
        worker = free.get()
        try:
            return worker.call(packed_work, batch)
        except ChildProcessError:
            kill_all()  # The consumer may be waiting for another worker's batch.
            raise
        finally:
            free.put(worker)

    threads = ThreadPoolExecutor(count)
    pending: deque[Future[bytes]] = deque()
    try:
        for batch in batches:
            pending.append(threads.submit(call, pack(batch)))
            if len(pending) == count * _BATCHES_PER_WORKER:
                yield outcome(pending.popleft().result())
        while pending:
            yield outcome(pending.popleft().result())
    except BaseException:
        kill_all()
        raise
    finally:
        threads.shutdown(cancel_futures=True)
        _idle.keep(workers)


def _core_count() -> int:
    from joblib import cpu_count  # Unlike the standard library, it respects a container's CPU quota.

    return int(cpu_count())


class _IdleWorkers:
    """Keeps idle workers alive for reuse, since starting one takes longer than a batch."""

    def __init__(self) -> None:
        self._timers: dict[Worker, threading.Timer] = {}

    def take(self, count: int) -> list[Worker]:
        workers: list[Worker] = []
        for worker in list(self._timers):
            if len(workers) == count or not worker.is_reusable:
                self._dismiss(worker)
            elif self._claim(worker):
                workers.append(worker)
        return workers + [Worker() for _ in range(count - len(workers))]

    def keep(self, workers: list[Worker]) -> None:
        for worker in workers:
            if worker.is_reusable:
                timer = self._timers[worker] = threading.Timer(_IDLE_SECONDS, self._dismiss, [worker])
                timer.daemon = True
                timer.start()
            else:
                worker.close()

    def _dismiss(self, worker: Worker) -> None:
        if self._claim(worker):
            worker.close()

    def _claim(self, worker: Worker) -> bool:
        """Take an idle worker, or return False if another thread has taken it."""
        if timer := self._timers.pop(worker, None):
            timer.cancel()
        return timer is not None


_idle = _IdleWorkers()
atexit.register(_idle.take, 0)
