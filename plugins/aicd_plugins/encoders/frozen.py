"""A token encoder as a source of fixed features."""

from pathlib import Path
from typing import cast

import attrs
import safetensors.torch
import torch

from aicd import Array, FeatureEncoder, Features, Rows, TokenEncoder, run_network, transient

_WEIGHTS = "weights.safetensors"


class MeanState(torch.nn.Module):
    def __init__(self, encoder: torch.nn.Module) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        states = self.encoder(ids, mask).float().masked_fill(~mask.unsqueeze(-1), 0)
        return cast(torch.Tensor, states.sum(dim=1) / mask.sum(dim=1, keepdim=True))


@attrs.define(kw_only=True, slots=False)
class Frozen(FeatureEncoder):
    """The mean token state of `encoder`, which is never trained, as features for a fitted head."""

    encoder: TokenEncoder

    _network: MeanState | None = transient()

    @property
    def parallel(self) -> bool:
        return False

    def fits(self, rows: Rows) -> Array:
        return self.encoder.fits(rows)

    def encode(self, rows: Rows) -> Features:
        return run_network(self._built(), self.encoder, rows)

    def save(self, folder: Path) -> None:
        super().save(folder)
        folder.mkdir(parents=True, exist_ok=True)
        safetensors.torch.save_model(self._built(), str(folder / _WEIGHTS))

    def load(self, folder: Path) -> None:
        super().load(folder)
        safetensors.torch.load_model(self._built(), folder / _WEIGHTS)

    def _built(self) -> MeanState:
        self._network = self._network or MeanState(self.encoder.build())
        return self._network
