"""Stratified splits that keep each group of rows together."""

import warnings

import numpy as np

from aicd.core.rows import Array, Rows, positions_by_cell


def with_groups(rows: Rows) -> Rows:
    """Return the rows with a `group` for each. A row that has none gets its own, shared with its duplicates."""
    groups = [str(group) or f"#{key:x}" for group, key in zip(rows.get("group", ""), rows["key"].tolist(), strict=True)]
    return rows.with_columns(group=groups)


def set_aside(rows: Rows, share: float, rng: np.random.Generator) -> tuple[Rows, Rows]:
    """Split the rows in two. The second part has about `share` of each class's groups, and the first the rest."""
    groups = rows.cells(["group"])
    chosen = np.zeros(len(rows), dtype=bool)
    for members in map(rng.permutation, positions_by_cell(_class_of_each_group(rows, groups))):
        count = round(share * len(members))
        if 0 < share < 1 and len(members) > 1:
            count = min(max(count, 1), len(members) - 1)
        chosen[members[:count]] = True
    return rows.take(~chosen[groups]), rows.take(chosen[groups])


def assign_folds(rows: Rows, count: int, rng: np.random.Generator, column: str = "group") -> Array:
    """Return each row's fold. Rows with the same value of `column` share one, so there may be fewer than `count`."""
    from sklearn.model_selection import KFold, StratifiedKFold

    # Splitting the groups themselves is much quicker than StratifiedGroupKFold, which loops over them in Python.
    groups = rows.cells([column])
    classes = _class_of_each_group(rows, groups)
    folds, count = np.zeros(len(classes), dtype=np.int64), min(count, len(classes))
    if count > 1:
        # scikit-learn stratifies only if some class has a group for every fold, and warns of each class that doesn't.
        splitter = StratifiedKFold if np.bincount(classes).max() >= count else KFold
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            splits = splitter(count, shuffle=True, random_state=int(rng.integers(2**31))).split(classes, classes)
            for fold, (_, held) in enumerate(splits):
                folds[held] = fold
    return np.asarray(folds[groups])


def related_to(rows: Rows, held: Array, *, whole_groups: bool = True) -> Array:
    """Return a mask of the `held` rows, and of those that share their code or, by default, their group."""
    related = held | np.isin(rows["key"], rows["key"][held])
    if whole_groups:
        groups = rows.cells(["group"])
        related |= np.isin(groups, groups[held])
    return np.asarray(related)


def apart_from(rows: Rows, held: Array, *, whole_groups: bool = True) -> Rows:
    """Return the rows that a model may train on if it is to be evaluated on those in the mask `held`."""
    return rows.take(~related_to(rows, held, whole_groups=whole_groups))


def cap(rows: Rows, limit: int | None, rng: np.random.Generator) -> Rows:
    """Return a stratified sample of at most `limit` rows, in their order. A rare class keeps at least one row."""
    if limit is None or len(rows) <= limit:
        return rows
    place = np.empty(len(rows))
    for positions in positions_by_cell(rows.labels):
        place[rng.permutation(positions)] = np.arange(len(positions)) / max(len(positions), 1)
    return rows.take(np.sort(np.argsort(place, kind="stable")[:limit]))


def random_rows(rows: Rows, limit: int | None, rng: np.random.Generator) -> Rows:
    """Return a random sample of at most `limit` rows, in their order. Unlike `cap`, it needs no labels."""
    return rows.take(np.sort(rng.permutation(len(rows))[:limit]))


def _class_of_each_group(rows: Rows, groups: Array) -> Array:
    """Return, for each group, the rank of the rarest class that it holds, where 0 is the rarest class of all."""
    rarity = np.argsort(np.argsort(np.bincount(rows.labels), kind="stable"))
    rarest = np.full(groups.max(initial=-1) + 1, len(rarity))
    np.minimum.at(rarest, groups, rarity[rows.labels])
    return rarest
