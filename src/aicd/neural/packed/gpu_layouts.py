"""Packed layouts for a GPU, in which one attention kernel covers every row. They have few shapes, for CUDA graphs."""

from collections.abc import Callable, Sequence
from functools import cache

import attrs
import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from aicd.core.rows import Array
from aicd.neural.cpu_kernels import PRIVATE_KERNELS_BEFORE
from aicd.neural.packed.layout import Attention, Layout, Rules

_WIDTH_STEP = 128
_SHAPES_PER_WIDTH = 32


@attrs.frozen(kw_only=True, eq=False, slots=False)
class EndToEnd(Layout):
    """A layout with the rows end to end, for FlashAttention's variable-length kernel, which takes no bias."""

    bounds: Tensor
    """The start of each row, including the padding rows, and then the end of the last one."""

    @staticmethod
    def of(tokens: Sequence[Array], max_rows: int, send: Callable[[Array], Tensor]) -> "EndToEnd":
        width, step = _width_and_step(tokens, max_rows)
        ends = np.cumsum([0, *map(len, tokens)])
        size = _rounded_up(ends[-1], width * step)
        # The kernel writes nothing for a token outside every row, so the padding forms rows of its own.
        filler = np.minimum(ends[-1] + width * np.arange(1, max_rows + step + 1 - len(tokens)), size)
        ids, positions, starts = map(send, _placed(tokens, ends[:-1], size, max_rows))
        bounds = send(np.concatenate([ends, filler], dtype=np.int32))
        return EndToEnd(ids=ids, positions=positions, starts=starts, width=width, bounds=bounds)

    def attention(self, rules: Rules, like: Tensor) -> Attention:
        return _Flash(self.bounds, self.width, rules.scale, rules.dropout, rules.window)


@cache
def has_flash_kernel(head_size: int) -> bool:
    """Return whether this GPU and this build of torch can run FlashAttention on heads of this size."""
    probe = torch.zeros(1, 1, _WIDTH_STEP, head_size, dtype=torch.float16, device="cuda", requires_grad=True)
    settings = torch.backends.cuda.SDPAParams(probe, probe, probe, None, 0.1, False, False)
    usable = head_size % 8 == 0 and torch.backends.cuda.can_use_flash_attention(settings)
    return usable and torch.__version__ < PRIVATE_KERNELS_BEFORE


@attrs.frozen(eq=False)
class _Flash:
    bounds: Tensor
    width: int
    scale: float
    dropout: float
    window: int | None

    def __call__(self, query: Tensor, key: Tensor, value: Tensor, firsts: Tensor | None) -> Tensor:
        # torch's public `varlen_attn` calls this same kernel, but leaves out its dropout.
        result: Tensor = torch.ops.aten._flash_attention_forward(
            *(query, key, value, self.bounds, self.bounds, self.width, self.width, self.dropout, False, False),
            scale=self.scale,
            window_size_left=self.window,
            window_size_right=self.window,
        )[0]
        return result if firsts is None else result.index_select(0, firsts)


@attrs.frozen(kw_only=True, eq=False, slots=False)
class Binned(Layout):
    """A layout that packs the rows into bins of `width` tokens. A mask keeps the rows of one bin apart."""

    @staticmethod
    def of(tokens: Sequence[Array], max_rows: int, send: Callable[[Array], Tensor]) -> "Binned":
        width, step = _width_and_step(tokens, max_rows)
        filled, places = np.zeros(len(tokens), dtype=int), np.empty(len(tokens), dtype=int)
        for row in np.argsort([-len(ids) for ids in tokens], kind="stable"):
            chosen = np.argmax(filled + len(tokens[row]) <= width)
            places[row] = chosen * width + filled[chosen]
            filled[chosen] += len(tokens[row])
        # At least two bins, since torch.compile would recompile for a dimension of size 1.
        size = _rounded_up(max(int(np.count_nonzero(filled)), 2), step) * width
        ids, positions, starts = map(send, _placed(tokens, places, size, max_rows))
        return Binned(ids=ids, positions=positions, starts=starts, width=width)

    def attention(self, rules: Rules, like: Tensor) -> Attention:
        # A token's index minus its position is its row's start. Each padding token is a row of its own.
        rows = (torch.arange(len(self.ids), device=like.device) - self.positions).view(-1, 1, self.width, 1)
        mask = torch.where(rows == rows.mT, rules.added(self.width, like), -torch.inf)
        return _Masked(mask, rules.scale, rules.dropout)


@attrs.frozen(eq=False)
class _Masked:
    mask: Tensor
    scale: float
    dropout: float

    def __call__(self, query: Tensor, key: Tensor, value: Tensor, firsts: Tensor | None) -> Tensor:
        query, key, value = (it.unflatten(0, (len(self.mask), -1)).transpose(1, 2) for it in (query, key, value))
        result = scaled_dot_product_attention(query, key, value, self.mask, self.dropout, scale=self.scale)
        result = result.transpose(1, 2).flatten(0, 1)
        return result if firsts is None else result.index_select(0, firsts)


def _width_and_step(tokens: Sequence[Array], max_rows: int) -> tuple[int, int]:
    """Return the layout's width, and a step: its size is a multiple of `width * step`."""
    return _rounded_up(max(map(len, tokens)), _WIDTH_STEP), -(-max_rows // _SHAPES_PER_WIDTH)


def _rounded_up(number: int | np.integer, step: int) -> int:
    return -(-int(number) // step) * step


def _placed(tokens: Sequence[Array], starts: Array, size: int, max_rows: int) -> tuple[Array, Array, Array]:
    """Return the ids, the positions and the rows' starts, each padded with zeros."""
    ids, positions = np.zeros((2, size), dtype=np.int64)
    for row, start in zip(tokens, starts, strict=True):
        ids[start : start + len(row)], positions[start : start + len(row)] = row, np.arange(len(row))
    return ids, positions, np.pad(starts, (0, max_rows - len(starts)))
