"""The `fast_detect_gpt` encoder."""

from typing import ClassVar

import attrs
from torch import Tensor

from aicd import ZeroShotEncoder


@attrs.define(kw_only=True, slots=False)
class FastDetectGpt(ZeroShotEncoder):
    """Computes Fast-DetectGPT's conditional probability curvature, in its analytic form (Bao et al., 2024).

    This is the z-score of the row's log-likelihood under `model`, relative to that of the tokens which `sampling_model`
    would draw at each position. By default, `model` also does the sampling.
    """

    copied_paths: ClassVar[tuple[str, ...]] = ("model", "sampling_model")

    sampling_model: str | None = None
    sampling_revision: str | None = None

    def second_model(self) -> tuple[str, str | None] | None:
        return (self.sampling_model, self.sampling_revision) if self.sampling_model else None

    def statistic(self, tokens: Tensor, log_probabilities: list[Tensor]) -> Tensor:
        scores, drawn = log_probabilities[0], log_probabilities[-1].exp()
        means = (drawn * scores).sum(dim=1, keepdim=True)
        variance = (drawn * (scores - means).square()).sum()
        return (scores.gather(1, tokens[:, None]) - means).sum() / variance.clamp(min=1e-12).sqrt()
