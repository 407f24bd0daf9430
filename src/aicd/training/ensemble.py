"""Train a recipe's members, and fit the ensembler and the post-processors that make them a detector."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from aicd.code.languages import EXTENSIONS, LANGUAGES
from aicd.core.decisions import Decisions
from aicd.core.errors import TooFewRows
from aicd.core.events import note
from aicd.core.memo import remembering
from aicd.core.plugin_calls import blaming, call_fit
from aicd.core.rows import Array, Rows
from aicd.core.seeding import Seed
from aicd.core.shift import AdaptingPostProcessor
from aicd.detector.checkpoint import Checkpoint
from aicd.detector.postprocessing import fit_all
from aicd.detector.saved import Detector, Settings, combine
from aicd.detector.votes import votes_of
from aicd.recipe.schema import Recipe
from aicd.training.augmenting import augment, augment_within_folds
from aicd.training.columns import check_added_values, check_calibration_columns, column_uses
from aicd.training.member import MemberTraining
from aicd.training.out_of_fold import ensemble_out_of_fold, folds_of, voters_out_of_fold
from aicd.training.roles import Roles
from aicd.training.splitting import set_aside
from aicd.training.starting import seen_before

_HELD_OUT_SHARE = 0.5


@blaming()
@remembering()
def train(recipe: Recipe, roles: Roles, folder: Path) -> tuple[Detector, list[dict[str, Any]]]:
    """Train a detector, with its checkpoints in `folder`, and return it with a record of each epoch.

    The report rows are never read, and the unlabelled rows have no labels to read.
    """
    _require_rows(recipe, roles)
    seed, history = Seed(recipe.seed), []
    seen = np.unique(np.concatenate([roles.train["key"], roles.tune["key"], seen_before(recipe.members.values())]))
    roles, held = _with_tune_rows_held(recipe, roles)
    as_read, (roles, folds) = roles.train, _augmented(recipe, roles)
    check_added_values(column_uses(recipe), roles.train, as_read, whole=roles.whole)
    check_calibration_columns(recipe, roles.train, roles.tune)
    for name, member in recipe.members.items():
        history += MemberTraining(name, member, roles, folder, seed / name).run()
    voters = {voter: Checkpoint(folder / voter, recipe.task) for voter in recipe.voters}
    settings = Settings(
        notice=recipe.notice,
        classes=recipe.task,
        languages=tuple(name for name in EXTENSIONS if name in {*LANGUAGES, *roles.train.languages}),
        voters=recipe.voters,
        ensemble=recipe.ensemble.fresh(),
        postprocessors={},
    )
    rows, votes = _held_out_votes(recipe, roles, held, folds, voters, folder)
    call_fit(settings.ensemble, rows, votes)
    decisions = combine(settings, voters, rows, votes)
    if recipe.ensemble.learns and _postprocessors_learn(recipe):
        probabilities = ensemble_out_of_fold(recipe, rows, votes, folds)
        decisions = Decisions.most_likely(recipe.task, probabilities, decisions.priors)
    seen = np.union1d(seen, roles.train["key"])
    unlabelled = _unlabelled_decisions(recipe, Detector(folder.name, settings, voters, seen), roles.unlabelled)
    settings = attrs.evolve(settings, postprocessors=fit_all(recipe.postprocessors, rows, decisions, unlabelled)[0])
    return Detector(folder.name, settings, voters, seen), history


def needs_tune_rows(recipe: Recipe) -> bool:
    """Return whether the recipe has a threshold or a weight that can only be fitted on tune rows."""
    phases = [phase for member in recipe.members.values() for phase in member.phases.values()]
    can_use_train_rows = recipe.ensemble.folds or not recipe.trains
    return any(phase.monitor.postprocessors for phase in phases) or (_learns(recipe) and not can_use_train_rows)


def uses_folds(recipe: Recipe) -> bool:
    """Return whether anything in the recipe learns from out-of-fold scores of the train rows."""
    return bool(recipe.ensemble.folds) and _learns(recipe)


def holds_tune_rows(recipe: Recipe) -> bool:
    """Return whether some tune rows must be held out, since a voter trains on them and weights or thresholds do too."""
    return _learns(recipe) and bool(recipe.voters_that_saw("tune"))


def _with_tune_rows_held(recipe: Recipe, roles: Roles) -> tuple[Roles, Rows | None]:
    """Return the members' rows, and any tune rows that are held out to fit the weights and thresholds."""
    if not holds_tune_rows(recipe):
        return roles, None
    rest, held = set_aside(roles.tune, _HELD_OUT_SHARE, (Seed(recipe.seed) / "held").rng())
    held = held.take(~np.isin(held["key"], rest["key"]))
    if not (len(held) or uses_folds(recipe)):
        raise TooFewRows(
            "There are too few tune rows both to train on them and to fit a threshold or weights. "
            "Add data, or raise `splits.tune_share`."
        )
    note(
        f"{recipe.voters_that_saw('tune')[0]} trains on tune rows, so {len(held):,} of them are held out "
        "to fit the weights and thresholds on."
    )
    return attrs.evolve(roles, tune=rest), held


