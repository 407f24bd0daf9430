"""Retraining a recipe with a language, a source or some owners left out."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from aicd.core.errors import TooFewRows
from aicd.core.events import note
from aicd.core.rows import Rows
from aicd.core.seeding import Seed
from aicd.detector.saved import Detector
from aicd.recipe.schema import Recipe
from aicd.training.ensemble import train
from aicd.training.roles import Roles
from aicd.training.splitting import apart_from, assign_folds, random_rows, set_aside
from aicd.training.unlabelled import without_labels

ONE_AT_A_TIME_UP_TO = 15
DEFAULT_FOLDS = 5


def left_out(
    recipe: Recipe, rows: Rows, tune_share: float, column: str, folds: int | None
) -> Iterator[tuple[Detector, Rows]]:
    """For each fold, yield a detector that was trained and calibrated without that fold, and the fold's rows."""
    seed = Seed(recipe.seed) / "audit"
    values = len(set(rows[column]))
    count = min(folds or (values if values <= ONE_AT_A_TIME_UP_TO else DEFAULT_FOLDS), values)
    assigned = assign_folds(rows, count, seed.rng(), column)
    for fold in range(count):
        held = rows.take(assigned == fold)
        names = sorted(set(map(str, held[column])))
        note(
            f"Fold {fold + 1} of {count} leaves out {column} {', '.join(names[:4])}{', ...' if len(names) > 4 else ''}."
        )
        # A group's other rows are left out too, except by language: most tasks come in every language.
        others = apart_from(rows, assigned == fold, whole_groups=column != "language")
        rest, tune = set_aside(others, tune_share, seed.rng())
        tune = tune.take(~np.isin(tune["key"], rest["key"]))
        # The held-out rows serve as the unlabelled ones, as a test set would.
        unlabelled = without_labels(random_rows(held, recipe.splits.max_unlabelled, seed.rng()), recipe.task)
        with tempfile.TemporaryDirectory(prefix="aicd-audit-") as scratch:
            try:
                detector, _ = train(recipe, Roles(rest, tune, held, unlabelled), Path(scratch))
            except TooFewRows as error:
                note(f"Fold {fold + 1} can't be trained, so its {len(held):,} rows are left out: {error}", warning=True)
            else:
                yield detector, held
