"""Represent a submission's style as a vector of hashed n-grams of its characters and of their shapes."""

from collections.abc import Iterable, Sequence

import numpy as np

from aicd.code.arrays import distinct, mix
from aicd.core.rows import Array
from aicd.scan.compare.comments import without_stray_comments
from aicd.scan.values.documents import Document

# With half as many dimensions, hash collisions start to blur authors' styles.
DIMENSIONS = 2**13
_HASH_BITS = 20
_TEXT_RUNS, _SHAPE_RUNS = (3, 5), (3, 5, 7)
# In a text's shape, each run of small letters, of capitals or of digits is one character. Spacing stays as it is.
_SHAPES = np.arange(256, dtype=np.uint8)
_SHAPES[ord("a") : ord("z") + 1] = _SHAPES[128:] = ord("a")
_SHAPES[ord("A") : ord("Z") + 1] = ord("A")
_SHAPES[ord("0") : ord("9") + 1] = ord("0")
_IS_WORD = np.isin(_SHAPES, list(b"aA0"))


class Styles:
    """The style vectors of one assignment. The dot product of two is the cosine of their TF-IDF features."""

    def __init__(self, works: Sequence[Iterable[Document]], class_size: int) -> None:
        """Compute the vectors, centred on the mean of the first `class_size` works, which are the human ones."""
        runs = list(map(_runs_in, works))
        holders = np.zeros(2 << _HASH_BITS, dtype=np.int32)
        for text, shape in runs:
            holders[text] += 1
            holders[shape] += 1
        self._rarity = np.log((1 + len(works)) / (1 + np.arange(len(works) + 1))) + 1
        self._holders = holders
        plain = np.array([self._plain(it).astype(np.float32) for it in runs])
        self._mean = plain[:class_size].mean(axis=0)
        self.vectors = _unit(plain - self._mean)

    def vector_of(self, document: Document) -> Array:
        return _unit(self._plain(_runs_in([document])) - self._mean)

    def _plain(self, runs: tuple[Array, Array]) -> Array:
        # Runs that share a dimension have random signs, so they cancel out on average.
        views = (
            np.bincount(it % DIMENSIONS, self._rarity[self._holders[it]] * (2 * (it // DIMENSIONS & 1) - 1), DIMENSIONS)
            for it in runs
        )
        return _unit(np.sum([_unit(it) for it in views], axis=0))


def _runs_in(documents: Iterable[Document]) -> tuple[Array, Array]:
    code = "\n".join(sorted(without_stray_comments(it.code, it.language).strip() for it in documents))
    text = np.frombuffer(code.encode(errors="replace"), dtype=np.uint8)
    shape = _SHAPES[text]
    repeats = np.append(False, (shape[1:] == shape[:-1]) & _IS_WORD[text[1:]])[: len(shape)]
    return _hashed_runs(text, _TEXT_RUNS, seed=1), _hashed_runs(shape[~repeats], _SHAPE_RUNS, seed=2) | 1 << _HASH_BITS


def _hashed_runs(symbols: Array, sizes: tuple[int, ...], seed: int) -> Array:
    hashes, found = np.full(len(symbols), seed, dtype=np.uint32), []
    for offset in range(sizes[-1]):
        hashes = mix(hashes[: max(len(symbols) - offset, 0)] + symbols[offset:])
        if offset + 1 in sizes:
            found.append(hashes >> (32 - _HASH_BITS))
    return distinct(np.concatenate(found)).astype(np.int32)


def _unit(vectors: Array) -> Array:
    # The floor stops rounding errors from being scaled up when a whole class submits the same code.
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-2))
