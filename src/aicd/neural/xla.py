"""TPUs, through torch_xla. One process shards each micro-batch over the cores."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
import torch_xla
from torch_xla import runtime
from torch_xla.distributed import spmd

from aicd.core import processes
from aicd.core.errors import InputError
from aicd.core.rows import Array
from aicd.neural.devices import Device

_LENGTH_STEP = 128


class Xla(Device):
    """An XLA device. Each new shape takes seconds to compile, so micro-batches are padded to a few fixed shapes."""

    def __init__(self) -> None:
        if processes.count() > 1:
            raise InputError("On XLA, one process drives every core. Start aicd without torchrun.")
        runtime.use_spmd()
        super().__init__(torch_xla.device())
        self.shares = runtime.global_runtime_device_count()
        self._mesh = spmd.Mesh(np.arange(self.shares), (self.shares,), ("rows",))

    def __str__(self) -> str:
        return f"{self.shares} xla devices ({runtime.device_type()})"

    def precision(self, *, overflows_in_fp16: bool) -> str:
        return "bf16" if runtime.device_type() == "TPU" else "fp32"

    def place(self, module: torch.nn.Module) -> None:
        # Moving to XLA makes a copy for each name of a tied weight, such as T5's embeddings.
        first_names: dict[int, str] = {}
        named = module.named_parameters(remove_duplicate=False)
        ties = {name: first_names.setdefault(id(parameter), name) for name, parameter in named}
        module.to(self.torch)
        for name, first in ties.items():
            owner, _, attribute = name.rpartition(".")
            setattr(module.get_submodule(owner), attribute, module.get_parameter(first))

    def micro_batches(self, tokens: Sequence[Array], max_rows: int) -> Iterator[Array]:
        order, height = np.argsort([-len(ids) for ids in tokens], kind="stable"), max_rows * self.shares
        return (order[start : start + height] for start in range(0, len(order), height))

    def shape(self, rows: int, length: int, max_rows: int) -> tuple[int, int]:
        return max_rows * self.shares, -(-length // _LENGTH_STEP) * _LENGTH_STEP

    def send(self, values: Array) -> torch.Tensor:
        tensor = super().send(values)
        spmd.mark_sharding(tensor, self._mesh, ("rows", *[None] * (values.ndim - 1)))
        return tensor

    def seed(self, value: int) -> None:
        torch_xla.manual_seed(value)

    def flush(self) -> None:
        torch_xla.sync()
