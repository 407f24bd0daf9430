"""Preconditioning: a change of variables in which L-BFGS converges in fewer steps."""

from typing import Self

import attrs
import numpy as np

from aicd import Array, Examples
from aicd_plugins.heads.logistic.columns import moments

# The typical curvature of the logistic loss near a good fit, which is the mean of p * (1 - p).
_CURVATURE = 0.05


@attrs.frozen
class Coordinates:
    """Maps the optimizer's variables to a table of weights, whose last row is the intercepts.

    Sparse features are all positive, so the loss is far steeper along their mean than in any other direction. Centring
    them would make the matrix dense, so the intercepts absorb each weight's mean effect instead. Without `means` and
    `steps`, the variables are the table itself.
    """

    means: Array | None = None
    steps: Array = attrs.field(factory=lambda: np.ones((1, 1)))

    @classmethod
    def fitted_to(cls, examples: Examples, shares: Array, penalty: float) -> Self:
        means, squares = moments(examples, shares)
        steepness = 1 + _CURVATURE * np.maximum(squares - means**2, 0) / penalty
        # Common features are correlated, so the full correction, with the power -0.5, does no better than half of it.
        return cls(means, np.append(steepness**-0.25, np.sqrt(penalty / _CURVATURE))[:, None])

    def table(self, variables: Array) -> Array:
        table = variables * self.steps
        if self.means is not None:
            table[-1] -= self.means @ table[:-1]
        return np.asarray(table)

    def gradient(self, by_table: Array) -> Array:
        """Return the gradient with respect to the variables, given the gradient with respect to the table."""
        if self.means is not None:
            by_table = by_table - np.outer(np.append(self.means, 0), by_table[-1])
        return np.asarray(by_table * self.steps)
