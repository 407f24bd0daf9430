"""A token encoder with a gradient head."""

from pathlib import Path
from typing import cast

import numpy as np
import safetensors.torch
import torch

from aicd.data.rows import Array, Rows
from aicd.events import progress
from aicd.interfaces import GradientHead, TokenEncoder
from aicd.models.base import Model, Parts
from aicd.models.batching import pad
from aicd.models.devices import choose_device, choose_precision
from aicd.models.inference import run_network

_WEIGHTS = "weights.safetensors"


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
        self.device = choose_device()
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            encoder = self.encoder.build().eval()
            probe = pad(self.encoder.tokenize(Rows({"code": ["x"]})), np.array([0]), torch.device("cpu"))
            with torch.no_grad():
                width = encoder(*probe).shape[-1]
            self.network = Network(encoder, self.head.build(width, class_count))
        if saved:
            self.load_weights(saved)
        self.network.to(self.device)

    def precision(self, wanted: str = "auto") -> str:
        return choose_precision(wanted, self.device, self.encoder.overflows_in_fp16)

    def score(self, rows: Rows) -> Array:
        with progress("Scoring", len(rows)) as advance:
            logits = run_network(self.network, self.encoder, rows, advance)
        return torch.from_numpy(logits).double().softmax(dim=1).numpy()

    def save(self, folder: Path) -> None:
        super().save(folder)
        safetensors.torch.save_model(self.network, str(folder / _WEIGHTS))

    def load_weights(self, folder: Path) -> None:
        safetensors.torch.load_model(self.network, folder / _WEIGHTS)
