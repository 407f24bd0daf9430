"""An encoder's module and a head's module as one network."""

from typing import Any, cast

import torch

from aicd.neural.feature_layers import FeatureLayers
from aicd.neural.pooling import Pooled, mean_state


class Network(torch.nn.Module):
    def __init__(self, encoder: torch.nn.Module, head: torch.nn.Module) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = head
        self.feature_layers: FeatureLayers | None = None

    def forward(self, ids: torch.Tensor, mask: torch.Tensor, with_embeddings: bool = False) -> Any:
        """Return the logits or, with `with_embeddings`, the logits and the embeddings."""
        return self.classify(self.encoder(ids, mask).float(), mask, with_embeddings)

    def classify(self, states: torch.Tensor, mask: torch.Tensor, with_embeddings: bool = False) -> Any:
        """Return what `forward` does, given the encoder's states."""
        logits = self.head(states, mask).float()
        return (logits, self.embed(states, mask)) if with_embeddings else logits

    def with_features(self, logits: torch.Tensor, embeddings: torch.Tensor, features: torch.Tensor) -> torch.Tensor:
        """Return the head's logits plus the term from the member's `features`."""
        assert self.feature_layers
        return logits + cast(torch.Tensor, self.feature_layers(embeddings, features))

    def embed(self, states: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        return (self.head.pool if isinstance(self.head, Pooled) else mean_state)(states, mask).float()
