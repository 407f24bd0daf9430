"""Judging in batches, over the cores if there is enough to do."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from aicd.core.events import progress
from aicd.core.interfaces import FeatureEncoder
from aicd.detector.saved import Detector
from aicd.scan.judging.judge import Judge
from aicd.scan.reading.entries import Entry, is_notebook
from aicd.scan.reading.limits import MEGABYTE
from aicd.scan.results import FileResult

BATCH_BYTES = MEGABYTE // 2
BATCH_FILES = 500
# Less than this is done sooner than the workers can start.
MIN_PARALLEL_BYTES = 3 * MEGABYTE
# To explain one score takes as long as to judge this much code.
_EXPLANATION_BYTES = 20_000
# Each worker holds its own interpreter and detector, and together they must stay under a gigabyte.
MAX_WORKERS = 4
# A browser can open a page of this much code, and of as much again in files that have spans.
LISTED_BYTES = 40 * MEGABYTE

# Without a safe path, a new Python would import from the current folder, which may be the one being scanned.
_WORKER_ENVIRONMENT = {"PYTHONSAFEPATH": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}

_Batch = tuple[list[Entry], bool]
_worker_judge: Judge


def judge_all(judge: Judge, entries: Sequence[Entry]) -> list[FileResult]:
    """The results, in the order of the entries."""
    results: list[FileResult] = []
    room = 2 * LISTED_BYTES
    with progress("Scanning", len(entries)) as advance, _judged_batches(judge, entries) as batches:
        for batch in batches:
            for result in batch:
                room -= sum(map(len, result.listing.document.lines)) if result.listing else 0
                result.listing = result.listing if room >= 0 else None
            results += batch
            advance(len(batch))
    return results


@contextmanager
def _judged_batches(judge: Judge, entries: Sequence[Entry]) -> Iterator[Iterator[list[FileResult]]]:
    explaining = _EXPLANATION_BYTES * judge.listings
    work = sum(_weight(entry) + explaining for entry in entries if not entry.reason)
    if work >= MIN_PARALLEL_BYTES and _can_be_copied(judge.detector):
        from joblib.externals.loky import ProcessPoolExecutor, cpu_count

        if (count := min(cpu_count(), MAX_WORKERS)) > 1:
            with _environment(_WORKER_ENVIRONMENT):
                pool = ProcessPoolExecutor(count, initializer=_start_worker, initargs=(judge,))
                try:
                    yield pool.map(_judge_in_worker, _batches(entries))
                finally:
                    pool.shutdown(kill_workers=True)
            return
    yield (judge.judge(*batch) for batch in _batches(entries))


@contextmanager
def _environment(settings: dict[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in settings if name in os.environ}
    os.environ.update(settings)
    try:
        yield
    finally:
        for name in settings:
            del os.environ[name]
        os.environ.update(before)


def _batches(entries: Sequence[Entry]) -> Iterator[_Batch]:
    """Each with whether a report still has room for all of its code."""
    batch: list[Entry] = []
    before = size = 0
    for entry in entries:
        batch.append(entry)
        size += _weight(entry)
        if size >= BATCH_BYTES or len(batch) >= BATCH_FILES:
            yield batch, before < LISTED_BYTES
            batch, before, size = [], before + size, 0
    yield batch, before < LISTED_BYTES


def _weight(entry: Entry) -> int:
    """About how many bytes of code there are to judge."""
    return 0 if entry.reason else min(entry.size, BATCH_BYTES // 16) if is_notebook(entry.path) else entry.size


def _can_be_copied(detector: Detector) -> bool:
    """A gradient model is too large for that, and spreads its own work over the cores."""
    encoders = [voter.model.parts.encoder for voter in detector.voters.values()]
    return all(isinstance(encoder, FeatureEncoder) and encoder.parallel for encoder in encoders)


def _start_worker(judge: Judge) -> None:
    global _worker_judge
    _worker_judge = judge


def _judge_in_worker(batch: _Batch) -> list[FileResult]:
    return _worker_judge.judge(*batch)
