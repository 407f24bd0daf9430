"""Running a network over rows."""

from collections.abc import Callable

import numpy as np
import torch

from aicd.data.rows import Array, Rows
from aicd.interfaces import TokenEncoder
from aicd.models.batching import micro_batches, pad
from aicd.models.devices import choose_device, choose_precision, computing

_ROWS_SORTED_TOGETHER = 4096
_ROWS_PER_PASS = 128


def run_network(
    network: torch.nn.Module, encoder: TokenEncoder, rows: Rows, advance: Callable[[int], None] = lambda _: None
) -> Array:
    """For one or more rows, the vector that a module of `(ids, mask)` gives each, on the best device."""
    device = choose_device()
    network.to(device).eval()
    blocks = []
    with torch.no_grad(), computing(device, choose_precision("auto", device, encoder.overflows_in_fp16)):
        for block in rows.batches(_ROWS_SORTED_TOGETHER):
            tokens = encoder.tokenize(block)
            batches, outputs = list(micro_batches(tokens, _ROWS_PER_PASS, device)), []
            for positions in batches:
                outputs.append(network(*pad(tokens, positions, device)))
                advance(len(positions))
            blocks.append(torch.cat(outputs).float().cpu().numpy()[np.argsort(np.concatenate(batches))])
    return np.vstack(blocks)
