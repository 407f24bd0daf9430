"""A detector's predictions, and the evidence for them."""

from __future__ import annotations

import attrs
import numpy as np

from aicd.core.rows import Array, Classes

LIKELY_HUMAN, LIKELY_MACHINE, UNCERTAIN, SKIPPED = "likely-human", "likely-machine", "uncertain", "skipped"


@attrs.frozen(eq=False)
class Decisions:
    """A detector's probabilities, labels and verdicts, with one entry for each row."""

    classes: Classes
    probabilities: Array
    """An array of rows x classes."""
    labels: Array
    """The class id of each row. Every row gets one, even if its verdict is `uncertain`."""
    priors: Array
    """The prior probability of each class that `probabilities` assumes."""
    verdicts: Array | None = None
    """`likely-human`, `likely-machine` or `uncertain`, if a post-processor has calibrated thresholds."""
    human_tails: Array | None = None
    """Each row's p-value: the share of human code that scores at least as high. It is set with `verdicts`."""

    @classmethod
    def most_likely(cls, classes: Classes, probabilities: Array, priors: Array | None = None) -> Decisions:
        """Return decisions that give each row its most probable class. `priors` is uniform by default."""
        priors = np.full(len(classes), 1 / len(classes)) if priors is None else priors
        return cls(classes, probabilities, probabilities.argmax(axis=1), priors)

    @property
    def scores(self) -> Array:
        """Each row's probability of not being human, rescaled as if human and other code were equally common."""
        human = self.probabilities[:, self.classes.human_id]
        prior = np.clip(self.priors[self.classes.human_id], 1e-9, 1 - 1e-9)
        other = (1 - human) / (1 - prior)
        return np.asarray(other / (other + human / prior))


@attrs.frozen
class Evidence:
    """A feature that affected a score. `weight` is in log-odds: above 0 for machine, below 0 for human."""

    text: str
    weight: float
    line: int | None = None
    quote: str = ""
    """The code on `line` that shows the feature, if there is any."""
