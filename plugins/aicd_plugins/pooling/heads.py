"""Heads that pool token states into one vector and classify it."""

from collections.abc import Callable
from typing import cast

import attrs
import torch
from torch import Tensor, nn

from aicd import GradientHead, fraction, non_negative


def first_token(states: Tensor, mask: Tensor) -> Tensor:
    return states[:, 0]


def mean_and_max(states: Tensor, mask: Tensor) -> Tensor:
    padding = ~mask.unsqueeze(-1)
    mean = states.masked_fill(padding, 0).sum(dim=1) / mask.sum(dim=1, keepdim=True)
    return torch.cat([mean, states.masked_fill(padding, -torch.inf).amax(dim=1)], dim=-1)


class Pooled(nn.Module):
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


@attrs.define(kw_only=True, slots=False)
class FirstToken(PoolingHead):
    """One linear layer on the first token's state."""

    def build(self, width: int, class_count: int) -> nn.Module:
        return Pooled(first_token, nn.Dropout(self.dropout), nn.Linear(width, class_count))


@attrs.define(kw_only=True, slots=False)
class MeanMax(PoolingHead):
    """Mask-aware mean and max pooling, concatenated, then two linear layers."""

    def build(self, width: int, class_count: int) -> nn.Module:
        hidden = (nn.Linear(2 * width, width), nn.GELU(), nn.Dropout(self.dropout))
        return Pooled(mean_and_max, nn.Dropout(self.dropout), *hidden, nn.Linear(width, class_count))
