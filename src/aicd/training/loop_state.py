"""The state needed to resume the gradient loop. It is one file, so that replacing it is atomic."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors import safe_open
from safetensors.torch import save_file

from aicd.neural.weights import set_weights, weights_of
from aicd.output.files import replacing

Modules = dict[str, torch.nn.Module]


class Position(NamedTuple):
    epoch: int
    step: int
    """How many of the epoch's steps are done."""
    loss: torch.Tensor
    """The sum of the loss over the epoch's rows so far."""


def save_state(path: Path, modules: Modules, optimizer: torch.optim.Optimizer, scaler: Any, at: Position) -> None:
    tensors = {"loss": at.loss}
    for prefix, module in modules.items():
        tensors |= {f"{prefix}/{name}": tensor for name, tensor in weights_of(module).items()}
    for index, moments in optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer/{index}/{name}": tensor for name, tensor in moments.items()}
    facts = json.dumps({"epoch": at.epoch, "step": at.step, "scaler": scaler.state_dict()})
    with replacing(path) as draft:
        save_file({name: tensor.cpu().contiguous() for name, tensor in tensors.items()}, draft, {"facts": facts})


def load_state(path: Path, modules: Modules, optimizer: torch.optim.Optimizer, scaler: Any) -> Position:
    with safe_open(path, framework="pt") as file:
        facts = json.loads(file.metadata()["facts"])
        tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
    for prefix, module in modules.items():
        set_weights(module, {name.removeprefix(f"{prefix}/"): tensor for name, tensor in tensors.items()})
    moments: dict[int, dict[str, torch.Tensor]] = {}
    for name, tensor in tensors.items():
        if name.startswith("optimizer/"):
            _, index, moment = name.split("/")
            moments.setdefault(int(index), {})[moment] = tensor
    optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
    if facts["scaler"]:
        scaler.load_state_dict(facts["scaler"])
    return Position(facts["epoch"], facts["step"], tensors["loss"])
