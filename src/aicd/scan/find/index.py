"""Who holds each fingerprint, so that likely matches are looked up and no two works are compared blindly."""

from collections.abc import Sequence

import numpy as np

from aicd.core.rows import Array
from aicd.scan.find.fingerprints import Work

_HOLDER = np.uint64(2**20 - 1)
_VOTES_EACH = 4
# Even what most of the class holds counts a little, to find a work that is the same throughout.
_LEAST_VOTE = 1e-3


class Index:
    """One sorted array. Each key is a fingerprint whose lowest bits are replaced by its holder's number."""

    def __init__(self, works: Sequence[Work]) -> None:
        keys = [work.fingerprints & ~_HOLDER | np.uint64(number) for number, work in enumerate(works)]
        self._keys = np.sort(np.concatenate([np.empty(0, dtype=np.uint64), *keys]))

    def counts(self, fingerprints: Array) -> Array:
        """How many works hold each."""
        starts, stops = self._bounds(fingerprints)
        return np.asarray(stops - starts)

    def likeliest(self, fingerprints: Array, weights: Array, count: int, own: int | None = None) -> list[int]:
        """The numbers of the works that hold the greatest weight of these fingerprints, other than `own`.

        A fingerprint votes only for the few holders that follow `own`, so a large ring of copies costs no more time.
        """
        starts, stops = self._bounds(fingerprints)
        sizes = stops - starts
        firsts = np.searchsorted(self._keys, fingerprints & ~_HOLDER | np.uint64(0 if own is None else own + 1))
        holders, votes = [], []
        for step in range(_VOTES_EACH):
            voting = sizes - (own is not None) > step
            positions = starts[voting] + (firsts - starts + step)[voting] % sizes[voting]
            holders.append((self._keys[positions] & _HOLDER).astype(np.int64))
            votes.append(weights[voting] + _LEAST_VOTE)
        numbers, inverse = np.unique(np.concatenate(holders), return_inverse=True)
        totals = np.bincount(inverse, np.concatenate(votes))
        return [number for number in numbers[np.argsort(-totals, kind="stable")[:count]].tolist() if number != own]

    def _bounds(self, fingerprints: Array) -> tuple[Array, Array]:
        starts = np.searchsorted(self._keys, fingerprints & ~_HOLDER)
        return starts, np.searchsorted(self._keys, fingerprints | _HOLDER, side="right")
