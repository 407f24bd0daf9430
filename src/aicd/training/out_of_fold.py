"""Out-of-fold scores: each row is scored by a copy of the model that didn't train on it."""

import shutil
import zlib
from collections.abc import Mapping
from functools import partial
from pathlib import Path

import attrs
import numpy as np

from aicd.core.errors import InputError
from aicd.core.events import note
from aicd.core.plugin_calls import call_fit, call_for_probabilities
from aicd.core.rows import Array, Rows
from aicd.core.seeding import Seed
from aicd.detector.checkpoint import Checkpoint
from aicd.output.files import kept_array
from aicd.recipe.schema import Recipe
from aicd.training.member import MemberTraining
from aicd.training.roles import Roles
from aicd.training.splitting import apart_from, assign_folds

_ENSEMBLER_FOLDS = 5


def voters_out_of_fold(recipe: Recipe, roles: Roles, folds: Array, folder: Path) -> dict[str, Array]:
    """Return each voter's out-of-fold probabilities on the train rows. They are cached in `folder`."""
    votes = {voter: np.empty((len(folds), len(recipe.classes))) for voter in recipe.voters}
    for fold in np.unique(folds).tolist():
        note(f"Out-of-fold scores, fold {fold + 1} of {recipe.ensemble.folds}.")
        # The checksum keeps scores that were saved for another division of the rows from being reused.
        name = f"fold{fold + 1}of{recipe.ensemble.folds}by{zlib.crc32(folds.tobytes()):x}"
        rest = attrs.evolve(roles, train=apart_from(roles.train, folds == fold), whole=False)
        for voter in recipe.voters:
            score = partial(_train_and_score, recipe, rest, voter, roles.train.take(folds == fold), folder / name)
            votes[voter][folds == fold] = kept_array(folder / f"{voter}.{name}.npy", score)
        shutil.rmtree(folder / name, ignore_errors=True)
    return votes


def ensemble_out_of_fold(recipe: Recipe, rows: Rows, votes: Mapping[str, Array], train_folds: Array | None) -> Array:
    """Return each row's probabilities from a copy of the ensembler that was fitted without it.

    The ensembler is overconfident on the rows that it was fitted on, so a threshold set on those would be too low.
    `rows` holds the tune rows and then, with `train_folds`, the train rows, which stay in those folds.
    """
    if train_folds is None:
        folds = folds_of(recipe, rows, _ENSEMBLER_FOLDS)
    else:
        tune = rows.take(slice(len(rows) - len(train_folds)))
        tune_folds = assign_folds(tune, recipe.ensemble.folds, Seed(recipe.seed).rng(), recipe.ensemble.fold_by)
        folds = np.concatenate([tune_folds, train_folds])
    probabilities = np.empty((len(rows), len(recipe.classes)))
    for held in (folds == fold for fold in np.unique(folds)):
        ensembler = recipe.ensemble.fresh()
        call_fit(ensembler, rows.take(~held), {name: it[~held] for name, it in votes.items()})
        held_votes, shape = {name: it[held] for name, it in votes.items()}, probabilities[held].shape
        probabilities[held] = call_for_probabilities(ensembler.combine, rows.take(held), held_votes, shape=shape)
    return probabilities


def _train_and_score(recipe: Recipe, roles: Roles, voter: str, rows: Rows, folder: Path) -> Array:
    member = voter.partition(".")[0]
    MemberTraining(member, recipe.members[member], roles, folder, Seed(recipe.seed) / member).run()
    checkpoint = Checkpoint(folder / voter, recipe.task)
    checkpoint.refuse_seen(rows, "take out-of-fold scores on")
    return checkpoint.model.predict_proba(rows)


def folds_of(recipe: Recipe, rows: Rows, count: int) -> Array:
    """Return each row's fold, according to the recipe's seed and its `fold_by`."""
    folds = assign_folds(rows, count, (Seed(recipe.seed) / "folds").rng(), recipe.ensemble.fold_by)
    if not folds.any():
        raise InputError(
            f"Every row has the same {recipe.ensemble.fold_by}, so the rows can't be put in folds. "
            "Name another column in `ensemble.fold_by`."
        )
    return folds
