"""The device that a gradient member runs on, with its precision and its micro-batch shapes."""

import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import cache
from importlib.util import find_spec

import numpy as np
import torch

from aicd.core import processes
from aicd.core.rows import Array
from aicd.neural import cluster
from aicd.neural.cpu_kernels import QuickKernels, has_native_bf16, quick_kernels_wanted
from aicd.neural.heap import keeping_freed_memory

_DTYPES = {"bf16": torch.bfloat16, "fp16": torch.float16}


class Device:
    """A GPU, or any other accelerator that Accelerate finds."""

    overhead_tokens = 4096
    """A micro-batch may hold this many padding tokens, which cost about as much as starting another pass."""
    max_tokens = max_packed_tokens = 2**16
    steps_per_check = 20
    """The steps between reads of the loss, since each read makes the host wait for the device."""
    holds_a_pass = False
    """Whether one micro-batch may keep its autograd graph while the objectives are computed."""

    def __init__(self, device: torch.device) -> None:
        self.torch = device
        self.packs = device.type in ("cpu", "cuda") and os.environ.get("AICD_PACKING") != "0"
        self.shares = processes.count()
        """The number of processes or cores that share each batch."""
        self.fuses_optimizer = device.type in ("cpu", "cuda")

    def __str__(self) -> str:
        return self.torch.type if processes.count() == 1 else f"{processes.count()} processes on {self.torch.type}"

    def precision(self, *, overflows_in_fp16: bool) -> str:
        """Return the fastest precision that is safe on this device."""
        if self.torch.type != "cuda":
            return "fp32"
        if torch.cuda.is_bf16_supported(including_emulation=False):
            return "bf16"
        return "fp32" if overflows_in_fp16 else "fp16"

    def scoring_precision(self, *, overflows_in_fp16: bool, bf16_on_cpu: bool = False) -> str:
        """Return the precision to predict in."""
        exact = os.environ.get("AICD_PRECISION", "").strip().lower() == "fp32"
        if exact or (self.torch.type == "cpu" and not bf16_on_cpu):
            return "fp32"
        return self.precision(overflows_in_fp16=overflows_in_fp16)

    @contextmanager
    def computing(self, precision: str) -> Iterator[None]:
        """Set up autocast and the CPU kernels for a forward pass."""
        with ExitStack() as stack:
            if precision != "fp32":
                # A CUDA graph must record its own casts, or it would keep reading the first step's cached weights.
                keep = self.torch.type == "cpu"
                stack.enter_context(torch.autocast(self.torch.type, dtype=_DTYPES[precision], cache_enabled=keep))
            if self.torch.type == "cpu" and quick_kernels_wanted():
                stack.enter_context(QuickKernels())
            yield

    def keeping_casts(self) -> AbstractContextManager[object]:
        """Return a context whose passes share one 16-bit copy of the weights. All must take gradients, or none."""
        # Autocast drops its copies only when its outermost context ends.
        return torch.autocast(self.torch.type, enabled=False)

    def keeping_memory(self) -> AbstractContextManager[None]:
        """Return a context in which each pass reuses the memory that the previous one freed."""
        return keeping_freed_memory() if self.torch.type == "cpu" and quick_kernels_wanted() else nullcontext()

    def place(self, module: torch.nn.Module) -> None:
        module.to(self.torch)

    def micro_batches(self, tokens: Sequence[Array], max_rows: int) -> Iterator[Array]:
        """Yield the positions of rows of similar length, longest first, so that running out of memory fails early."""
        lengths = np.array([len(ids) for ids in tokens])
        order = np.argsort(-lengths, kind="stable")
        while len(order):
            longest = lengths[order[0]]
            candidates = lengths[order[: min(max_rows, max(self.max_tokens // longest, 1))]]
            count = int(np.searchsorted(np.cumsum(longest - candidates), self.overhead_tokens, side="right"))
            yield order[:count]
            order = order[count:]

    def shape(self, rows: int, length: int, max_rows: int) -> tuple[int, int]:
        """Return the shape that a micro-batch is padded to."""
        return rows, length

    def send(self, values: Array) -> torch.Tensor:
        tensor = torch.from_numpy(values)
        # Only a copy from pinned memory lets the host run ahead.
        return (
            tensor.pin_memory().to(self.torch, non_blocking=True)
            if self.torch.type == "cuda"
            else tensor.to(self.torch)
        )

    def seed(self, value: int) -> None:
        torch.manual_seed(value)

    def flush(self) -> None:
        """Run any work that the device has queued. The loop calls this after each pass and each step."""


class Cpu(Device):
    overhead_tokens = 96
    max_tokens, max_packed_tokens = 1280, 2048  # A larger pass no longer fits the cache.
    steps_per_check = 1
    holds_a_pass = True

    def precision(self, *, overflows_in_fp16: bool) -> str:
        return "bf16" if has_native_bf16() else "fp32"


@cache
def best_device() -> Device:
    if cluster.forced_to_cpu():
        return Cpu(torch.device("cpu"))
    if find_spec("torch_xla") and (os.environ.get("PJRT_DEVICE") or not torch.cuda.is_available()):
        from aicd.neural.xla import Xla

        return Xla()
    device = cluster.accelerator().device
    return Cpu(torch.device("cpu")) if device.type == "cpu" else Device(device)


def working_dtype(states: torch.Tensor) -> torch.dtype:
    """Return the dtype that matrix products of these states have: autocast's if it is on, or else their own."""
    device = states.device.type
    return torch.get_autocast_dtype(device) if torch.is_autocast_enabled(device) else states.dtype


def padded(tokens: Sequence[Array], shape: tuple[int, int] | None = None) -> tuple[Array, Array]:
    """Return token ids and an attention mask, padded on the right."""
    rows, length = shape or (len(tokens), max(map(len, tokens)))
    tokens = [*tokens, *[tokens[0][:1]] * (rows - len(tokens))]
    mask = np.arange(length) < np.array([len(ids) for ids in tokens])[:, None]
    ids = np.zeros(mask.shape, dtype=np.int64)
    ids[mask] = np.concatenate(tokens)
    return ids, mask
