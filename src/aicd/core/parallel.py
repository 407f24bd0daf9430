"""Work on rows, spread over the cores."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from aicd.core.events import progress
from aicd.core.rows import Rows

Result = TypeVar("Result")

BATCH_ROWS = 1024
# Each worker holds its own interpreter, so more of them would cost more memory than they save time.
MAX_WORKERS = 8
_BATCHES_PER_WORKER = 8
# Less text than this is done sooner than the workers can start.
MIN_PARALLEL_CHARACTERS = 8_000_000


def map_batches(
    work: Callable[[Rows], Result], rows: Rows, description: str, *, parallel: bool = True
) -> Iterator[Result]:
    """Yield `work` of each batch, in order and with a progress bar. `work` must pickle."""
    results: Iterator[Result] = map(work, rows.batches(BATCH_ROWS))
    if parallel and len(rows) > BATCH_ROWS and sum(map(len, rows.code)) >= MIN_PARALLEL_CHARACTERS:
        results = _in_workers(work, rows)
    with progress(description, len(rows)) as advance:
        for start, result in zip(range(0, len(rows), BATCH_ROWS), results, strict=True):
            advance(min(BATCH_ROWS, len(rows) - start))
            yield result


def _in_workers(work: Callable[[Rows], Result], rows: Rows) -> Iterator[Result]:
    from joblib import Parallel, cpu_count, delayed

    workers = min(cpu_count(), MAX_WORKERS)
    with Parallel(workers, return_as="generator", batch_size=1, max_nbytes=None) as pool:
        # joblib doesn't wait for a slow reader, so it gets a wave at a time, and results can't pile up.
        for wave in rows.batches(BATCH_ROWS * _BATCHES_PER_WORKER * workers):
            yield from pool(delayed(work)(batch) for batch in wave.batches(BATCH_ROWS))
