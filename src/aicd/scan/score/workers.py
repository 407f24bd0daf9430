"""Judging in batches, over the cores if there is enough to do."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial

from aicd.core.events import progress
from aicd.core.interfaces import FeatureEncoder
from aicd.core.parallel import map_in_workers
from aicd.detector.saved import Detector
from aicd.scan.read.entries import Entry, is_notebook
from aicd.scan.read.limits import MEGABYTE
from aicd.scan.results import FileResult
from aicd.scan.score.judge import Judge

BATCH_BYTES = MEGABYTE // 2
BATCH_FILES = 500
# Notebooks hold little code for their size, but a batch may have to carry all their bytes to its worker.
_BATCH_RAW_BYTES = 8 * MEGABYTE
# Less than this is done sooner than the workers can start.
MIN_PARALLEL_BYTES = 3 * MEGABYTE
# Each worker holds its own interpreter and detector, and together they must stay under a gigabyte.
MAX_WORKERS = 4
# A browser can open a page of this much code, and of as much again in files that have spans.
LISTED_BYTES = 40 * MEGABYTE

_Batch = tuple[list[Entry], bool]


def judge_all(judge: Judge, entries: Sequence[Entry]) -> list[FileResult]:
    """The results, in the order of the entries."""
    results: list[FileResult] = []
    room = 2 * LISTED_BYTES
    batches = map_in_workers(partial(_judge_batch, judge), _batches(entries), _max_workers(judge, entries))
    with progress("Scanning", len(entries)) as advance, closing(batches):
        for batch in batches:
            for result in batch:
                room -= sum(map(len, result.listing.document.lines)) if result.listing else 0
                result.listing = result.listing if room >= 0 else None
            results += batch
            advance(len(batch))
    return results


def _max_workers(judge: Judge, entries: Sequence[Entry]) -> int:
    work = sum(_weight(entry) for entry in entries if not entry.reason)
    return MAX_WORKERS if work >= MIN_PARALLEL_BYTES and can_be_copied(judge.detector) else 1


def _batches(entries: Sequence[Entry]) -> Iterator[_Batch]:
    """Each with whether a report still has room for all of its code."""
    batch: list[Entry] = []
    before = size = raw_size = 0
    for entry in entries:
        batch.append(entry)
        size += _weight(entry)
        raw_size += 0 if entry.reason else entry.size
        if size >= BATCH_BYTES or raw_size >= _BATCH_RAW_BYTES or len(batch) >= BATCH_FILES:
            yield batch, before < LISTED_BYTES
            batch, before, size, raw_size = [], before + size, 0, 0
    yield batch, before < LISTED_BYTES


def _weight(entry: Entry) -> int:
    """About how many bytes of code there are to judge."""
    return 0 if entry.reason else min(entry.size, BATCH_BYTES // 16) if is_notebook(entry.path) else entry.size


def can_be_copied(detector: Detector) -> bool:
    """A gradient model is too large for that, and spreads its own work over the cores."""
    encoders = [voter.model.parts.encoder for voter in detector.voters.values()]
    return all(isinstance(encoder, FeatureEncoder) and encoder.parallel for encoder in encoders)


def _judge_batch(judge: Judge, batch: _Batch) -> list[FileResult]:
    return judge.judge(*batch)
