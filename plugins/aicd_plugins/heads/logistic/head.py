"""Multinomial logistic regression that reads its examples block by block, so memory use is bounded."""

from collections.abc import Iterator
from contextlib import closing

import attrs
import numpy as np

from aicd import Array, ColumnUse, Examples, Features, FittedHead, learned, non_negative, positive, progress
from aicd_plugins.heads.logistic.columns import (
    class_contrast,
    group_consistency,
    projection_matrix,
    scaled_by_rarity,
    standardizer,
    widespread_columns,
)
from aicd_plugins.heads.logistic.preconditioning import Coordinates


@attrs.define(kw_only=True, slots=False)
class LogisticRegression(FittedHead):
    """Logistic regression by L-BFGS. `c` is the inverse strength of the L2 penalty, as in scikit-learn.

    Dense features are standardized. A sparse feature is kept only if it occurs in about `min_groups` groups, and the
    rarest are dropped until at most `max_weights` weights remain. With `pool_rare`, the dropped ones share a weight.

    Three scales reduce the penalty on useful sparse features. Each setting is a scale's exponent, and 0 turns it off:
    `contrast` favours features whose frequency differs between the classes, `consistency` those for which that
    difference holds across the values of the column `group`, and `rarity` rare ones, as inverse document frequency
    does.

    `human_weight` multiplies the loss of human rows, which fits the highest scores more closely, without changing the
    probabilities' prior. With `precondition`, sparse features reach the same optimum in far fewer iterations.
    """

    c: float = attrs.field(default=10.0, validator=positive)
    max_iterations: int = attrs.field(default=100, validator=positive)
    min_groups: int = attrs.field(default=2, validator=[positive, attrs.validators.le(32)])
    max_weights: int = attrs.field(default=2_000_000, validator=positive)
    contrast: float = attrs.field(default=0.0, validator=non_negative)
    consistency: float = attrs.field(default=0.0, validator=non_negative)
    rarity: float = attrs.field(default=0.0, validator=non_negative)
    group: str = "group"
    pool_rare: bool = False
    human_weight: float = attrs.field(default=1.0, validator=positive)
    precondition: bool = False

    coefficients: Array = learned()
    intercepts: Array = learned()
    means: Array | None = learned()

    def column_uses(self) -> Iterator[ColumnUse]:
        yield ColumnUse("group", self.group)

    def fit(self, examples: Examples, rng: np.random.Generator) -> None:
        # Two classes need one column of weights, as the first class's logit can stay at 0.
        outputs = examples.class_count if examples.class_count > 2 else 1
        if isinstance(next(examples.blocks())[1], np.ndarray):
            self.means, scale = standardizer(examples)
            blocks = ((block - self.means) * scale for _, block in examples.blocks())
            weights, intercepts = self._solve(Examples(examples.rows, blocks), outputs)
            self.coefficients = weights * scale[:, None]
        else:
            used = widespread_columns(examples, self.group, self.min_groups, self.max_weights // outputs)
            scale = class_contrast(examples, used, self.contrast)
            scale *= group_consistency(examples, used, self.group, self.consistency)
            scale = scaled_by_rarity(examples, self._shares(examples), used, scale, self.rarity)
            projection = projection_matrix(examples.width, used, scale, pool_rare=self.pool_rare)
            blocks = (block @ projection for _, block in examples.blocks())
            weights, intercepts = self._solve(Examples(examples.rows, blocks), outputs)
            # Half precision is enough, and the zero bits that it leaves halve the compressed file.
            self.coefficients = (projection @ weights).astype(np.float16).astype(np.float32)
        self.intercepts = intercepts

    def predict_proba(self, features: Features) -> Array:
        return np.asarray(np.exp(_log_softmax(self._centred(features) @ self.coefficients + self.intercepts)))

    def contributions(self, features: Features, human_id: int) -> tuple[Array, Array]:
        if isinstance(features, np.ndarray):
            columns, values = np.arange(features.shape[1]), self._centred(features)[0]
        else:
            columns, values = features.indices, features.data
        table, chances = _with_first_class(self.coefficients[columns]), self.predict_proba(features)[0]
        chances[human_id] = -1
        return columns, values * (table[:, chances.argmax()] - table[:, human_id])

    def _centred(self, features: Features) -> Features:
        return features if self.means is None else features - self.means

    def _class_weights(self, examples: Examples) -> Array:
        return np.where(np.arange(examples.class_count) == examples.rows.classes.human_id, self.human_weight, 1)

    def _shares(self, examples: Examples) -> Array:
        """Return each example's weight in the loss. The weights sum to 1."""
        weights = examples.weights * self._class_weights(examples)[examples.labels]
        return np.asarray(weights / weights.sum())

    def _solve(self, examples: Examples, outputs: int) -> tuple[Array, Array]:
        from scipy.optimize import minimize

        class_weights, shares = self._class_weights(examples), self._shares(examples)
        # This offset cancels the effect of `human_weight` on the intercepts, so the class priors are unchanged.
        shift = np.log(class_weights if outputs > 1 else class_weights[1:] / class_weights[0])
        penalty = 1 / (self.c * len(shares))
        coordinates = Coordinates.fitted_to(examples, shares, penalty) if self.precondition else Coordinates()

        def loss_and_gradient(flat: Array) -> tuple[float, Array]:
            table = coordinates.table(flat.reshape(-1, outputs))
            weights, gradient = table[:-1].astype(np.float32), penalty * table
            loss, gradient[-1] = penalty * float(np.sum(table[:-1] ** 2)) / 2, 0
            for place, block in examples.blocks():
                truth = (np.arange(block.shape[0]), examples.labels[place])
                log_probabilities = _log_softmax(block @ weights + (table[-1] + shift))
                loss -= float(shares[place] @ log_probabilities[truth])
                error = np.exp(log_probabilities)
                error[truth] -= 1
                error = error[:, -outputs:] * shares[place, None]
                gradient[:-1] += block.T @ error.astype(np.float32)
                gradient[-1] += error.sum(axis=0)
            return loss, coordinates.gradient(gradient).ravel()

        with closing(examples), progress("Logistic regression", self.max_iterations) as advance:
            solution = minimize(
                loss_and_gradient,
                np.zeros((examples.width + 1) * outputs),
                jac=True,
                method="L-BFGS-B",
                options={"maxiter": self.max_iterations, "maxcor": 6, "gtol": 1e-6, "ftol": 1e-6},
                callback=lambda _: advance(1),
            )
        table = coordinates.table(solution.x.reshape(-1, outputs))
        return table[:-1], table[-1]


def _with_first_class(table: Array) -> Array:
    return np.hstack([np.zeros_like(table), table]) if table.shape[1] == 1 else table


def _log_softmax(logits: Array) -> Array:
    logits = _with_first_class(logits)
    return np.asarray(logits - np.logaddexp.reduce(logits, axis=1, keepdims=True))
