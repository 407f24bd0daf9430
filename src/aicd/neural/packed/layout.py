"""Where each row of a micro-batch lies along one axis of tokens, and attention that keeps the rows apart."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Protocol

import attrs
import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from aicd.core.rows import Array
from aicd.neural.devices import working_dtype


@attrs.frozen(kw_only=True, eq=False)
class Rules:
    """How a layer's attention weighs the tokens of a row."""

    scale: float
    dropout: float
    window: int | None = None
    """How far a token sees to either side. By default it sees the whole row."""
    bias: Tensor | None = None
    """What is added to the scores, as heads x width x width. It must depend on the tokens' distance alone."""

    def added(self, width: int, like: Tensor) -> Tensor:
        """The window and the bias as one term of the scores, in the dtype that attention runs in."""
        added = like.new_zeros(1, width, width) if self.bias is None else self.bias
        if self.window is not None:
            places = torch.arange(width, device=like.device)
            added = added.masked_fill((places[:, None] - places).abs() > self.window, -torch.inf)
        return added.to(working_dtype(like))


class Attention(Protocol):
    def __call__(self, query: Tensor, key: Tensor, value: Tensor, firsts: Tensor | None) -> Tensor:
        """Attend within each row. All are tokens x heads x size; with `firsts`, the result has those tokens alone."""


@attrs.frozen(kw_only=True, eq=False, slots=False)
class Layout(ABC):
    ids: Tensor
    positions: Tensor
    """Each token's place in its row, from 0."""
    starts: Tensor
    """Where each row starts."""
    width: int
    """No row is longer than this."""

    @abstractmethod
    def attention(self, rules: Rules, like: Tensor) -> Attention:
        """The attention of the layers that have these rules. `like` gives the dtype and the device of the states."""


@attrs.frozen(kw_only=True, eq=False, slots=False)
class RowByRow(Layout):
    """A CPU's layout. The rows lie end to end, and attention takes one at a time, which then fits the cache."""

    lengths: list[int]

    @staticmethod
    def of(tokens: Sequence[Array]) -> "RowByRow":
        lengths = [len(ids) for ids in tokens]
        return RowByRow(
            ids=torch.from_numpy(np.concatenate(tokens, dtype=np.int64)),
            positions=torch.from_numpy(np.concatenate([np.arange(length) for length in lengths])),
            starts=torch.from_numpy(np.cumsum([0, *lengths[:-1]])),
            width=max(lengths),
            lengths=lengths,
        )

    def attention(self, rules: Rules, like: Tensor) -> Attention:
        # With a window, a long row's queries go in blocks of two windows, and each block reads only the keys near it.
        reach = rules.window or self.width
        size = min(self.width, 4 * reach)
        added = None if rules.window is None and rules.bias is None else rules.added(size, like)[None]

        def within_row(queries: Tensor, keys: Tensor, values: Tensor) -> Iterator[Tensor]:
            step = 2 * reach if len(keys) > size else size
            for start, block in zip(count(0, step), queries.split(step), strict=False):
                near = slice(max(start - reach, 0), start + step + reach)
                query, key, value = (it.transpose(0, 1)[None] for it in (block, keys[near], values[near]))
                mask = None if added is None else added.narrow(2, start - near.start, len(block))[..., : key.shape[2]]
                result = scaled_dot_product_attention(query, key, value, mask, rules.dropout, scale=rules.scale)
                yield result[0].transpose(0, 1)

        def attend(query: Tensor, key: Tensor, value: Tensor, firsts: Tensor | None) -> Tensor:
            rows = zip(*(it.to(working_dtype(it)).split(self.lengths) for it in (query, key, value)), strict=True)
            kept = slice(None if firsts is None else 1)
            return torch.cat([it for queries, keys, values in rows for it in within_row(queries[kept], keys, values)])

        return attend
