"""Training a recipe's members, and fitting what joins them into a detector."""

import tempfile
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from aicd.data.roles import Roles
from aicd.data.rows import Array, Rows
from aicd.data.splitting import apart_from, assign_folds
from aicd.decisions import Decisions
from aicd.detector import Detector, Settings, combine
from aicd.errors import InputError
from aicd.events import note
from aicd.models.checkpoint import Checkpoint
from aicd.models.postprocessing import fit_all
from aicd.models.votes import votes_of
from aicd.recipe.schema import Recipe
from aicd.seeding import Seed
from aicd.training.member import MemberTraining

_CROSS_FITS = 5


@attrs.frozen
class Members:
    voters: dict[str, Checkpoint]
    tune_votes: dict[str, Array]
    history: list[dict[str, Any]]


def train(recipe: Recipe, roles: Roles, folder: Path, name: str = "") -> tuple[Detector, list[dict[str, Any]]]:
    """A detector, whose checkpoints lie in `folder`, and the record of each epoch. It never reads `report`."""
    _require_rows(recipe, roles)
    for key, augmenter in recipe.augmenters.items():
        roles = attrs.evolve(roles, train=augmenter.fresh().augment(roles.train, (Seed(recipe.seed) / key).rng()))
    members = _train_members(recipe, roles, folder)
    settings = Settings(
        notice=recipe.notice,
        classes=recipe.task,
        voters=recipe.voters,
        ensemble=recipe.ensemble.fresh(),
        postprocessors={},
    )
    rows, votes = _unseen_votes(recipe, roles, members)
    settings.ensemble.fit(rows, votes)
    decisions = combine(settings, members.voters, rows, votes)
    if recipe.ensemble.learns and any(postprocessor.learns for postprocessor in recipe.postprocessors.values()):
        decisions = Decisions.most_likely(recipe.task, _cross_fitted(recipe, rows, votes), decisions.priors)
    postprocessors, _ = fit_all(recipe.postprocessors, rows, decisions)
    seen = np.union1d(roles.train["key"], roles.tune["key"])
    return Detector(name, attrs.evolve(settings, postprocessors=postprocessors), members.voters, seen), members.history


def _learns(recipe: Recipe) -> bool:
    return recipe.ensemble.learns or any(postprocessor.learns for postprocessor in recipe.postprocessors.values())


def _require_rows(recipe: Recipe, roles: Roles) -> None:
    counts = np.bincount(roles.train.labels, minlength=len(recipe.classes))
    absent = ", ".join(name for name, count in zip(recipe.classes, counts, strict=True) if not count)
    if np.count_nonzero(counts) < 2:
        raise InputError(f"Training needs rows of two classes, and there are none of: {absent}.")
    if absent:
        note(f"There are no train rows of: {absent}.", warning=True)
    phases = [phase for member in recipe.members.values() for phase in member.phases.values()]
    tuned = any(phase.monitor.postprocessors for phase in phases) or (_learns(recipe) and not recipe.ensemble.folds)
    if tuned and not len(roles.tune):
        raise InputError("The recipe fits a threshold or weights, but no tune rows are left. See its `splits`.")


def _train_members(recipe: Recipe, roles: Roles, folder: Path) -> Members:
    tune_votes: dict[str, Array] = {}
    history: list[dict[str, Any]] = []
    for name, member in recipe.members.items():
        training = MemberTraining(name, member, roles, folder, Seed(recipe.seed) / name)
        training.run()
        tune_votes |= training.tune_votes
        history += training.history
        del training  # Its model must go before the next is built.
    return Members({voter: Checkpoint(folder / voter, recipe.task) for voter in recipe.voters}, tune_votes, history)


def _unseen_votes(recipe: Recipe, roles: Roles, members: Members) -> tuple[Rows, dict[str, Array]]:
    """The rows that the ensembler and the post-processors may learn from, with votes that never saw them."""
    nothing = np.empty((0, len(recipe.classes)))
    parts = [(roles.tune.take(slice(0)), dict.fromkeys(recipe.voters, nothing))]
    if _learns(recipe) and len(roles.tune):
        for voter in members.voters.values():
            voter.refuse_seen(roles.tune, "fit weights or thresholds on")
        parts.append((roles.tune, members.tune_votes))
    if _learns(recipe) and recipe.ensemble.folds:
        folds = _folds(recipe, roles.train, recipe.ensemble.folds)
        parts += [_out_of_fold(recipe, roles, folds == fold, int(fold)) for fold in np.unique(folds)]
    votes = {voter: np.vstack([part[voter] for _, part in parts]) for voter in recipe.voters}
    return Rows.concat([rows for rows, _ in parts]), votes


def _out_of_fold(recipe: Recipe, roles: Roles, held: Array, fold: int) -> tuple[Rows, dict[str, Array]]:
    note(f"Out-of-fold scores, fold {fold + 1} of {recipe.ensemble.folds}.")
    rows = roles.train.take(held)
    rest = attrs.evolve(roles, train=apart_from(roles.train, held))
    with tempfile.TemporaryDirectory(prefix="aicd-fold-") as scratch:
        return rows, votes_of(_train_members(recipe, rest, Path(scratch)).voters, rows)


def _cross_fitted(recipe: Recipe, rows: Rows, votes: dict[str, Array]) -> Array:
    """The ensemble's probabilities from copies that didn't learn from each row, lest a threshold trust it too much."""
    folds, probabilities = _folds(recipe, rows, _CROSS_FITS), np.empty((len(rows), len(recipe.classes)))
    for held in (folds == fold for fold in np.unique(folds)):
        ensembler = recipe.ensemble.fresh()
        ensembler.fit(rows.take(~held), {name: it[~held] for name, it in votes.items()})
        probabilities[held] = ensembler.combine(rows.take(held), {name: it[held] for name, it in votes.items()})
    return probabilities


def _folds(recipe: Recipe, rows: Rows, count: int) -> Array:
    folds = assign_folds(rows, count, (Seed(recipe.seed) / "folds").rng(), recipe.ensemble.fold_by)
    if not folds.any():
        raise InputError(f"Every row has the same {recipe.ensemble.fold_by}, so the rows can't be put in folds.")
    return folds
