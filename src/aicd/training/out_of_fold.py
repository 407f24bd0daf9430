"""Scores of rows by copies of a model that didn't learn from them."""

import shutil
from collections.abc import Mapping
from functools import partial
from pathlib import Path

import attrs
import numpy as np

from aicd.core.errors import InputError
from aicd.core.events import note
from aicd.core.rows import Array, Rows
from aicd.core.seeding import Seed
from aicd.detector.checkpoint import Checkpoint
from aicd.output.files import kept_array
from aicd.recipe.schema import Recipe
from aicd.training.member import MemberTraining
from aicd.training.roles import Roles
from aicd.training.splitting import apart_from, assign_folds

_ENSEMBLER_FOLDS = 5


def voters_out_of_fold(recipe: Recipe, roles: Roles, folder: Path) -> dict[str, Array]:
    """Each voter's probabilities on the train rows. They are kept in `folder`, and the folds' models are not."""
    folds = _folds(recipe, roles.train, recipe.ensemble.folds)
    votes = {voter: np.empty((len(folds), len(recipe.classes))) for voter in recipe.voters}
    for fold in np.unique(folds).tolist():
        note(f"Out-of-fold scores, fold {fold + 1} of {recipe.ensemble.folds}.")
        name = f"fold{fold + 1}of{recipe.ensemble.folds}by{int(Seed(0) / recipe.ensemble.fold_by):x}"
        rest = attrs.evolve(roles, train=apart_from(roles.train, folds == fold))
        for voter in recipe.voters:
            score = partial(_train_and_score, recipe, rest, voter, roles.train.take(folds == fold), folder / name)
            votes[voter][folds == fold] = kept_array(folder / f"{voter}.{name}.npy", score)
        shutil.rmtree(folder / name, ignore_errors=True)
    return votes


def ensemble_out_of_fold(recipe: Recipe, rows: Rows, votes: Mapping[str, Array]) -> Array:
    """The ensembler's probabilities. Those on its own training rows would make a threshold trust it too much."""
    folds, probabilities = _folds(recipe, rows, _ENSEMBLER_FOLDS), np.empty((len(rows), len(recipe.classes)))
    for held in (folds == fold for fold in np.unique(folds)):
        ensembler = recipe.ensemble.fresh()
        ensembler.fit(rows.take(~held), {name: it[~held] for name, it in votes.items()})
        probabilities[held] = ensembler.combine(rows.take(held), {name: it[held] for name, it in votes.items()})
    return probabilities


def _train_and_score(recipe: Recipe, roles: Roles, voter: str, rows: Rows, folder: Path) -> Array:
    member = voter.partition(".")[0]
    MemberTraining(member, recipe.members[member], roles, folder, Seed(recipe.seed) / member).run()
    checkpoint = Checkpoint(folder / voter, recipe.task)
    checkpoint.refuse_seen(rows, "take out-of-fold scores on")
    return checkpoint.model.predict_proba(rows)


def _folds(recipe: Recipe, rows: Rows, count: int) -> Array:
    folds = assign_folds(rows, count, (Seed(recipe.seed) / "folds").rng(), recipe.ensemble.fold_by)
    if not folds.any():
        raise InputError(f"Every row has the same {recipe.ensemble.fold_by}, so the rows can't be put in folds.")
    return folds
