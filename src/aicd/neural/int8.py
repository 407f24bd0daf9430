"""Linear layers in 8-bit integers, for quicker predictions on a CPU.

Each weight's row and each token has a scale of its own, so the rows of a batch don't affect each other.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torch.overrides import TorchFunctionMode

from aicd.neural.devices import working_dtype

# A narrower layer, such as the one that gives the logits, costs little and is kept exact.
_MIN_WIDTH = 16
_ZERO_POINT = 128


class Int8Weights:
    """The weights of one or more linear layers, concatenated and quantized to int8."""

    def __init__(self, weights: Sequence[Tensor], bias: Tensor | None, levels: int | None = None) -> None:
        weight = torch.cat([it.detach().float() for it in weights])
        self._scales = _max_abs(weight) / (levels or safe_levels())
        whole = weight.div_(self._scales).round_().to(torch.int8)
        self._packed = torch.ops.onednn.qlinear_prepack(whole, [1024, weight.shape[1]])
        self._zeros = torch.zeros(len(weight), dtype=torch.long)
        self._bias = torch.zeros(len(weight)) if bias is None else bias.detach().float()

    def __call__(self, states: Tensor) -> Tensor:
        tokens = states.flatten(0, -2).float()
        scales = _max_abs(tokens) / (_ZERO_POINT - 1)
        # The cast rounds down, so 0.5 is added. Casting through int16 is several times faster.
        whole = (tokens * scales.reciprocal()).add_(_ZERO_POINT + 0.5).to(torch.int16).to(torch.uint8)
        weights = self._packed, self._scales.flatten(), self._zeros
        product = torch.ops.onednn.qlinear_pointwise(
            whole, 1.0, _ZERO_POINT, *weights, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(self._bias, product, scales, out=product).view(*states.shape[:-1], -1)


class Int8Kernels(TorchFunctionMode):
    """A context in which every large linear layer runs in int8. A layer is converted when it first runs."""

    def __init__(self) -> None:
        super().__init__()
        self._converted: dict[Tensor, Int8Weights] = {}

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        return (self._linear if func is functional.linear else func)(*args, **(kwargs or {}))

    def _linear(self, input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
        if not (isinstance(weight, torch.nn.Parameter) and weight.ndim == 2 and min(weight.shape) >= _MIN_WIDTH):
            return functional.linear(input, weight, bias)
        if weight not in self._converted:
            self._converted[weight] = Int8Weights([weight], bias)
        # A model may read the result's dtype, as DeBERTa does, so it must be that of the layer that this replaces.
        return self._converted[weight](input[None])[0].to(working_dtype(input))


@cache
def safe_levels() -> int:
    """Return the largest int8 weight that this CPU multiplies exactly, or 0 if torch has no int8 kernel.

    Without VNNI instructions, sums of full 8-bit products overflow, and the weights get seven bits.
    """
    ones, sums = torch.ones(_MIN_WIDTH, 64), torch.tensor(64.0)
    try:
        found = (it for it in (127, 63) if torch.allclose(Int8Weights([ones], None, it)(ones), sums))
        return next(found, 0)
    except (AttributeError, RuntimeError):
        return 0


def _max_abs(rows: Tensor) -> Tensor:
    return torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True)).clamp_(min=1e-20)
