"""A token encoder as a source of fixed features."""

from pathlib import Path

import attrs
import torch

from aicd import (
    Array,
    FeatureEncoder,
    Features,
    Rows,
    TokenEncoder,
    load_weights,
    mean_state,
    run_network,
    save_weights,
    transient,
)

_WEIGHTS = "weights.safetensors"


class MeanState(torch.nn.Module):
    def __init__(self, encoder: torch.nn.Module) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        return mean_state(self.encoder(ids, mask).float(), mask)


@attrs.define(kw_only=True, slots=False)
class Frozen(FeatureEncoder):
    """Gives the mean token state of a frozen `encoder`, as features for a fitted head."""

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
        save_weights(self._built(), folder / _WEIGHTS)
        super().save(folder)

    def load(self, folder: Path) -> None:
        super().load(folder)
        load_weights(self._built(), folder / _WEIGHTS)

    def _built(self) -> MeanState:
        self._network = self._network or MeanState(self.encoder.build_frozen())
        return self._network
