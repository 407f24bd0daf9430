"""The linear layers of a packed pass."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, TypeAlias

import torch
from torch import Tensor, nn
from torch.nn import functional

from aicd.neural.cpu_kernels import onednn_product, prepacked
from aicd.neural.int8 import Int8Weights

Activation: TypeAlias = Callable[[Tensor], Tensor]
Layers: TypeAlias = tuple[nn.Linear, ...]

# The activations that oneDNN can fuse with a matrix product, by the names of their classes.
_FUSED = {"GELUActivation": "gelu", "ReLU": "relu"}


class Linears:
    def __call__(self, states: Tensor, *layers: Any, then: Activation | None = None) -> Tensor:
        """Return the layers' outputs, concatenated and passed through the activation `then`."""
        if all(type(layer) is nn.Linear for layer in layers):
            return self._of_plain_layers(states, layers, then)
        # A layer with an adapter, such as LoRA's, must be called itself.
        return _activated(_joined([layer(states) for layer in layers], dim=-1), then)

    def forget_weights(self) -> None:
        """Drop any copies of the weights, which have changed."""

    def _of_plain_layers(self, states: Tensor, layers: Layers, then: Activation | None) -> Tensor:
        return _activated(functional.linear(states, _joined([it.weight for it in layers]), _bias_of(layers)), then)


class Int8Linears(Linears):
    def __init__(self) -> None:
        self._converted: dict[Layers, Int8Weights] = {}

    def _of_plain_layers(self, states: Tensor, layers: Layers, then: Activation | None) -> Tensor:
        if layers not in self._converted:
            self._converted[layers] = Int8Weights([it.weight for it in layers], _bias_of(layers))
        return _activated(self._converted[layers](states), then)


class Bf16Linears(Linears):
    """Linear layers for a CPU. They cache the weights in bf16 and in oneDNN's layout, to avoid converting each time."""

    def __init__(self) -> None:
        self._copies: dict[Layers, _Bf16Weights] = {}

    def forget_weights(self) -> None:
        self._copies.clear()

    def _of_plain_layers(self, states: Tensor, layers: Layers, then: Activation | None) -> Tensor:
        if layers not in self._copies:
            self._copies[layers] = _Bf16Weights(layers)
        copy, states = self._copies[layers], states.bfloat16().contiguous()
        if (fused := _FUSED.get(type(then).__name__)) and not torch.is_grad_enabled():
            return onednn_product(states, copy.forward, copy.bias, fused)
        return _activated(_Product.apply(states, copy, *copy.parameters), then)  # type: ignore[no-untyped-call]


class _Bf16Weights:
    def __init__(self, layers: Layers) -> None:
        self.layers, bias = layers, _bias_of(layers)
        self.parameters = [it for layer in layers for it in (layer.weight, layer.bias)]
        self.bias = None if bias is None else bias.detach().bfloat16()
        self.forward = prepacked(self._weight())

    @cached_property
    def backward(self) -> Tensor:
        return prepacked(self._weight().T)

    def _weight(self) -> Tensor:
        return _joined([it.weight.detach().bfloat16() for it in self.layers])


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, states: Tensor, copy: _Bf16Weights, *parameters: Tensor | None) -> Tensor:
        ctx.save_for_backward(states)
        ctx.copy = copy
        return onednn_product(states, copy.forward, copy.bias)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        (states,), gradient, copy = ctx.saved_tensors, gradients[0].contiguous(), ctx.copy
        by_parameters: list[Tensor | None] = [None] * len(copy.parameters)
        if any(ctx.needs_input_grad[2:]):
            sizes = [layer.out_features for layer in copy.layers]
            by_parameters[::2] = (gradient.T @ states).split(sizes)
            if copy.bias is not None:
                by_parameters[1::2] = gradient.sum(0).split(sizes)
        return onednn_product(gradient, copy.backward) if ctx.needs_input_grad[0] else None, None, *by_parameters


def _joined(parts: Sequence[Tensor], dim: int = 0) -> Tensor:
    return torch.cat(list(parts), dim) if len(parts) > 1 else parts[0]


def _bias_of(layers: Layers) -> Tensor | None:
    return None if layers[0].bias is None else _joined([it.bias for it in layers])


def _activated(values: Tensor, activation: Activation | None) -> Tensor:
    return values if activation is None else activation(values)
