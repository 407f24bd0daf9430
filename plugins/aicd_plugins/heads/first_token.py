"""The `first_token` head."""

import attrs
from torch import Tensor, nn

from aicd import Pooled, PoolingHead


def first_token(states: Tensor, mask: Tensor) -> Tensor:
    return states[:, 0]


@attrs.define(kw_only=True, slots=False)
class FirstToken(PoolingHead):
    """One linear layer on the first token's state."""

    @property
    def reads_first_token_only(self) -> bool:
        return True

    def build(self, width: int, class_count: int) -> nn.Module:
        return Pooled(first_token, nn.Dropout(self.dropout), nn.Linear(width, class_count))
