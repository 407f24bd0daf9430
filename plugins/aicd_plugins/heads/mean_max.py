"""The `mean_max` head."""

import attrs
import torch
from torch import Tensor, nn

from aicd import Pooled, PoolingHead, mean_state


def mean_and_max(states: Tensor, mask: Tensor) -> Tensor:
    highest = states.masked_fill(~mask.unsqueeze(-1), -torch.inf).amax(dim=1)
    return torch.cat([mean_state(states, mask), highest], dim=-1)


@attrs.define(kw_only=True, slots=False)
class MeanMax(PoolingHead):
    """Mask-aware mean and max pooling, concatenated, then two linear layers."""

    def build(self, width: int, class_count: int) -> nn.Module:
        hidden = (nn.Linear(2 * width, width), nn.GELU(), nn.Dropout(self.dropout))
        return Pooled(mean_and_max, nn.Dropout(self.dropout), *hidden, nn.Linear(width, class_count))
