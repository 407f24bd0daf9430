"""A module's weights in a safetensors file."""

from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

import safetensors.torch
import torch
from safetensors import SafetensorError

from aicd.core.errors import InputError

_STORED_APART = "stored_apart"


def store_apart(module: torch.nn.Module) -> None:
    """Mark the module's parameters to be left out of saved weights, for as long as they stay frozen."""
    for parameter in module.parameters():
        setattr(parameter, _STORED_APART, True)


def weights_of(module: torch.nn.Module) -> dict[str, torch.Tensor]:
    """Return the weights to save, by name. A tied weight appears once, under its first name."""
    return {names[0]: tensor for names, tensor in _named_weights(module)}


def set_weights(module: torch.nn.Module, saved: Mapping[str, torch.Tensor]) -> None:
    for names, tensor in _named_weights(module):
        found = next((saved[name] for name in names if name in saved), None)
        if found is None or found.shape != tensor.shape:
            raise InputError(
                f"The saved weights don't fit the network: {names[0]} is missing or has another shape. "
                "Install the versions of the plugins that it was trained with."
            )
        tensor.copy_(found)


def read_weights(path: Path) -> dict[str, torch.Tensor]:
    try:
        return safetensors.torch.load_file(path)
    except SafetensorError as error:
        raise InputError(f"{path} is damaged: {error}") from error


def save_weights(module: torch.nn.Module, path: Path) -> None:
    """Write the module's weights, except those of a frozen pretrained model, which a detector stores once."""
    path.parent.mkdir(parents=True, exist_ok=True)
    safetensors.torch.save_file({name: it.cpu().contiguous() for name, it in weights_of(module).items()}, path)


def load_weights(module: torch.nn.Module, path: Path) -> None:
    """Restore what `save_weights` wrote."""
    set_weights(module, read_weights(path))


def digest_of(module: torch.nn.Module) -> str:
    digest = sha256()
    for name, tensor in weights_of(module).items():
        digest.update(name.encode())
        digest.update(tensor.cpu().reshape(-1).view(torch.uint8).numpy().data)
    return digest.hexdigest()[:32]


def _named_weights(module: torch.nn.Module) -> list[tuple[list[str], torch.Tensor]]:
    found: dict[int, tuple[list[str], torch.Tensor]] = {}
    for name, tensor in module.state_dict(keep_vars=True).items():
        if tensor.requires_grad or not getattr(tensor, _STORED_APART, False):
            found.setdefault(id(tensor), ([], tensor.detach()))[0].append(name)
    return list(found.values())
