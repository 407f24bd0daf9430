"""Packed layouts, which put a micro-batch's rows on one axis of tokens, and attention that keeps the rows apart."""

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
    """The settings of a layer's attention."""

    scale: float
    dropout: float
    window: int | None = None
    """How many tokens a token attends to on either side. By default it attends to the whole row."""
    bias: Tensor | None = None
    """A bias on the attention scores, as heads x width x width. It must depend only on the tokens' distance."""

    def added(self, width: int, like: Tensor) -> Tensor:
        """Return the window and the bias as one additive mask, in the dtype that attention runs in."""
        added = like.new_zeros(1, width, width) if self.bias is None else self.bias
        if self.window is not None:
            places = torch.arange(width, device=like.device)
            added = added.masked_fill((places[:, None] - places).abs() > self.window, -torch.inf)
        return added.to(working_dtype(like))


class Attention(Protocol):
    def __call__(self, query: Tensor, key: Tensor, value: Tensor, firsts: Tensor | None) -> Tensor:
        """Attend within each row. Tensors are tokens x heads x size. With `firsts`, return only those tokens."""


@attrs.frozen(kw_only=True, eq=False, slots=False)
class Layout(ABC):
    ids: Tensor
    positions: Tensor
    """Each token's place in its row, from 0."""
    starts: Tensor
    """Where each row starts."""
    width: int
    """An upper bound on the length of a row."""

    @abstractmethod
    def attention(self, rules: Rules, like: Tensor) -> Attention:
        """Return the attention function for these rules. `like` gives the dtype and the device of the states."""


@attrs.frozen(kw_only=True, eq=False, slots=False)
class RowByRow(Layout):
    """The packed layout for a CPU. The rows lie end to end, and attention runs on one at a time to fit the cache."""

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
