"""Learning rates: parameter groups with layer-wise decay, and the schedule."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import torch
from transformers.optimization import get_scheduler

from aicd.recipe.schema import Optimizer

_SCHEDULES = {"linear": "linear", "constant": "constant_with_warmup", "cosine": "cosine"}


def parameter_groups(
    encoder: torch.nn.Module, heads: Iterable[torch.nn.Module], settings: Optimizer
) -> list[dict[str, Any]]:
    """Return AdamW's parameter groups. Each group's `peak` is its learning rate at the end of the warm-up."""
    peaks = {it: settings.learning_rate * settings.layer_decay**depth for it, depth in _depths(encoder).items()}
    peaks |= {it: settings.head_learning_rate or settings.learning_rate for head in heads for it in head.parameters()}
    groups: dict[tuple[bool, float], list[torch.nn.Parameter]] = {}
    for parameter, peak in peaks.items():
        if parameter.requires_grad:
            groups.setdefault((parameter.ndim <= 1, peak), []).append(parameter)
    return [
        {"params": groups[is_vector, peak], "peak": peak, "weight_decay": 0.0 if is_vector else settings.weight_decay}
        for is_vector, peak in sorted(groups)
    ]


def schedule(optimizer: torch.optim.Optimizer, settings: Optimizer, steps: int) -> Callable[[int], float]:
    """Return a function from the step to the share of the peak learning rate. It has no state to save."""
    warmup = math.ceil(settings.warmup_share * steps)
    factor = get_scheduler(_SCHEDULES[settings.schedule], optimizer, warmup, max(steps, warmup + 1)).lr_lambdas[0]
    # Transformers starts its warm-up at a rate of 0, which would waste a step, so ours runs one step ahead.
    return lambda step: float(factor(step + 1 if step < warmup else step))


def _depths(encoder: torch.nn.Module) -> dict[torch.nn.Parameter, int]:
    """Return each parameter's depth below the top layer. The layers are the module list with the most weights."""
    stacks = [it for it in encoder.modules() if isinstance(it, torch.nn.ModuleList | torch.nn.Sequential)]
    layers = list(max(stacks, key=lambda stack: sum(it.numel() for it in stack.parameters()), default=()))
    inside = {it: depth for depth, layer in enumerate(reversed(layers)) for it in layer.parameters()}
    tables = {it.weight for it in encoder.modules() if isinstance(it, torch.nn.Embedding)}
    depths, outside = {}, len(layers)
    for parameter in encoder.parameters():
        # What comes before the layers counts as embeddings, and what follows them, such as a last norm, as the top.
        outside = 0 if parameter in inside else outside
        depths[parameter] = inside.get(parameter, len(layers) if parameter in tables else outside)
    return depths
