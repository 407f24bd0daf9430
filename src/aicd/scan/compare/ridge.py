"""Fit a detector to one assignment or project, from code that is known to be people's and models'.

A kernel ridge regression learns what tells the two apart there, and its score is added to the detector's log-odds.
Every figure about an example comes from a fit that left that example out.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import attrs
import numpy as np

from aicd.core.rows import Array

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MAX_EXAMPLES = 3000
"""Time grows with the cube of the examples, and memory with their square."""

_RIDGE = 0.2
# Multiples of the weight at which the local score and the detector's vary equally.
_WEIGHTS = (0, 0.25, 0.5, 1, 2, 4)
# Until the local score ranks the examples this many standard errors better than chance, it is not used.
_STANDARD_ERRORS = 2
# Where the examples of a side are nearly the same, their tiny differences must not be blown up into evidence.
_SMALLEST_SPREAD = 0.1
# Once the sides are this many standard deviations apart, more weight would only drown the detector.
_AMPLE_SEPARATION = 8
_SMALLEST_CHANCE = 1e-6


@attrs.frozen(eq=False, kw_only=True)
class LocalFit:
    weight: float
    """What the local score is multiplied by. It is 0 if the fit did not hold on left-out examples."""
    auroc: float
    """How well the local score alone ranked the left-out examples that were checked."""
    held_out: Array
    """Each example's combined score, by a fit that saw nothing of its group."""
    _coefficients: Array
    _intercept: float

    def scores(self, features: csr_array, detector_log_odds: Array) -> Array:
        """The combined scores of code that was not among the examples. They compare with `held_out`."""
        return np.asarray(detector_log_odds + self.weight * (features @ self._coefficients + self._intercept))


def fit_locally(
    features: csr_array,
    is_model: Array,
    detector_log_odds: Array,
    *,
    groups: Sequence[object] | None = None,
    checked: Array | None = None,
) -> LocalFit:
    """Fit on examples of both sides, which count equally however many each has.

    Examples that share a value in `groups`, such as an answer and its copy without comments, are left out together.
    Only the examples marked in `checked`, by default all, choose the weight.
    """
    is_model = np.asarray(is_model, dtype=bool)
    checked = np.ones_like(is_model) if checked is None else np.asarray(checked, dtype=bool)
    if is_model[checked].all() or not is_model[checked].any() or len(is_model) > MAX_EXAMPLES:
        raise ValueError(f"A local fit needs examples of both sides, and at most {MAX_EXAMPLES:,} in all.")
    targets = np.where(is_model, 1.0, -1.0)
    side_shares = np.where(is_model, is_model.mean(), 1 - is_model.mean())
    # The constant in the kernel is the intercept. A small side's examples get a small ridge, and so count for more.
    inverse = np.linalg.inv(_gram(features) + 1 + np.diag(2 * _RIDGE * side_shares))
    duals = inverse @ targets
    local = targets - _left_out_residuals(inverse, duals, groups)
    weight = _best_weight(local[checked], detector_log_odds[checked], is_model[checked])
    return LocalFit(
        weight=weight,
        auroc=auroc(local[checked], is_model[checked]),
        held_out=detector_log_odds + weight * local,
        coefficients=features.T @ duals,
        intercept=float(duals.sum()),
    )


def conformal_p(reference: Array, scores: Array) -> Array:
    """For each score, the chance that code like the reference scores at least as high. It is never below 1/(n+1)."""
    at_least = len(reference) - np.searchsorted(np.sort(reference), scores, side="left")
    return np.asarray((at_least + 1) / (len(reference) + 1))


def log_odds(scores: Array) -> Array:
    chances = np.clip(scores, _SMALLEST_CHANCE, 1 - _SMALLEST_CHANCE)
    return np.asarray(np.log(chances / (1 - chances)))


def auroc(scores: Array, is_model: Array) -> float:
    """The chance that a model's example outscores a person's, where a tie counts half."""
    people = np.sort(scores[~is_model])
    below = [np.searchsorted(people, scores[is_model], side=side) for side in ("left", "right")]
    return float(np.mean(below) / len(people))


def _gram(features: csr_array) -> Array:
    """Each row's dot product with each other. Columns that many rows share are far quicker as a dense matrix."""
    is_common = np.bincount(features.indices, minlength=features.shape[1]) > features.shape[0] / 20
    common, rare = features[:, is_common].toarray(), features[:, ~is_common]
    return np.asarray(common @ common.T + (rare @ rare.T).toarray(), dtype=np.float64)


def _left_out_residuals(inverse: Array, duals: Array, groups: Sequence[object] | None) -> Array:
    """Exactly what refitting without each group would leave of its targets."""
    residuals = duals / np.diag(inverse)
    members: dict[object, list[int]] = {}
    for at, group in enumerate(() if groups is None else groups):
        members.setdefault(group, []).append(at)
    for together in members.values():
        residuals[together] = np.linalg.solve(inverse[np.ix_(together, together)], duals[together])
    return np.asarray(residuals)


def _best_weight(local: Array, detector: Array, is_model: Array) -> float:
    models, people = is_model.sum(), (~is_model).sum()
    standard_error = np.sqrt((models + people + 1) / (12 * models * people))
    if auroc(local, is_model) < 0.5 + _STANDARD_ERRORS * standard_error:
        return 0.0
    unit = max(_spread(detector, is_model), 1.0) / max(_spread(local, is_model), _SMALLEST_SPREAD)
    # Unlike AUROC, the distance between the sides still tells weights apart once the ranking is perfect.
    return float(unit * max(_WEIGHTS, key=lambda it: _separation(detector + it * unit * local, is_model)))


def _separation(scores: Array, is_model: Array) -> float:
    distance = float(scores[is_model].mean() - scores[~is_model].mean()) / _spread(scores, is_model)
    return min(distance, _AMPLE_SEPARATION)


def _spread(scores: Array, is_model: Array) -> float:
    """The standard deviation within a side."""
    return max(float(np.sqrt((scores[is_model].var() + scores[~is_model].var()) / 2)), 1e-3)
