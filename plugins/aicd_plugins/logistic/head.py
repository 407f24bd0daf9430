"""Multinomial logistic regression that passes over its examples block by block, so memory stays flat."""

import attrs
import numpy as np

from aicd import Array, Examples, Features, FittedHead, learned, positive, progress


@attrs.define(kw_only=True, slots=False)
class LogisticRegression(FittedHead):
    """Logistic regression by L-BFGS. `c` is the inverse strength of the L2 penalty, as in scikit-learn."""

    c: float = attrs.field(default=10.0, validator=positive)
    max_iterations: int = attrs.field(default=100, validator=positive)

    coefficients: Array = learned()
    intercepts: Array = learned()
    means: Array = learned()

    def fit(self, examples: Examples, rng: np.random.Generator) -> None:
        from scipy.optimize import minimize

        shift, scale = _standardizer(examples)
        self.means = shift
        used = np.flatnonzero(scale)
        # Two classes need one column of weights, as the first class's logit can stay at 0.
        columns = examples.class_count if examples.class_count > 2 else 1
        shares = (examples.weights / examples.weights.sum()).astype(np.float32)
        penalty = 1 / (self.c * len(shares))

        def adopt(flat: Array) -> Array:
            table = flat.reshape(-1, columns)
            self.coefficients = np.zeros((examples.width, columns), dtype=np.float32)
            self.coefficients[used] = table[:-1] * scale[used, None]
            self.intercepts = (table[-1] - shift @ self.coefficients).astype(np.float32)
            return table[:-1]

        def loss_and_gradient(flat: Array) -> tuple[float, Array]:
            weights = adopt(flat)
            loss = penalty * float(np.sum(weights**2)) / 2
            slope, total_error = np.zeros_like(self.coefficients), np.zeros(columns)
            for place, block in examples.blocks():
                truth = (np.arange(block.shape[0]), examples.labels[place])
                log_probabilities = self._log_probabilities(block)
                loss -= float(shares[place] @ log_probabilities[truth])
                error = np.exp(log_probabilities)
                error[truth] -= 1
                error = error[:, -columns:] * shares[place, None]
                slope += block.T @ error.astype(np.float32)
                total_error += error.sum(axis=0)
            slope_used = (slope[used] - np.outer(shift[used], total_error)) * scale[used, None]
            return loss, np.vstack([slope_used + penalty * weights, total_error]).ravel()

        with progress("Logistic regression", self.max_iterations) as advance:
            options = {"maxiter": self.max_iterations, "maxcor": 6, "gtol": 1e-6, "ftol": 1e-6}
            start = np.zeros((len(used) + 1) * columns)
            found = minimize(
                loss_and_gradient,
                start,
                jac=True,
                method="L-BFGS-B",
                options=options,
                callback=lambda _: advance(1),
            )
        adopt(found.x)

    def predict_proba(self, features: Features) -> Array:
        return np.asarray(np.exp(self._log_probabilities(features)))

    def contributions(self, features: Features, human_id: int) -> tuple[Array, Array]:
        if isinstance(features, np.ndarray):
            columns, values = np.arange(features.shape[1]), features[0] - self.means
        else:
            columns, values = features.indices, features.data
        table = self.coefficients[columns]
        table = np.hstack([np.zeros_like(table), table]) if table.shape[1] == 1 else table
        logits = self._log_probabilities(features)[0]
        logits[human_id] = -np.inf
        return columns, values * (table[:, logits.argmax()] - table[:, human_id])

    def _log_probabilities(self, features: Features) -> Array:
        logits = np.asarray(features @ self.coefficients + self.intercepts, dtype=np.float64)
        if logits.shape[1] == 1:
            logits = np.hstack([np.zeros_like(logits), logits])
        logits -= logits.max(axis=1, keepdims=True)
        return np.asarray(logits - np.log(np.exp(logits).sum(axis=1, keepdims=True)))


def _standardizer(examples: Examples) -> tuple[Array, Array]:
    """Each feature's shift and scale. Sparse features stay as they are; one that never varies gets scale 0."""
    total, squares, dense = np.zeros(examples.width), np.zeros(examples.width), True
    for _, block in examples.blocks():
        if dense := isinstance(block, np.ndarray):
            total += block.sum(axis=0, dtype=np.float64)
            squares += np.square(block, dtype=np.float64).sum(axis=0)
        else:
            squares[block.indices] = 1
    if not dense:
        return total, squares
    mean = total / len(examples.labels)
    deviation = np.sqrt(np.maximum(squares / len(examples.labels) - mean**2, 0))
    varies = deviation > 1e-6 * np.abs(mean) + 1e-12
    return mean, np.divide(1, deviation, out=np.zeros_like(mean), where=varies)
