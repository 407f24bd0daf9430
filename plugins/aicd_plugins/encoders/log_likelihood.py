"""The `log_likelihood` encoder."""

import attrs
from torch import Tensor

from aicd import ZeroShotEncoder


@attrs.define(kw_only=True, slots=False)
class LogLikelihood(ZeroShotEncoder):
    """Computes the mean log-probability of a row's tokens under the language model `model`."""

    def statistic(self, tokens: Tensor, log_probabilities: list[Tensor]) -> Tensor:
        return log_probabilities[0].gather(1, tokens[:, None]).mean()
