"""Packed passes on a GPU."""

from collections.abc import Sequence
from functools import partial

import torch
from torch import Tensor

from aicd.core.rows import Array
from aicd.neural.devices import Device
from aicd.neural.packed.gpu_layouts import Binned, EndToEnd, has_flash_kernel
from aicd.neural.packed.graphs import Graphs
from aicd.neural.packed.layout import Layout
from aicd.neural.packed.linears import Linears
from aicd.neural.packed.passes import PackedNetwork, PackedPasses


class GpuPasses(PackedPasses):
    def __init__(
        self, packed: PackedNetwork, device: Device, precision: str, max_rows: int, *, training: bool, compiled: bool
    ) -> None:
        super().__init__(packed, device, precision, max_rows)
        stack, encoder = packed.stack, packed.network.encoder
        flash = precision != "fp32" and not stack.has_bias and has_flash_kernel(stack.head_size)
        self._layout_kind = EndToEnd if flash else Binned
        # All the layers run the same code, so it is compiled once rather than once for each.
        layer = torch.compile(stack.layer, dynamic=True) if compiled else None
        self._run = partial(stack, linear=self.linears, first_only=packed.first_only, layer=layer)
        trained = [it for it in encoder.parameters() if it.requires_grad]
        self._graphs = Graphs(self._run, trained) if training and trained else None

    def _new_linears(self) -> Linears:
        return Linears()

    def _layout(self, tokens: Sequence[Array]) -> Layout:
        return self._layout_kind.of(tokens, self.max_rows, self.device.send)

    def _encode(self, layout: Layout) -> Tensor:
        return (self._graphs if self._graphs and self.packed.network.training else self._run)(layout)
