"""An encoder's module and a head's module as one network."""

from typing import Any

import torch

from aicd.neural.pooling import Pooled, mean_state


class Network(torch.nn.Module):
    def __init__(self, encoder: torch.nn.Module, head: torch.nn.Module) -> None:
        super().__init__()
        self.encoder = encoder
        self.head = head

    def forward(self, ids: torch.Tensor, mask: torch.Tensor, with_embeddings: bool = False) -> Any:
        """The logits or, `with_embeddings`, a pair of the logits and the embeddings."""
        return self.classify(self.encoder(ids, mask).float(), mask, with_embeddings)

    def classify(self, states: torch.Tensor, mask: torch.Tensor, with_embeddings: bool = False) -> Any:
        """The same, from the encoder's states."""
        logits = self.head(states, mask).float()
        return (logits, self.embed(states, mask)) if with_embeddings else logits

    def embed(self, states: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        return (self.head.pool if isinstance(self.head, Pooled) else mean_state)(states, mask).float()
