"""Run augmenters, record which one made each row, and keep each new row within one fold."""

from collections.abc import Mapping

import numpy as np

from aicd.core.interfaces import Augmenter
from aicd.core.plugin_calls import call, fault
from aicd.core.rows import Array, Rows, positions_by_cell
from aicd.core.seeding import Seed
from aicd.training.splitting import related_to

AUGMENTER = "augmenter"
"""The column that holds the recipe's name for the last augmenter that changed a row's code, or ""."""

_BEFORE = "code before augmenting"


def augment(augmenters: Mapping[str, Augmenter], rows: Rows, seed: Seed) -> Rows:
    """Apply each augmenter in turn, and return the resulting rows."""
    for name, augmenter in augmenters.items():
        needed = [column for column in ("code", "label", "key", "group") if column in rows]
        rows = call(augmenter.fresh().augment, rows.with_columns(**{_BEFORE: rows.code}), (seed / name).rng())
        if not (isinstance(rows, Rows) and all(column in rows for column in needed)):
            raise fault(augmenter, f"must return aicd.Rows with the columns {', '.join(needed)} from `augment`.")
        makers = np.where(rows.code != rows.get(_BEFORE, ""), name, rows.get(AUGMENTER, ""))
        rows = Rows({key: it for key, it in rows.columns.items() if key != _BEFORE} | {AUGMENTER: makers}, rows.classes)
    return rows


def augment_within_folds(
    augmenters: Mapping[str, Augmenter], rows: Rows, folds: Array, seed: Seed
) -> tuple[Rows, Array]:
    """Return the augmented rows, and the fold of each.

    An augmenter may combine several rows into one, which could leak a fold's code into that fold's training set. So
    rows are augmented together only if they are in the same fold and are excluded from the same folds' training sets.
    """
    if not augmenters:
        return rows, folds
    barred = {str(fold): related_to(rows, folds == fold) for fold in np.unique(folds)}
    cells = positions_by_cell(Rows(barred | {"fold": folds}).cells(["fold", *barred]))
    parts = [augment(augmenters, rows.take(cell), seed / number) for number, cell in enumerate(cells)]
    return Rows.concat(parts), np.repeat([folds[cell[0]] for cell in cells], [len(part) for part in parts])
