"""Dividing rows so that a group stays together and every class is on each side."""

import numpy as np

from aicd.core.rows import Array, Rows, positions_by_cell


def with_groups(rows: Rows) -> Rows:
    """Give a row that has no group one of its own, which its duplicates share."""
    groups = [str(group) or f"#{key:x}" for group, key in zip(rows.get("group", ""), rows["key"].tolist(), strict=True)]
    return rows.with_columns(group=groups)


def set_aside(rows: Rows, share: float, rng: np.random.Generator) -> tuple[Rows, Rows]:
    """The rest, and about `share` of each class's groups."""
    groups = rows.cells(["group"])
    chosen = np.zeros(len(rows), dtype=bool)
    for members in _groups_by_class(rows, groups, rng):
        count = round(share * len(members))
        if 0 < share < 1 and len(members) > 1:
            count = min(max(count, 1), len(members) - 1)
        chosen[members[:count]] = True
    return rows.take(~chosen[groups]), rows.take(chosen[groups])


def assign_folds(rows: Rows, count: int, rng: np.random.Generator, column: str = "group") -> Array:
    """Each row's fold. Rows with one value of `column` share a fold."""
    groups = rows.cells([column])
    order = np.concatenate(_groups_by_class(rows, groups, rng))
    folds = np.empty(len(order), dtype=np.int64)
    folds[order] = np.arange(len(order)) % count
    return np.asarray(folds[groups])


def apart_from(rows: Rows, held: Array, *, whole_groups: bool = True) -> Rows:
    """The rows outside the mask `held` that share no code with it and, by default, no group."""
    shared = np.isin(rows["key"], rows["key"][held])
    if whole_groups:
        groups = rows.cells(["group"])
        shared |= np.isin(groups, groups[held])
    return rows.take(~shared)


def cap(rows: Rows, limit: int | None, rng: np.random.Generator) -> Rows:
    """At most `limit` random rows, in their order and in the classes' proportions. A rare class keeps a row."""
    if limit is None or len(rows) <= limit:
        return rows
    place = np.empty(len(rows))
    for positions in positions_by_cell(rows.labels):
        place[rng.permutation(positions)] = np.arange(len(positions)) / max(len(positions), 1)
    return rows.take(np.sort(np.argsort(place, kind="stable")[:limit]))


def _groups_by_class(rows: Rows, groups: Array, rng: np.random.Generator) -> list[Array]:
    # A group counts towards the rarest class that it holds.
    rarity = np.argsort(np.argsort(np.bincount(rows.labels), kind="stable"))
    rarest = np.full(groups.max(initial=-1) + 1, len(rarity))
    np.minimum.at(rarest, groups, rarity[rows.labels])
    return [rng.permutation(members) for members in positions_by_cell(rarest)]