def _augmented(recipe: Recipe, roles: Roles) -> tuple[Roles, Array | None]:
    """Return the roles after the recipe's own augmenters, and each train row's fold if folds are used."""
    seed = Seed(recipe.seed)
    if not uses_folds(recipe):
        return attrs.evolve(roles, train=augment(recipe.augmenters, roles.train, seed)), None
    folds = folds_of(recipe, roles.train, recipe.ensemble.folds)
    rows, folds = augment_within_folds(recipe.augmenters, roles.train, folds, seed)
    return attrs.evolve(roles, train=rows), folds


def _unlabelled_decisions(recipe: Recipe, ensemble: Detector, unlabelled: Rows | None) -> tuple[Rows, Decisions] | None:
    """Return the unlabelled rows with the ensemble's decisions, or None if no post-processor adapts to them."""
    if unlabelled is None or not any(isinstance(it, AdaptingPostProcessor) for it in recipe.postprocessors.values()):
        return None
    return ensemble.inputs(unlabelled), ensemble.decide(unlabelled)


def _postprocessors_learn(recipe: Recipe) -> bool:
    return any(postprocessor.learns for postprocessor in recipe.postprocessors.values())


def _learns(recipe: Recipe) -> bool:
    return recipe.ensemble.learns or _postprocessors_learn(recipe)


def _require_rows(recipe: Recipe, roles: Roles) -> None:
    counts = np.bincount(roles.train.labels, minlength=len(recipe.classes))
    absent = ", ".join(name for name, count in zip(recipe.classes, counts, strict=True) if not count)
    if np.count_nonzero(counts) < 2:
        raise TooFewRows(f"Training needs rows of two classes, and there are none of: {absent}.")
    if absent:
        note(f"There are no train rows of: {absent}.", warning=True)
    if needs_tune_rows(recipe) and not len(roles.tune):
        raise TooFewRows("The recipe fits a threshold or weights, but no tune rows are left. See its `splits`.")


def _held_out_votes(
    recipe: Recipe, roles: Roles, held: Rows | None, folds: Array | None, voters: Mapping[str, Checkpoint], folder: Path
) -> tuple[Rows, dict[str, Array]]:
    """Return the rows to fit the ensembler and post-processors on, with each voter's held-out probabilities."""
    parts = [(roles.tune.take(slice(0)), dict.fromkeys(voters, np.empty((0, len(recipe.classes)))))]
    tune = roles.tune if held is None else held
    if _learns(recipe) and len(tune):
        for voter in voters.values():
            voter.refuse_seen(tune, "fit weights or thresholds on")
        votes = {name: it.tune_votes for name, it in voters.items()} if held is None else votes_of(voters, held)
        parts.append((tune, votes))
    if folds is not None:
        parts.append((roles.train, voters_out_of_fold(recipe, roles, folds, folder)))
    elif _learns(recipe) and not recipe.trains:
        parts.append((roles.train, votes_of(voters, roles.train)))
    votes = {name: np.vstack([part[name] for _, part in parts]) for name in voters}
    return Rows.concat([rows for rows, _ in parts]), votes
