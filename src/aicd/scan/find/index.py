"""Find the submissions and files that share the most rare hashes, without comparing every pair."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from aicd.code.arrays import mix
from aicd.core.parallel import batches_of
from aicd.core.rows import Array
from aicd.scan.find.fingerprints import FileFingerprints, SubmissionFingerprints

# A common hash is looked up in only about this many of the rows that contain it, which keeps the time linear.
_HOLDERS_TRIED = 32
_CANDIDATES = 6
_ROWS_AT_ONCE = 256
# This is added to a similarity's denominator, so that a few lines can't look as alike as whole programs.
_SMOOTHING = 20


class Neighbour(NamedTuple):
    row: int
    other: int
    weight: float
    """The total weight of the hashes that both contain."""
    similarity: float


class Index:
    """Two sparse tables of hashes: one with a row for each submission, and one with a row for each file.

    A hash weighs 1 if only two of the `counted` submissions contain it, and almost nothing if all do.
    """

    def __init__(
        self,
        works: Sequence[SubmissionFingerprints],
        counted: Sequence[int],
        hashes_of: Callable[[FileFingerprints], Array],
    ) -> None:
        held = [hashes_of(code) for work in works for code in work.files.values()]
        self._hashes, columns = np.unique(np.concatenate(held), return_inverse=True)
        self._files = _table(columns, list(map(len, held)))
        self._owners = np.repeat(np.arange(len(works)), [len(work.files) for work in works])
        self._works = _table(np.arange(len(held)), [len(work.files) for work in works]) @ self._files
        self._works.sort_indices()
        size = max(len(counted), 2) + 1
        rarity = np.log(size / np.maximum(self._works[counted].sum(axis=0), 2)) / np.log(size / 2)
        self._weights = (rarity**2).astype(np.float32)

    def weigh(self, hashes: Array) -> float:
        return float(self._weights[np.searchsorted(self._hashes, hashes)].sum())

    def holders(self, rows: range) -> Callable[[Array], Array]:
        """Return a function that gives the number of submissions in `rows` that contain each hash."""
        counts = self._works[rows.start : rows.stop].sum(axis=0)
        return lambda hashes: counts[np.searchsorted(self._hashes, hashes)]

    def closest_works(self, rows: range, others: range) -> Iterator[Neighbour]:
        """Yield, for each submission in `rows`, the few submissions in `others` that are most similar to it."""
        return self._closest(self._works, np.arange(self._works.shape[0]), rows, others)

    def closest_files(self, rows: range, others: range) -> Iterator[Neighbour]:
        """Yield the most similar files for each file in `rows`. Files are numbered across all the submissions."""
        rows, others = (range(*np.searchsorted(self._owners, [it.start, it.stop])) for it in (rows, others))
        return self._closest(self._files, self._owners, rows, others)

    def between(self, pairs: Sequence[tuple[int, int]]) -> Iterator[Neighbour]:
        """Yield the similarity of each of these pairs of submissions."""
        return self._measure(self._works, pairs)

    def _closest(self, table: csr_array, owners: Array, rows: range, others: range) -> Iterator[Neighbour]:
        if not others:
            return
        sizes, pairs = np.sqrt(table @ self._weights), []
        targets = table[others.start : others.stop]
        buckets = np.maximum(-(-targets.sum(axis=0) // _HOLDERS_TRIED), 1)
        bucketed = _split_into_buckets(targets, others.start, buckets).T.tocsr()
        for start in rows[::_ROWS_AT_ONCE]:
            batch = table[start : min(start + _ROWS_AT_ONCE, rows.stop)]
            asked = _split_into_buckets(batch, start, buckets)
            asked.data = self._weights[batch.indices] * buckets[batch.indices].astype(np.float32)
            shared = asked @ bucketed
            for row, (begin, end) in enumerate(pairwise(shared.indptr), start):
                found = shared.indices[begin:end] + others.start
                estimates = shared.data[begin:end] / (sizes[row] * sizes[found] + _SMOOTHING)
                is_other = owners[found] != owners[row]
                best = np.argsort(-estimates[is_other], kind="stable")[:_CANDIDATES]
                pairs += [(row, other) for other in found[is_other][best].tolist()]
        yield from self._measure(table, pairs)

    def _measure(self, table: csr_array, pairs: Sequence[tuple[int, int]]) -> Iterator[Neighbour]:
        sizes = np.sqrt(table @ self._weights)
        for batch in batches_of(pairs, _ROWS_AT_ONCE):
            firsts, seconds = map(list, zip(*batch, strict=True))
            weights = table[firsts].multiply(table[seconds]) @ self._weights
            similarities = weights / (sizes[firsts] * sizes[seconds] + _SMOOTHING)
            yield from map(Neighbour, firsts, seconds, weights.tolist(), similarities.tolist())


def _table(columns: Array, lengths: Sequence[int]) -> csr_array:
    ends = np.cumsum([0, *lengths], dtype=np.int32)
    return csr_array((np.ones(len(columns), dtype=bool), columns.astype(np.int32), ends))


def _split_into_buckets(table: csr_array, first_row: int, buckets: Array) -> csr_array:
    """Return the table with each column split into `buckets` columns, and each entry put in a random one."""
    rows = np.repeat(np.arange(table.shape[0], dtype=np.uint32) + first_row, np.diff(table.indptr))
    ends = np.cumsum(buckets)
    columns = ends[table.indices] - 1 - mix(mix(rows) + table.indices.astype(np.uint32)) % buckets[table.indices]
    return csr_array((table.data, columns, table.indptr), shape=(table.shape[0], ends[-1]))
