"""Quicker CPU kernels for the same maths. They replace torch's within any encoder, a plugin's too."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.overrides import TorchFunctionMode

# Below this many multiplications, setting up a oneDNN kernel takes longer than the product.
_MIN_PRODUCT = 2**22
_MIN_SPARSE_ROWS = 4096
_HAS_ONEDNN = torch.backends.mkldnn.is_available() and hasattr(torch.ops.mkldnn, "_linear_pointwise")


class QuickKernels(TorchFunctionMode):
    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        chosen = func if torch.compiler.is_compiling() else _REPLACEMENTS.get(func, func)
        return chosen(*args, **(kwargs or {}))


def _product(left: Tensor, right: Tensor, bias: Tensor | None = None) -> Tensor:
    """`left @ right.T + bias`. torch's default, MKL, runs at half this speed on AMD processors."""
    return cast(Tensor, torch.ops.mkldnn._linear_pointwise(left, right, bias, "none", [], ""))


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.save_for_backward(inputs, weight)
        return _product(inputs, weight, bias)

    @staticmethod
    def backward(ctx: Any, *slopes: Tensor) -> tuple[Tensor | None, Tensor | None, Tensor | None]:
        inputs, weight = ctx.saved_tensors
        slope = slopes[0].contiguous()
        flat_slope, flat_inputs = slope.flatten(0, -2), inputs.flatten(0, -2)
        by_weight = None
        if ctx.needs_input_grad[1]:
            # The left side is copied to transpose it, so the narrower one goes there.
            narrow_output = weight.shape[0] <= weight.shape[1]
            by_weight = (
                _product(flat_slope.T, flat_inputs.T) if narrow_output else _product(flat_inputs.T, flat_slope.T).T
            )
        by_inputs = _product(slope, weight.T) if ctx.needs_input_grad[0] else None
        return by_inputs, by_weight, flat_slope.sum(0) if ctx.needs_input_grad[2] else None


def _linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    large = input.ndim > 1 and input.numel() * weight.shape[0] >= _MIN_PRODUCT
    in_fp32 = input.dtype == weight.dtype == torch.float32 and not torch.is_autocast_enabled("cpu")
    if _HAS_ONEDNN and large and in_fp32:
        return cast(Tensor, _Linear.apply(input.contiguous(), weight, bias))  # type: ignore[no-untyped-call]
    return functional.linear(input, weight, bias)


def _dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    """torch draws its mask an element at a time. This draws 16 random bits for each, in bulk."""
    cut = round(p * 2**16)
    if not (training and 0 < cut < 2**16) or inplace:
        return functional.dropout(input, p, training, inplace)
    generator = np.random.SFC64(int(torch.randint(2**62, ())))
    bits = generator.random_raw(input.numel() // 4 + 1).view(np.uint16)[: input.numel()]
    mask = np.multiply(bits >= cut, 2**16 / (2**16 - cut), dtype=np.float32)
    return input * torch.from_numpy(mask).view(input.shape).to(input.dtype)


def _attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    **options: Any,
) -> Tensor:
    """With dropout torch has no fused kernel, and its plain one would not reach `_dropout`."""
    if not dropout_p or is_causal or options.get("enable_gqa"):
        return functional.scaled_dot_product_attention(query, key, value, attn_mask, dropout_p, is_causal, **options)
    logits = (query * (options.get("scale") or query.shape[-1] ** -0.5)) @ key.transpose(-1, -2)
    if attn_mask is not None:
        # A finite floor, since a padding row that may attend to nothing must not give NaN.
        logits += torch.where(attn_mask, 0.0, -1e30) if attn_mask.dtype == torch.bool else attn_mask
    return _dropout(logits.softmax(dim=-1), dropout_p) @ value


def _embedding(input: Tensor, weight: Tensor, **options: Any) -> Tensor:
    """A sparse gradient saves each micro-batch from filling and adding a whole vocabulary of zeros."""
    sparse = weight.is_leaf and len(weight) >= _MIN_SPARSE_ROWS and not options.get("scale_grad_by_freq")
    return functional.embedding(input, weight, **options | {"sparse": sparse})


_REPLACEMENTS: dict[Any, Callable[..., Tensor]] = {
    functional.linear: _linear,
    functional.dropout: _dropout,
    functional.scaled_dot_product_attention: _attention,
    functional.embedding: _embedding,
}
