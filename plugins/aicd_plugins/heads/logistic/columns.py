"""Which features a linear model uses, and at what scale."""

import numpy as np

from aicd import Array, Examples, Features, positions_by_cell

# A feature is taken to have been seen in this many more rows of each class, so that a rare one shows little contrast.
_PRIOR_ROWS = 5


def standardizer(examples: Examples) -> tuple[Array, Array]:
    """Each dense feature's mean, and the factor that gives it variance 1. One that never varies gets 0."""
    count = len(examples.labels)
    means = sum(block.sum(axis=0, dtype=np.float64) for _, block in examples.blocks()) / count
    deviations = np.sqrt(sum(np.square(block - means).sum(axis=0) for _, block in examples.blocks()) / count)
    varies = deviations > 1e-6 * np.abs(means) + 1e-12
    return np.asarray(means), np.divide(1, deviations, out=np.zeros_like(deviations), where=varies)


def widespread_columns(examples: Examples, min_groups: int, limit: int) -> Array:
    """The sparse columns that occur in the most groups. A feature of a single project or task won't carry over."""
    rows = examples.rows
    # Each group sets one of a column's 64 bits. Memory stays flat, and groups that share a bit count as one.
    bits = (rows.cells(["group"]) if "group" in rows else np.arange(len(rows))) % 64
    holders, counts = np.zeros(examples.width, dtype=np.uint64), np.zeros(examples.width)
    for place, block in examples.blocks():
        counts += np.bincount(block.indices, minlength=examples.width)
        for bit, positions in enumerate(positions_by_cell(bits[place])):
            holders[block[positions].indices] |= np.uint64(1 << bit)
    groups = np.bitwise_count(holders)
    enough = np.flatnonzero(groups >= min(min_groups, max(groups.max(), 1)))
    return np.sort(enough[np.lexsort((-counts[enough], -groups[enough].astype(int)))[:limit]])


def class_contrast(examples: Examples, columns: Array, power: float) -> Array:
    """For sparse columns, the log-ratio of their highest share in a class to their lowest, to this power.

    The result is 1 on average, over the values in the data.
    """
    if not (power and len(columns)):
        return np.ones(len(columns), dtype=np.float32)
    by_class = np.eye(examples.class_count)[examples.labels] * (examples.weights / examples.weights.mean())[:, None]
    by_class = by_class[:, by_class.any(axis=0)].astype(np.float32)
    counts = sum((abs(block.sign()).T @ by_class[place])[columns] for place, block in examples.blocks())
    shares = np.sum(counts, axis=0) / np.sum(counts)
    contrast = np.ptp(np.log(counts / (shares * len(shares)) + _PRIOR_ROWS), axis=1) ** power
    typical = np.sqrt(np.average(contrast**2, weights=np.sum(counts, axis=1) + 1e-9))
    return np.asarray(contrast / max(typical, 1e-9), dtype=np.float32)


def scaled(block: Features, scale: Array) -> Features:
    block.data = block.data * scale[block.indices]
    return block
