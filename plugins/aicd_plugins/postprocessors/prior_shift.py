"""Class-prior correction by expectation-maximization, after Saerens, Latinne and Decaestecker."""

import attrs
import numpy as np

from aicd import AdaptingPostProcessor, Array, Decisions, Rows, learned, note, positive

_MAX_ROUNDS = 1000
_TOLERANCE = 1e-8
_NEARLY_ALL = 0.98


@attrs.define(kw_only=True, slots=False)
class PriorShift(AdaptingPostProcessor):
    """Estimates the class priors of the unlabelled rows, and adjusts the probabilities to them.

    `smoothing` adds that many pseudo-rows in the training proportions, so that no class's prior falls to 0.
    """

    smoothing: float = attrs.field(default=2.0, validator=positive)

    shares: Array | None = learned()
    class_names: Array | None = learned()

    @property
    def learns(self) -> bool:
        return False

    def adapt(self, rows: Rows, decisions: Decisions) -> None:
        shares = decisions.priors
        for _ in range(_MAX_ROUNDS):
            counts = _reweighed(decisions, shares).sum(axis=0) + self.smoothing * decisions.priors
            previous, shares = shares, counts / counts.sum()
            if np.abs(shares - previous).max() < _TOLERANCE:
                break
        self.shares, self.class_names = shares, np.array(decisions.classes.names)
        if shares.max() > _NEARLY_ALL > decisions.priors.max():
            note(
                f"`prior_shift` finds nearly every unlabelled row to be {self.class_names[shares.argmax()]}. That also "
                "happens when the code itself differs from the train rows, and the correction then does harm.",
                warning=True,
            )

    def apply(self, rows: Rows, decisions: Decisions) -> Decisions:
        if self.shares is None:
            return decisions
        probabilities = _reweighed(decisions, self.shares)
        # The priors change with the probabilities, so `scores`, which assumes equal priors, keeps its meaning.
        return attrs.evolve(
            decisions, probabilities=probabilities, labels=probabilities.argmax(axis=1), priors=self.shares
        )

    def summary(self) -> dict[str, float | bool | str]:
        if self.shares is None or self.class_names is None:
            return {}
        return {f"share of {name}": round(float(it), 4) for name, it in zip(self.class_names, self.shares, strict=True)}


def _reweighed(decisions: Decisions, shares: Array) -> Array:
    ratios = np.divide(shares, decisions.priors, out=np.zeros(len(shares)), where=decisions.priors > 1e-9)
    weighted = np.maximum(decisions.probabilities, 1e-15) * ratios
    return np.asarray(weighted / weighted.sum(axis=1, keepdims=True))
