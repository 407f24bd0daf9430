"""A fitted head's training set, stored in blocks that spill to disk when they exceed a memory limit."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from aicd.core.rows import Array, Rows

Features: TypeAlias = Any
"""Rows x features: a NumPy array, or a SciPy sparse array in CSR form."""

MEMORY_BYTES = 256 * 2**20
# Blocks are large, since a head's work for each one may grow with the number of features, which can be millions.
BLOCK_BYTES = 64 * 2**20


class Examples:
    """Features, with the `rows`, `labels` and `weights` that they belong to."""

    def __init__(self, rows: Rows, blocks: Iterable[Features], memory_bytes: int = MEMORY_BYTES) -> None:
        from scipy import sparse

        self.rows = rows
        self.labels: Array = rows.labels
        self.weights: Array = rows.weights
        self.class_count = len(rows.classes)
        self._scratch = tempfile.TemporaryDirectory(prefix="aicd-features-")
        self._blocks: list[Features | Path] = []
        for block in _merged(blocks):
            self.width: int = block.shape[1]
            memory_bytes -= _size(block)
            if memory_bytes >= 0:
                self._blocks.append(block)
                continue
            path = Path(self._scratch.name, str(len(self._blocks)))
            if sparse.issparse(block):
                sparse.save_npz(path := path.with_suffix(".npz"), block, compressed=False)
            else:
                np.save(path := path.with_suffix(".npy"), block)
            self._blocks.append(path)

    def blocks(self) -> Iterator[tuple[slice, Features]]:
        """Yield the slice of rows and the features of each block. Only one spilled block is loaded at a time."""
        from scipy import sparse

        start = 0
        for block in self._blocks:
            if isinstance(block, Path):
                block = sparse.load_npz(block) if block.suffix == ".npz" else np.load(block)
            yield slice(start, start + block.shape[0]), block
            start += block.shape[0]

    def matrix(self) -> Features:
        """Return all the features as one matrix."""
        return _stacked([block for _, block in self.blocks()])

    def close(self) -> None:
        self._scratch.cleanup()


def _size(block: Features) -> int:
    return int(block.nbytes if isinstance(block, np.ndarray) else block.data.nbytes + block.indices.nbytes)


def _stacked(blocks: list[Features]) -> Features:
    from scipy import sparse

    return sparse.vstack(blocks, format="csr") if sparse.issparse(blocks[0]) else np.vstack(blocks)


def _merged(blocks: Iterable[Features]) -> Iterator[Features]:
    waiting: list[Features] = []
    for block in blocks:
        waiting.append(block)
        if sum(map(_size, waiting)) >= BLOCK_BYTES:
            yield _stacked(waiting)
            waiting = []
    if waiting:
        yield _stacked(waiting)
