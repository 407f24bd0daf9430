"""Running a network on packed micro-batches."""

import math
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from typing import Any

import attrs
import numpy as np
import torch
from torch import Tensor

from aicd.core.rows import Array
from aicd.neural.cpu_kernels import has_onednn_bf16
from aicd.neural.devices import Device, padded
from aicd.neural.network import Network
from aicd.neural.packed.layout import Layout, RowByRow
from aicd.neural.packed.linears import Bf16Linears, Int8Linears, Linears
from aicd.neural.packed.stacks import Stack, Unpackable, stack_of
from aicd.neural.passes import Passes
from aicd.neural.pretrained import TokenStates


@attrs.frozen
class PackedNetwork:
    network: Network
    stack: Stack
    first_only: bool
    """Whether the head reads the first token alone, so that the last layer can skip the others."""

    def classify(self, states: Tensor, layout: Layout, mask: Tensor, with_embeddings: bool = False) -> Any:
        """Return the network's output, given the stack's packed states. They are unpacked for the head."""
        if self.first_only:
            return self.network.classify(states[: len(mask), None], mask[:, :1], with_embeddings)
        places = layout.starts[: len(mask), None] + torch.arange(mask.shape[1], device=mask.device)
        by_row = states.index_select(0, places.flatten() % states.shape[0]).view(*mask.shape, -1)
        return self.network.classify(by_row, mask, with_embeddings)


class Mismatch(Unpackable):
    """The packed form of a supported model gives different outputs from the model's own, which merits a warning."""


def packed_network(network: Network, probes: Sequence[Array], *, first_only: bool) -> PackedNetwork:
    """Return the network's packed form if its outputs on `probes` match the network's, or raise `Unpackable`."""
    if type(network.encoder) is not TokenStates:
        raise Unpackable("it is a plugin's own module")
    versions = f"with Transformers {version('transformers')}"
    try:
        packed = PackedNetwork(network, stack_of(network.encoder.model), first_only)
        agrees = all(_are_close(*pair) for pair in _packed_and_original_outputs(packed, probes))
    except (AttributeError, LookupError, RuntimeError, TypeError, ValueError) as error:
        raise Mismatch(f"its packed form fails {versions} ({type(error).__name__}: {error})") from error
    if not agrees:
        raise Mismatch(f"its packed form gives other outputs than its own {versions}")
    return packed


def _are_close(ours: Tensor, theirs: Tensor) -> bool:
    """Compare whole vectors by their norms, since a deep model's rounding errors scale with its largest values."""
    return bool(((ours - theirs).norm(dim=-1) <= 1e-3 * (1 + theirs.norm(dim=-1))).all())


@torch.no_grad()
def _packed_and_original_outputs(packed: PackedNetwork, probes: Sequence[Array]) -> list[tuple[Tensor, Tensor]]:
    layout, (ids, mask) = RowByRow.of(probes), map(torch.from_numpy, padded(probes))
    found = packed.classify(packed.stack(layout, Linears(), first_only=packed.first_only), layout, mask, True)
    pairs = list(zip(found, packed.network(ids, mask, True), strict=True))
    if packed.stack.probe_length:
        # A head may not notice a window that is one token too wide, so every token's state is compared.
        long = RowByRow.of([np.resize(np.concatenate(probes), packed.stack.probe_length)])
        theirs = packed.network.encoder(long.ids[None], long.ids[None] >= 0)[0]
        pairs.append((packed.stack(long, Linears(), first_only=False), theirs))
    return pairs


class PackedPasses(Passes):
    """Packed passes on a CPU."""

    def __init__(self, packed: PackedNetwork, device: Device, precision: str, max_rows: int) -> None:
        super().__init__(packed.network, device, precision, max_rows)
        self.packed, self.linears = packed, self._new_linears()

    def micro_batches(self, tokens: Sequence[Array]) -> Iterator[Array]:
        lengths = np.array([len(ids) for ids in tokens])
        order = np.argsort(-lengths, kind="stable")
        while len(order):
            # Passes of an equal size leave no small one at the end, which would cost nearly as much as a full one.
            ends = np.cumsum(lengths[order])
            size = ends[-1] / math.ceil(ends[-1] / self.device.max_packed_tokens)
            count = min(int(np.abs(ends - size).argmin()) + 1, self.max_rows)
            yield order[:count]
            order = order[count:]

    def __call__(self, tokens: Sequence[Array], **options: Any) -> Any:
        layout, mask = self._layout(tokens), self.device.send(padded(tokens)[1])
        with self._computing():
            return self.packed.classify(self._encode(layout).float(), layout, mask, **options)

    def forget_weights(self) -> None:
        self.linears.forget_weights()

    def _new_linears(self) -> Linears:
        if self.precision == "int8":
            return Int8Linears()
        return Bf16Linears() if self.precision == "bf16" and has_onednn_bf16() else Linears()

    def _layout(self, tokens: Sequence[Array]) -> Layout:
        return RowByRow.of(tokens)

    def _encode(self, layout: Layout) -> Tensor:
        return self.packed.stack(layout, self.linears, first_only=self.packed.first_only)
