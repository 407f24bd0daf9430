"""The base of heads that pool token states into one vector and classify it."""

from collections.abc import Callable
from typing import cast

import attrs
import torch
from torch import Tensor, nn

from aicd.core.component import fraction, non_negative
from aicd.core.interfaces import GradientHead


class Pooled(nn.Module):
    """Pools `(states, mask)` into a vector for each row, and passes that through the layers."""

    def __init__(self, pool: Callable[[Tensor, Tensor], Tensor], *layers: nn.Module) -> None:
        super().__init__()
        self.pool = pool
        self.layers = nn.Sequential(*layers)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        return cast(Tensor, self.layers(self.pool(states.float(), mask)))


@attrs.define(kw_only=True, slots=False)
class PoolingHead(GradientHead):
    """A `focal_gamma` above 0 turns cross-entropy into focal loss, which weighs easy rows less."""

    dropout: float = attrs.field(default=0.1, validator=fraction)
    focal_gamma: float = attrs.field(default=0.0, validator=non_negative)

    def loss(self, logits: Tensor, labels: Tensor) -> Tensor:
        cross_entropy = super().loss(logits, labels)
        # The floor keeps the gradient finite for a gamma under 1.
        doubt = (-torch.expm1(-cross_entropy)).clamp(min=1e-12)
        return cross_entropy * doubt**self.focal_gamma if self.focal_gamma else cross_entropy
