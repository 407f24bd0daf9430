"""Running a network on packed micro-batches, on a CPU."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import attrs
import numpy as np
import torch

from aicd.core.rows import Array
from aicd.neural.cpu_kernels import has_onednn_bf16
from aicd.neural.devices import Device, padded
from aicd.neural.network import Network
from aicd.neural.packed.layout import Layout
from aicd.neural.packed.linears import Bf16Linears, Int8Linears, Linears
from aicd.neural.packed.stacks import Stack, stack_of
from aicd.neural.passes import Passes
from aicd.neural.pretrained import TokenStates

# A larger pass no longer fits the cache, and a smaller one spends more on adding up the weights' gradients.
MAX_TOKENS = 2048


@attrs.frozen
class PackedNetwork:
    network: Network
    stack: Stack
    first_only: bool
    """Whether the head reads the first token alone, so that the last layer can skip the others."""

    def __call__(self, tokens: Sequence[Array], linear: Linears, with_embeddings: bool = False) -> Any:
        """The network's output for these rows."""
        layout, mask = Layout.of(tokens), torch.from_numpy(padded(tokens)[1])
        states = self.stack(layout, linear, first_only=self.first_only).float()
        if self.first_only:
            return self.network.classify(states[:, None], mask[:, :1], with_embeddings)
        by_row = states.new_zeros(*mask.shape, states.shape[-1]).index_put_((mask,), states)
        return self.network.classify(by_row, mask, with_embeddings)


def packed_network(network: Network, probes: Sequence[Array], *, first_only: bool) -> PackedNetwork | None:
    """The network's packed form, if it has one that gives the network's own outputs on these rows."""
    stack = stack_of(network.encoder.model) if type(network.encoder) is TokenStates else None
    if not stack:
        return None
    packed = PackedNetwork(network, stack, first_only)
    ids, mask = map(torch.from_numpy, padded(probes))
    with torch.no_grad():
        try:
            found = packed(probes, Linears(), with_embeddings=True)
        except (AttributeError, TypeError, ValueError):
            return None  # Another version of Transformers has arranged the model's modules differently.
        pairs = zip(found, network(ids, mask, True), strict=True)
        return packed if all(torch.allclose(ours, theirs, rtol=1e-3, atol=1e-3) for ours, theirs in pairs) else None


class PackedPasses(Passes):
    def __init__(self, packed: PackedNetwork, device: Device, precision: str, max_rows: int) -> None:
        super().__init__(packed.network, device, precision, max_rows)
        self._packed, self._linears = packed, _linears_for(precision)

    def micro_batches(self, tokens: Sequence[Array]) -> Iterator[Array]:
        lengths = np.array([len(ids) for ids in tokens])
        order = np.argsort(-lengths, kind="stable")
        while len(order):
            # Passes of an equal size leave no small one at the end, which would cost nearly as much as a full one.
            ends = np.cumsum(lengths[order])
            size = ends[-1] / math.ceil(ends[-1] / MAX_TOKENS)
            count = min(int(np.abs(ends - size).argmin()) + 1, self.max_rows)
            yield order[:count]
            order = order[count:]

    def __call__(self, tokens: Sequence[Array], **options: Any) -> Any:
        with self._computing():
            return self._packed(tokens, self._linears, **options)

    def forget_weights(self) -> None:
        self._linears.forget_weights()


def _linears_for(precision: str) -> Linears:
    if precision == "int8":
        return Int8Linears()
    return Bf16Linears() if precision == "bf16" and has_onednn_bf16() else Linears()
