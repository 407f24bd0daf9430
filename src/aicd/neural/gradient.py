"""A token encoder with a gradient head."""

from collections.abc import Mapping
from pathlib import Path
from typing import cast

import safetensors.torch
import torch
from safetensors import SafetensorError

from aicd.core.errors import InputError, needing_extra
from aicd.core.events import progress
from aicd.core.interfaces import GradientHead, TokenEncoder
from aicd.core.rows import Array, Rows
from aicd.detector.member import Model, Parts
from aicd.neural.devices import best_device, padded
from aicd.neural.inference import run_network

WEIGHTS = "weights.safetensors"


class Network(torch.nn.Module):
    def __init__(self, encoder: torch.nn.Module, head: torch.nn.Module) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = head

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        return cast(torch.Tensor, self.head(self.encoder(ids, mask), mask).float())


class GradientModel(Model):
    def __init__(self, parts: Parts, class_count: int, seed: int, saved: Path | None) -> None:
        super().__init__(parts, class_count)
        self.encoder = cast(TokenEncoder, parts.encoder)
        self.head = cast(GradientHead, parts.head)
        self.device = best_device()
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            encoder = self.encoder.build().eval()
            with torch.no_grad():
                width = encoder(*map(torch.from_numpy, padded(self.encoder.tokenize(Rows({"code": ["x"]}))))).shape[-1]
            self.network = Network(encoder, self.head.build(width, class_count))
        if saved:
            try:
                self.set_weights(safetensors.torch.load_file(saved / WEIGHTS))
            except SafetensorError as error:
                raise InputError(f"{saved / WEIGHTS} is damaged: {error}") from error

    def score(self, rows: Rows) -> Array:
        precision = self.device.precision(training=False, overflows_in_fp16=self.encoder.overflows_in_fp16)
        with progress(f"Scoring ({self.device}, {precision})", len(rows)) as advance:
            logits = run_network(self.network, self.encoder, rows, advance)
        return torch.from_numpy(logits).double().softmax(dim=1).numpy()

    def in_int8(self) -> Model:
        with needing_extra("int8", "int8 prediction"):
            from aicd.neural.int8 import Int8Model
        return Int8Model(self)

    def save(self, folder: Path) -> None:
        super().save(folder)
        safetensors.torch.save_file(
            {name: it.cpu().contiguous() for name, it in self.weights().items()}, folder / WEIGHTS
        )

    def weights(self) -> dict[str, torch.Tensor]:
        """The network's weights by name. A weight that several layers share appears once, under its first name."""
        first: dict[int, tuple[str, torch.Tensor]] = {}
        for name, tensor in self.network.state_dict(keep_vars=True).items():
            first.setdefault(id(tensor), (name, tensor.detach()))
        return dict(first.values())

    def set_weights(self, saved: Mapping[str, torch.Tensor]) -> None:
        for name, tensor in self.weights().items():
            if name not in saved or saved[name].shape != tensor.shape:
                raise InputError(f"The saved weights don't fit the network that its plugins build now, at {name}.")
            tensor.copy_(saved[name])
