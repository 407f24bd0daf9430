"""Process a scan's files in batches, on several cores if there is enough work."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import TypeVar

import attrs

from aicd.core.events import progress
from aicd.core.interfaces import FeatureEncoder
from aicd.core.parallel import map_in_workers
from aicd.detector.saved import Detector
from aicd.scan.score.files import Scored, score_documents
from aicd.scan.values.documents import Document
from aicd.scan.values.known import KnownCode

BATCH_BYTES = 2**19
BATCH_FILES = 500
# For less code than this, starting the workers takes longer than the work.
MIN_PARALLEL_BYTES = 3 * 2**20
# Each worker holds its own interpreter and detector, and together they must stay under a gigabyte.
MAX_WORKERS = 4

File = TypeVar("File")
Result = TypeVar("Result")


def score_in_batches(detector: Detector, known: KnownCode, documents: Sequence[Document]) -> list[Scored]:
    sizes = [0 if it.reason else sum(map(len, it.lines)) for it in documents]
    results = map_files(partial(_scored_without_text, detector, known), documents, sizes, detector)
    return [
        attrs.evolve(scored, document=attrs.evolve(document, kept=kept))
        for document, (scored, kept) in zip(documents, results, strict=True)
    ]


def map_files(
    work: Callable[[list[File]], list[Result]], files: Sequence[File], sizes: Sequence[int], detector: Detector
) -> Iterator[Result]:
    """Yield the result for each file in order. `sizes` gives the approximate bytes of code in each."""
    workers = MAX_WORKERS if sum(sizes) >= MIN_PARALLEL_BYTES and can_be_copied(detector) else 1
    batches = map_in_workers(work, _batches(files, sizes), workers)
    with progress("Scanning", len(files)) as advance, closing(batches):
        for batch in batches:
            yield from batch
            advance(len(batch))


def can_be_copied(detector: Detector) -> bool:
    """Return whether workers can each have a copy. A gradient model is too large, and uses all cores by itself."""
    encoders = [voter.model.parts.encoder for voter in detector.voters.values()]
    return all(isinstance(encoder, FeatureEncoder) and encoder.parallel for encoder in encoders)


def _batches(files: Sequence[File], sizes: Sequence[int]) -> Iterator[list[File]]:
    batch: list[File] = []
    total = 0
    for file, size in zip(files, sizes, strict=True):
        batch.append(file)
        total += size
        if total >= BATCH_BYTES or len(batch) >= BATCH_FILES:
            yield batch
            batch, total = [], 0
    yield batch


def _scored_without_text(
    detector: Detector, known: KnownCode, documents: list[Document]
) -> list[tuple[Scored, Sequence[int] | None]]:
    """Return each score with the positions of its judged lines, but without the text, which the caller already has."""
    results = score_documents(detector, known, documents)
    return [(attrs.evolve(it, document=Document()), it.document.kept) for it in results]
