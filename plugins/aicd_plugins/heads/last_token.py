"""The `last_token` head."""

import attrs
import torch
from torch import Tensor, nn

from aicd import Pooled, PoolingHead


def last_token(states: Tensor, mask: Tensor) -> Tensor:
    last = (mask.sum(dim=1) - 1).view(-1, 1, 1)
    return torch.gather(states, 1, last.expand(-1, 1, states.shape[-1]))[:, 0]


@attrs.define(kw_only=True, slots=False)
class LastToken(PoolingHead):
    """One linear layer on the last token's state, which in a decoder is the only one that has seen all the code."""

    def build(self, width: int, class_count: int) -> nn.Module:
        # Transformers' own classifiers for decoders have no bias, and an exported member must fit one.
        linear = nn.Linear(width, class_count, bias=False)
        # A decoder's states are large, so the default initialization would start with confident wrong answers.
        nn.init.normal_(linear.weight, std=1 / width)
        return Pooled(last_token, nn.Dropout(self.dropout), linear)
