"""What a detector concludes about rows."""

from __future__ import annotations

import attrs
import numpy as np

from aicd.core.rows import Array, Classes

LIKELY_HUMAN, LIKELY_MACHINE, UNCERTAIN, SKIPPED = "likely-human", "likely-machine", "uncertain", "skipped"


@attrs.frozen(eq=False)
class Decisions:
    """`probabilities` is rows x classes and assumes the class shares `priors`. `labels` never abstains."""

    classes: Classes
    probabilities: Array
    labels: Array
    priors: Array
    verdicts: Array | None = None
    """`likely-human`, `likely-machine` or `uncertain`, if a post-processor has calibrated thresholds."""
    human_tails: Array | None = None
    """With verdicts: the share of held-out human code, like each row, that scored at least as high."""

    @classmethod
    def most_likely(cls, classes: Classes, probabilities: Array, priors: Array | None = None) -> Decisions:
        priors = np.full(len(classes), 1 / len(classes)) if priors is None else priors
        return cls(classes, probabilities, probabilities.argmax(axis=1), priors)

    @property
    def scores(self) -> Array:
        """1 - P(human), had human and other code been equally common in training."""
        human = self.probabilities[:, self.classes.human_id]
        prior = np.clip(self.priors[self.classes.human_id], 1e-9, 1 - 1e-9)
        other = (1 - human) / (1 - prior)
        return np.asarray(other / (other + human / prior))


@attrs.frozen
class Evidence:
    """One thing that moved a score. `weight` is in log-odds: above 0 for machine, below 0 for human."""

    text: str
    weight: float
    line: int | None = None
