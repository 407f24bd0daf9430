"""All that the gradient loop needs to go on, in one file, so that replacing it is atomic."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors import safe_open
from safetensors.torch import save_file

from aicd.neural.gradient import GradientModel
from aicd.output.files import replacing


class Position(NamedTuple):
    epoch: int
    step: int
    """How many of the epoch's steps are done."""
    loss: torch.Tensor
    """Summed over the epoch's rows so far."""


def save_state(path: Path, model: GradientModel, optimizer: torch.optim.Optimizer, scaler: Any, at: Position) -> None:
    tensors = {f"weights/{name}": tensor for name, tensor in model.weights().items()} | {"loss": at.loss}
    for index, moments in optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer/{index}/{name}": tensor for name, tensor in moments.items()}
    facts = json.dumps({"epoch": at.epoch, "step": at.step, "scaler": scaler.state_dict()})
    with replacing(path) as draft:
        save_file({name: tensor.cpu().contiguous() for name, tensor in tensors.items()}, draft, {"facts": facts})


def load_state(path: Path, model: GradientModel, optimizer: torch.optim.Optimizer, scaler: Any) -> Position:
    with safe_open(path, framework="pt") as file:
        facts = json.loads(file.metadata()["facts"])
        tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
    model.set_weights({name.removeprefix("weights/"): tensor for name, tensor in tensors.items()})
    moments: dict[int, dict[str, torch.Tensor]] = {}
    for name, tensor in tensors.items():
        if name.startswith("optimizer/"):
            _, index, moment = name.split("/")
            moments.setdefault(int(index), {})[moment] = tensor
    optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
    if facts["scaler"]:
        scaler.load_state_dict(facts["scaler"])
    return Position(facts["epoch"], facts["step"], tensors["loss"].to(model.device.torch))
