"""Batches of token ids with little padding."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch

from aicd.data.rows import Array

# A pass has a fixed cost, worth about this many tokens. Padding that costs less is cheaper than a new pass.
_PASS_COST = {"cpu": 96}
_ACCELERATOR_PASS_COST = 4096


def micro_batches(tokens: Sequence[Array], max_rows: int, device: torch.device) -> Iterator[Array]:
    """Positions of rows of similar length, longest first, so that a lack of memory shows at once."""
    lengths = np.array([len(ids) for ids in tokens])
    order = np.argsort(-lengths, kind="stable")
    pass_cost = _PASS_COST.get(device.type, _ACCELERATOR_PASS_COST)
    while len(order):
        candidates = lengths[order[:max_rows]]
        count = int(np.searchsorted(np.cumsum(candidates[0] - candidates), pass_cost, side="right"))
        yield order[:count]
        order = order[count:]


def pad(tokens: Sequence[Array], positions: Array, device: torch.device) -> tuple[torch.Tensor, torch.Tensor]:
    """The ids and the mask of these rows."""
    lengths = np.array([len(tokens[position]) for position in positions])
    mask = np.arange(lengths.max()) < lengths[:, None]
    ids = np.zeros(mask.shape, dtype=np.int64)
    ids[mask] = np.concatenate([tokens[position] for position in positions])
    return torch.from_numpy(ids).to(device), torch.from_numpy(mask).to(device)
