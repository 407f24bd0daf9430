"""Running augmenters, so that each new row says which one made it and no new row straddles two folds."""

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
    """The rows after each augmenter in turn."""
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
    """The augmented rows, and the fold of each.

    An augmenter may make one row from several, and a fold's model must train on none of that fold's code. So an
    augmenter sees only rows together that are in one fold, and that the same folds' models must keep away from.
    """
    if not augmenters:
        return rows, folds
    barred = {str(fold): related_to(rows, folds == fold) for fold in np.unique(folds)}
    cells = positions_by_cell(Rows(barred | {"fold": folds}).cells(["fold", *barred]))
    parts = [augment(augmenters, rows.take(cell), seed / number) for number, cell in enumerate(cells)]
    return Rows.concat(parts), np.repeat([folds[cell[0]] for cell in cells], [len(part) for part in parts])
