"""Temperature scaling."""

import attrs
import numpy as np

from aicd import Array, Decisions, PostProcessor, Rows, learned


@attrs.define(kw_only=True, slots=False)
class Temperature(PostProcessor):
    """Divides the logits by the temperature that minimizes cross-entropy. The predicted labels don't change."""

    temperature: float = learned(1.0)

    def fit(self, rows: Rows, decisions: Decisions) -> None:
        from scipy.optimize import minimize_scalar

        # Weight the rows to the class priors that the probabilities assume, since a temperature can't correct priors.
        weights = rows.weights * decisions.priors[rows.labels] / np.bincount(rows.labels, rows.weights)[rows.labels]

        def loss(log_temperature: float) -> float:
            scaled = _log_scaled(decisions.probabilities, np.exp(log_temperature))
            return -float(np.average(scaled[np.arange(len(rows)), rows.labels], weights=weights))

        self.temperature = float(np.exp(minimize_scalar(loss, bounds=(-3, 3), method="bounded").x))

    def apply(self, rows: Rows, decisions: Decisions) -> Decisions:
        probabilities = np.exp(_log_scaled(decisions.probabilities, self.temperature))
        priors = np.exp(_log_scaled(decisions.priors[None], self.temperature))[0]
        return attrs.evolve(decisions, probabilities=probabilities, priors=priors)

    def summary(self) -> dict[str, float | bool | str]:
        return {"temperature": round(self.temperature, 4)}


def _log_scaled(probabilities: Array, temperature: float) -> Array:
    logits = np.log(np.maximum(probabilities, 1e-15)) / temperature
    return np.asarray(logits - np.logaddexp.reduce(logits, axis=1, keepdims=True))
