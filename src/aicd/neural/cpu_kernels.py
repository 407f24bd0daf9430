"""Faster CPU kernels for torch's linear, dropout, attention and embedding functions, in any encoder or head.

`AICD_CPU_KERNELS=0` turns them off.
"""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from functools import cache, lru_cache
from typing import Any, cast

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.overrides import TorchFunctionMode
from torch.utils.checkpoint import create_selective_checkpoint_contexts

# Below this many multiplications, setting up a oneDNN kernel takes longer than the product.
_MIN_PRODUCT = 2**22
_MIN_SPARSE_ROWS = 4096
# Above this many tokens, unfused attention is no faster, and needs far more memory.
_MAX_UNFUSED_TOKENS = 1024
_MASK_STARTS = 2**20
# torch has no public call for some kernels, so its private ones are used only before this version.
PRIVATE_KERNELS_BEFORE = "2.17"
_in_use = ContextVar("quick kernels", default=False)


def quick_kernels_wanted() -> bool:
    return os.environ.get("AICD_CPU_KERNELS", "").strip().lower() not in ("0", "off", "false", "no")


class QuickKernels(TorchFunctionMode):
    """A context in which those functions use the faster kernels."""

    def __enter__(self) -> "QuickKernels":
        self._token = _in_use.set(True)
        super().__enter__()  # type: ignore[no-untyped-call]
        return self

    def __exit__(self, *error: Any) -> None:
        _in_use.reset(self._token)
        super().__exit__(*error)  # type: ignore[no-untyped-call]

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        chosen = func if torch.compiler.is_compiling() else _REPLACEMENTS.get(func, func)
        return chosen(*args, **(kwargs or {}))


def recomputing_contexts() -> tuple[AbstractContextManager[Any], AbstractContextManager[Any]]:
    """Return contexts for gradient checkpointing, so that a recomputed layer gets the same kernels and dropout."""
    if torch.compiler.is_compiling():
        # torch.compile accepts only its own contexts. These save nothing, and it doesn't use these kernels anyway.
        return create_selective_checkpoint_contexts([])  # type: ignore[no-any-return]
    return nullcontext(), QuickKernels() if _in_use.get() else nullcontext()


def onednn_product(left: Tensor, right: Tensor, bias: Tensor | None = None, activation: str = "none") -> Tensor:
    """Return `left @ right.T + bias`. In fp32 on AMD processors, this is twice as fast as torch's default, MKL."""
    algorithm = "none" if activation == "gelu" else ""
    return cast(Tensor, torch.ops.mkldnn._linear_pointwise(left, right, bias, activation, [], algorithm))


def prepacked(weight: Tensor) -> Tensor:
    """Return the weight in the memory layout that `onednn_product` reads."""
    return cast(Tensor, torch.ops.mkldnn._reorder_linear_weight(weight, 1024))


@cache
def has_native_bf16() -> bool:
    """Return whether the CPU has bf16 instructions. Older versions of torch don't report them."""
    return hasattr(torch.cpu, "get_capabilities") and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def has_onednn_bf16() -> bool:
    return quick_kernels_wanted() and has_native_bf16() and has_onednn_product()


@cache
def has_onednn_product() -> bool:
    """Return whether torch's private kernel exists, and gives the right product for transposed inputs."""
    if torch.__version__ >= PRIVATE_KERNELS_BEFORE or not torch.backends.mkldnn.is_available():
        return False
    left, right, bias = torch.arange(12.0).view(4, 3), torch.arange(8.0).view(4, 2), torch.arange(2.0)
    try:
        return torch.equal(onednn_product(left.T, right.T, bias), left.T @ right + bias)
    except (AttributeError, RuntimeError):
        return False


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.save_for_backward(inputs, weight)
        return onednn_product(inputs, weight, bias)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, Tensor | None, Tensor | None]:
        inputs, weight = ctx.saved_tensors
        gradient = gradients[0].contiguous()
        flat_gradient, flat_inputs = gradient.flatten(0, -2), inputs.flatten(0, -2)
        by_weight = None
        if ctx.needs_input_grad[1]:
            # The left side is copied to transpose it, so the narrower one goes there.
            narrow_output = weight.shape[0] <= weight.shape[1]
            by_weight = (
                onednn_product(flat_gradient.T, flat_inputs.T)
                if narrow_output
                else onednn_product(flat_inputs.T, flat_gradient.T).T
            )
        by_inputs = onednn_product(gradient, weight.T) if ctx.needs_input_grad[0] else None
        return by_inputs, by_weight, flat_gradient.sum(0) if ctx.needs_input_grad[2] else None


def _linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    large = input.ndim > 1 and input.numel() * weight.shape[0] >= _MIN_PRODUCT
    in_fp32 = input.dtype == weight.dtype == torch.float32 and not torch.is_autocast_enabled("cpu")
    if large and in_fp32 and has_onednn_product():
        return cast(Tensor, _Linear.apply(input.contiguous(), weight, bias))  # type: ignore[no-untyped-call]
    return functional.linear(input, weight, bias)


def _dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    """Apply dropout with a mask sliced at a random offset from precomputed draws, which is faster than new draws."""
    cut = round(p * 2**16)
    if not (training and 0 < cut < 2**16) or inplace:
        return functional.dropout(input, p, training, inplace)
    start, size = int(torch.randint(_MASK_STARTS, ())), input.numel()
    draws = _draws(cut, input.dtype, 1 << (max(size, 3 * _MASK_STARTS) + _MASK_STARTS - 1).bit_length())
    return input * draws[start : start + size].view(input.shape)


@lru_cache(maxsize=8)
def _draws(cut: int, dtype: torch.dtype, count: int) -> Tensor:
    """Return dropout's multipliers. They are the same in every process, and a larger `count` only extends them."""
    bits = np.random.SFC64(0).random_raw(count // 4).view(np.uint16)
    return torch.from_numpy(np.multiply(bits >= cut, 2**16 / (2**16 - cut), dtype=np.float32)).to(dtype)


def _attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    **options: Any,
) -> Tensor:
    """Compute unfused attention. torch's fused CPU kernel has no dropout, and in bf16 runs at half this speed."""
    in_bf16 = torch.is_autocast_enabled("cpu") and query.dtype == torch.bfloat16 and has_native_bf16()
    quicker = in_bf16 and key.shape[-2] <= _MAX_UNFUSED_TOKENS
    if not (dropout_p or quicker) or is_causal or options.get("enable_gqa"):
        return functional.scaled_dot_product_attention(query, key, value, attn_mask, dropout_p, is_causal, **options)
    logits = (query * (options.get("scale") or query.shape[-1] ** -0.5)) @ key.transpose(-1, -2)
    if attn_mask is not None:
        # A finite floor, since a padding row that may attend to nothing must not give NaN.
        logits += torch.where(attn_mask, 0.0, -1e30) if attn_mask.dtype == torch.bool else attn_mask
    return _dropout(logits.softmax(dim=-1), dropout_p) @ value


def _embedding(input: Tensor, weight: Tensor, **options: Any) -> Tensor:
    """Look up embeddings with a sparse gradient, to avoid a vocabulary-sized gradient for each micro-batch."""
    sparse = weight.is_leaf and len(weight) >= _MIN_SPARSE_ROWS and not options.get("scale_grad_by_freq")
    return functional.embedding(input, weight, **options | {"sparse": sparse})


_REPLACEMENTS: dict[Any, Callable[..., Tensor]] = {
    functional.linear: _linear,
    functional.dropout: _dropout,
    functional.scaled_dot_product_attention: _attention,
    functional.embedding: _embedding,
}
