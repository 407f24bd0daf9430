"""The `binoculars` encoder."""

from typing import ClassVar, Literal

import attrs
from torch import Tensor

from aicd import ZeroShotEncoder


@attrs.define(kw_only=True, slots=False)
class Binoculars(ZeroShotEncoder):
    """Computes the Binoculars score (Hans et al., 2024): log-perplexity over log cross-perplexity.

    Machine text scores low. `model` is the observer, and `performer` is usually its instruction-tuned version.
    `perplexity_of` chooses between the observer's perplexity, as in the paper, and the performer's, as in its code.
    """

    copied_paths: ClassVar[tuple[str, ...]] = ("model", "performer")

    performer: str
    performer_revision: str | None = None
    perplexity_of: Literal["observer", "performer"] = "observer"

    def second_model(self) -> tuple[str, str | None]:
        return self.performer, self.performer_revision

    def statistic(self, tokens: Tensor, log_probabilities: list[Tensor]) -> Tensor:
        observer, performer = log_probabilities
        own = observer if self.perplexity_of == "observer" else performer
        log_perplexity = -own.gather(1, tokens[:, None]).mean()
        log_cross_perplexity = -(observer.exp() * performer).sum(dim=1).mean()
        return log_perplexity / log_cross_perplexity.clamp(min=1e-12)
