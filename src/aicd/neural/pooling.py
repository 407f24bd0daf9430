"""The base of heads that pool token states into one vector and classify it."""

from collections.abc import Callable
from typing import cast

import attrs
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from aicd.core.component import fraction, non_negative
from aicd.core.interfaces import GradientHead


def mean_state(states: Tensor, mask: Tensor) -> Tensor:
    """Return the mean of each row's token states, without its padding."""
    return states.masked_fill(~mask.unsqueeze(-1), 0).sum(dim=1) / mask.sum(dim=1, keepdim=True)


class Pooled(nn.Module):
    """Pools `(states, mask)` into a vector for each row, and passes that through the layers."""

    def __init__(self, pool: Callable[[Tensor, Tensor], Tensor], *layers: nn.Module) -> None:
        super().__init__()
        self.pool = pool
        self.layers = nn.Sequential(*layers)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        # These layers cost little, and logits in 16 bits would give many rows the same score.
        with torch.autocast(states.device.type, enabled=False):
            return cast(Tensor, self.layers(self.pool(states.float(), mask)))


@attrs.define(kw_only=True, slots=False)
class PoolingHead(GradientHead):
    """The base class of heads that pool token states into one vector and classify it.

    A `focal_gamma` above 0 turns cross-entropy into focal loss, which gives easy rows less weight.

    `label_smoothing` is the share of each row's target that is spread evenly over all the classes.
    """

    dropout: float = attrs.field(default=0.1, validator=fraction)
    focal_gamma: float = attrs.field(default=0.0, validator=non_negative)
    label_smoothing: float = attrs.field(default=0.0, validator=fraction)

    def loss(self, logits: Tensor, labels: Tensor) -> Tensor:
        loss = cross_entropy(logits, labels, reduction="none", label_smoothing=self.label_smoothing)
        if not self.focal_gamma:
            return loss
        # The floor keeps the gradient finite for a gamma under 1.
        error_probability = (-torch.expm1(-super().loss(logits, labels))).clamp(min=1e-12)
        return loss * error_probability**self.focal_gamma
