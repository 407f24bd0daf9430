"""The `mean_max` head."""

import attrs
import torch
from torch import Tensor, nn

from aicd import Pooled, PoolingHead


def mean_and_max(states: Tensor, mask: Tensor) -> Tensor:
    padding = ~mask.unsqueeze(-1)
    mean = states.masked_fill(padding, 0).sum(dim=1) / mask.sum(dim=1, keepdim=True)
    return torch.cat([mean, states.masked_fill(padding, -torch.inf).amax(dim=1)], dim=-1)


@attrs.define(kw_only=True, slots=False)
class MeanMax(PoolingHead):
    """Mask-aware mean and max pooling, concatenated, then two linear layers."""

    def build(self, width: int, class_count: int) -> nn.Module:
        hidden = (nn.Linear(2 * width, width), nn.GELU(), nn.Dropout(self.dropout))
        return Pooled(mean_and_max, nn.Dropout(self.dropout), *hidden, nn.Linear(width, class_count))
