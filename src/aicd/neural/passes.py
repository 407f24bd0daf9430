"""Running a module on micro-batches of token ids."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any

import numpy as np
import torch

from aicd.core.rows import Array
from aicd.neural.devices import Device, padded
from aicd.neural.int8 import Int8Kernels


class Passes:
    """Runs any module that takes `(ids, mask)`, on rows of similar length that are padded to the longest.

    With the precision "int8", the linear layers run in int8, and the rest in the precision `beside_int8`.
    """

    def __init__(
        self, module: torch.nn.Module, device: Device, precision: str, max_rows: int, *, compiled: bool = False
    ) -> None:
        self.device, self.precision, self.max_rows = device, precision, max_rows
        self.beside_int8 = device.precision(overflows_in_fp16=False)
        self._int8 = Int8Kernels() if precision == "int8" else None
        self._module = torch.compile(module, dynamic=True) if compiled else module

    def micro_batches(self, tokens: Sequence[Array]) -> Iterator[Array]:
        """Yield the positions of each pass's rows, longest first, so that running out of memory fails early."""
        # int8 runs one row at a time, since padding causes rounding differences that quantization would magnify.
        return self.device.micro_batches(tokens, 1 if self._int8 else self.max_rows)

    def __call__(self, tokens: Sequence[Array], **options: Any) -> Any:
        """Return the module's output. A device with fixed shapes adds padding rows at the end."""
        shape = self.device.shape(len(tokens), max(map(len, tokens)), self.max_rows)
        ids, mask = map(self.device.send, padded(tokens, shape))
        with self._computing():
            return self._module(ids, mask, **options)

    def column(self, values: Array, outputs: torch.Tensor) -> torch.Tensor:
        """Send a value for each row to the device, padded with zeros to the length of `outputs`."""
        return self.device.send(np.pad(values, [(0, len(outputs) - len(values))] + [(0, 0)] * (values.ndim - 1)))

    def forget_weights(self) -> None:
        """Drop any copies of the weights. Call this when they have changed."""

    @contextmanager
    def _computing(self) -> Iterator[None]:
        with self.device.computing(self.beside_int8 if self._int8 else self.precision), self._int8 or nullcontext():
            yield
