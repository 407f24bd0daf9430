"""Finds the works and files that share the most rare hashes, without comparing every pair."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from aicd.code.arrays import mix
from aicd.core.parallel import batches_of
from aicd.core.rows import Array
from aicd.scan.find.fingerprints import Code, Work

# A hash that more rows hold is looked up in only about this many of them, which keeps the time linear.
_HOLDERS_TRIED = 32
_CANDIDATES = 6
_ROWS_AT_ONCE = 256
# It is added to the sizes, so that a few lines can't look as alike as a whole program.
_DOUBT = 20


class Neighbour(NamedTuple):
    row: int
    other: int
    weight: float
    """The weight of the hashes that both hold."""
    similarity: float


class Index:
    """Two tables of the hashes that are held, with a row for each of the works and for each of their files.

    A hash weighs 1 if only two of the `counted` works hold it, and almost nothing if all do.
    """

    def __init__(self, works: Sequence[Work], counted: Sequence[int], hashes_of: Callable[[Code], Array]) -> None:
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
        """Return a function that counts how many of these works hold each hash."""
        counts = self._works[rows.start : rows.stop].sum(axis=0)
        return lambda hashes: counts[np.searchsorted(self._hashes, hashes)]

    def closest_works(self, rows: range, others: range) -> Iterator[Neighbour]:
        """Yield the few works among the `others` that are most like each of these works."""
        return self._closest(self._works, np.arange(self._works.shape[0]), rows, others)

    def closest_files(self, rows: range, others: range) -> Iterator[Neighbour]:
        """Yield the same for each file of these works. The files are numbered through all the works."""
        rows, others = (range(*np.searchsorted(self._owners, [it.start, it.stop])) for it in (rows, others))
        return self._closest(self._files, self._owners, rows, others)

    def between(self, pairs: Sequence[tuple[int, int]]) -> Iterator[Neighbour]:
        """Yield how alike each of these pairs of works is."""
        return self._measure(self._works, pairs)

    def _closest(self, table: csr_array, owners: Array, rows: range, others: range) -> Iterator[Neighbour]:
        if not others:
            return
        sizes, pairs = np.sqrt(table @ self._weights), []
        targets = table[others.start : others.stop]
        shelves = np.maximum(-(-targets.sum(axis=0) // _HOLDERS_TRIED), 1)
        shelved = _shelved(targets, others.start, shelves).T.tocsr()
        for start in rows[::_ROWS_AT_ONCE]:
            batch = table[start : min(start + _ROWS_AT_ONCE, rows.stop)]
            asked = _shelved(batch, start, shelves)
            asked.data = self._weights[batch.indices] * shelves[batch.indices].astype(np.float32)
            shared = asked @ shelved
            for row, (begin, end) in enumerate(pairwise(shared.indptr), start):
                found = shared.indices[begin:end] + others.start
                estimates = shared.data[begin:end] / (sizes[row] * sizes[found] + _DOUBT)
                is_other = owners[found] != owners[row]
                best = np.argsort(-estimates[is_other], kind="stable")[:_CANDIDATES]
                pairs += [(row, other) for other in found[is_other][best].tolist()]
        yield from self._measure(table, pairs)

    def _measure(self, table: csr_array, pairs: Sequence[tuple[int, int]]) -> Iterator[Neighbour]:
        sizes = np.sqrt(table @ self._weights)
        for batch in batches_of(pairs, _ROWS_AT_ONCE):
            firsts, seconds = map(list, zip(*batch, strict=True))
            weights = table[firsts].multiply(table[seconds]) @ self._weights
            similarities = weights / (sizes[firsts] * sizes[seconds] + _DOUBT)
            yield from map(Neighbour, firsts, seconds, weights.tolist(), similarities.tolist())


def _table(columns: Array, lengths: Sequence[int]) -> csr_array:
    ends = np.cumsum([0, *lengths], dtype=np.int32)
    return csr_array((np.ones(len(columns), dtype=bool), columns.astype(np.int32), ends))


def _shelved(table: csr_array, first_row: int, shelves: Array) -> csr_array:
    """Return the table with each column split into so many shelves, and each entry on a random one of them."""
    rows = np.repeat(np.arange(table.shape[0], dtype=np.uint32) + first_row, np.diff(table.indptr))
    ends = np.cumsum(shelves)
    columns = ends[table.indices] - 1 - mix(mix(rows) + table.indices.astype(np.uint32)) % shelves[table.indices]
    return csr_array((table.data, columns, table.indptr), shape=(table.shape[0], ends[-1]))
