"""The `untrained` head."""

import attrs
import numpy as np

from aicd import Array, Examples, Features, FittedHead


@attrs.define(kw_only=True, slots=False)
class Untrained(FittedHead):
    """Returns the probabilities of the encoder `classifier` or `detector` unchanged, and learns nothing."""

    @property
    def learns(self) -> bool:
        return False

    def fit(self, examples: Examples, rng: np.random.Generator) -> None:
        pass

    def predict_proba(self, features: Features) -> Array:
        from scipy.special import softmax

        return np.asarray(softmax(np.asarray(features, dtype=np.float64), axis=1))
