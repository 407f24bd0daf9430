"""Feature selection and scaling for the linear model."""

import numpy as np

from aicd import Array, Examples, Features, Rows, positions_by_cell

# A pseudo-count for each class, so that a rare feature shows little contrast.
_PRIOR_ROWS = 5
# Without a floor, a feature that hardly any group holds would look perfectly consistent.
_SMALLEST_SPREAD = 0.01
# The pooled column sums hundreds of values, and at full scale it would slow the optimizer.
_RARE_SCALE = 0.02
# Features with a mean square below this count as equally rare.
_SMALLEST_SQUARE = 1e-5


def standardizer(examples: Examples) -> tuple[Array, Array]:
    """Return each dense feature's mean, and the factor that gives it variance 1, or 0 if it is constant."""
    count = len(examples.labels)
    means = sum(block.sum(axis=0, dtype=np.float64) for _, block in examples.blocks()) / count
    deviations = np.sqrt(sum(np.square(block - means).sum(axis=0) for _, block in examples.blocks()) / count)
    varies = deviations > 1e-6 * np.abs(means) + 1e-12
    return np.asarray(means), np.divide(1, deviations, out=np.zeros_like(deviations), where=varies)


def widespread_columns(examples: Examples, group: str, min_groups: int, limit: int) -> Array:
    """Return the sparse columns that occur in the most groups. A feature of a single project won't generalize."""
    rows = examples.rows
    # Each group sets one of a column's 64 bits. This bounds memory, and groups that share a bit count as one.
    bits = _groups(rows, group) % 64
    holders, counts = np.zeros(examples.width, dtype=np.uint64), np.zeros(examples.width)
    for place, block in examples.blocks():
        counts += np.bincount(block.indices, minlength=examples.width)
        for bit, positions in enumerate(positions_by_cell(bits[place])):
            holders[block[positions].indices] |= np.uint64(1 << bit)
    groups = np.bitwise_count(holders)
    enough = np.flatnonzero(groups >= min(min_groups, max(groups.max(), 1)))
    return np.sort(enough[np.lexsort((-counts[enough], -groups[enough].astype(int)))[:limit]])


def class_contrast(examples: Examples, columns: Array, power: float) -> Array:
    """Return each sparse column's log-ratio of its highest class frequency to its lowest, raised to `power`.

    The result is normalized to a root mean square of 1 over the values in the data.
    """
    if not (power and len(columns)):
        return np.ones(len(columns), dtype=np.float32)
    by_class = np.eye(examples.class_count)[examples.labels] * (examples.weights / examples.weights.mean())[:, None]
    by_class = by_class[:, by_class.any(axis=0)].astype(np.float32)
    counts = sum((_presence(block).T @ by_class[place])[columns] for place, block in examples.blocks())
    shares = np.sum(counts, axis=0) / np.sum(counts)
    contrast = np.ptp(np.log(counts / (shares * len(shares)) + _PRIOR_ROWS), axis=1) ** power
    return _normalized(contrast, np.sum(counts, axis=1))


def group_consistency(examples: Examples, columns: Array, group: str, power: float) -> Array:
    """Return each sparse column's effect size between human and other groups, raised to `power`.

    That is the difference of the two sides' means, divided by the spread among each side's groups. A habit of most
    authors on one side scores high, and the vocabulary of a few projects scores low. The result is normalized to a root
    mean square of 1 over the values in the data.
    """
    from scipy.sparse import csr_array

    rows, is_human = examples.rows, examples.labels == examples.rows.classes.human_id
    if not (power and len(columns)) or is_human.all() or not is_human.any():
        return np.ones(len(columns), dtype=np.float32)
    keys = Rows({"group": _groups(rows, group), "language": rows.languages, "is_human": is_human})
    cells = keys.cells(list(keys.columns)).astype(np.int32)
    means = (1 / np.bincount(cells)).astype(np.float32)[cells]
    members = csr_array((means, (cells, np.arange(len(rows), dtype=np.int32)))).tocsc()
    # Cells x columns: the share of a cell's rows that have the feature. A square root stabilizes its variance.
    shares: Features = sum(
        members[:, place].tocsr() @ _presence(block[:, columns]) for place, block in examples.blocks()
    )
    sides = np.column_stack([np.bincount(cells, examples.weights * side) for side in (is_human, ~is_human)])
    sides = sides / sides.sum(axis=0)
    roots, squares = shares.sqrt().T @ sides, shares.T @ sides
    spread = np.sqrt(np.maximum(squares - roots**2, 0).sum(axis=1) + _SMALLEST_SPREAD**2)
    return _normalized((np.ptp(roots, axis=1) / spread) ** power, squares.sum(axis=1))


def moments(examples: Examples, shares: Array) -> tuple[Array, Array]:
    """Return each feature's mean and mean square. `shares` holds the examples' weights, which sum to 1."""
    means, squares = np.zeros((2, examples.width))
    for place, block in examples.blocks():
        weights = shares[place].astype(np.float32)
        means += block.T @ weights
        squares += _squares(block).T @ weights
    return means, squares


def scaled_by_rarity(examples: Examples, shares: Array, columns: Array, scale: Array, power: float) -> Array:
    """Return `scale` divided by each column's mean square to this power, with the total magnitude unchanged."""
    if not (power and len(columns)):
        return scale
    squares = moments(examples, shares)[1][columns]
    return scale * _normalized((squares + _SMALLEST_SQUARE) ** -power, squares * scale**2)


def projection_matrix(width: int, columns: Array, scale: Array, *, pool_rare: bool) -> Features:
    """Return the matrix that selects and scales these columns and, with `pool_rare`, sums the rest into one more."""
    from scipy.sparse import csr_array

    targets, factors = np.full(width, len(columns), dtype=np.int32), np.full(width, _RARE_SCALE * pool_rare, np.float32)
    targets[columns], factors[columns] = np.arange(len(columns)), scale
    matrix = csr_array((factors, targets, np.arange(width + 1, dtype=np.int32)), shape=(width, len(columns) + 1))
    matrix.eliminate_zeros()
    return matrix


def _presence(block: Features) -> Features:
    return _with_values(block, (block.data != 0).astype(block.dtype))


def _squares(block: Features) -> Features:
    return block**2 if isinstance(block, np.ndarray) else _with_values(block, block.data**2)


def _with_values(block: Features, values: Array) -> Features:
    """Return the sparse block with new values. SciPy's element-wise functions would first sort each row, slowly."""
    return type(block)((values, block.indices, block.indptr), shape=block.shape)


def _groups(rows: Rows, group: str) -> Array:
    return rows.cells([group]) if group in rows else np.arange(len(rows))


def _normalized(scales: Array, frequencies: Array) -> Array:
    typical = np.sqrt(np.average(scales**2, weights=frequencies + 1e-9))
    return np.asarray(scales / max(typical, 1e-9), dtype=np.float32)
