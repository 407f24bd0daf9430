"""Batches of token ids with little padding."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch

from aicd.data.rows import Array


class Costs(NamedTuple):
    """What a pass costs on a kind of device."""

    overhead_tokens: int
    """Padding that costs less than this is cheaper than another pass."""
    max_tokens: int
    """On a CPU, a pass of more tokens than this no longer fits the cache."""


_CPU = Costs(overhead_tokens=96, max_tokens=1280)
_ACCELERATOR = Costs(overhead_tokens=4096, max_tokens=2**16)


def micro_batches(tokens: Sequence[Array], max_rows: int, device: torch.device) -> Iterator[Array]:
    """Positions of rows of similar length, longest first, so that a lack of memory shows at once."""
    costs = _CPU if device.type == "cpu" else _ACCELERATOR
    lengths = np.array([len(ids) for ids in tokens])
    order = np.argsort(-lengths, kind="stable")
    while len(order):
        longest = lengths[order[0]]
        candidates = lengths[order[: min(max_rows, max(costs.max_tokens // longest, 1))]]
        count = int(np.searchsorted(np.cumsum(longest - candidates), costs.overhead_tokens, side="right"))
        yield order[:count]
        order = order[count:]


def pad(tokens: Sequence[Array], positions: Array, device: torch.device) -> tuple[torch.Tensor, torch.Tensor]:
    """The ids and the mask of these rows."""
    lengths = np.array([len(tokens[position]) for position in positions])
    mask = np.arange(lengths.max()) < lengths[:, None]
    ids = np.zeros(mask.shape, dtype=np.int64)
    ids[mask] = np.concatenate([tokens[position] for position in positions])
    return torch.from_numpy(ids).to(device), torch.from_numpy(mask).to(device)
