"""The layers that join a gradient member's `features` with its encoder's embedding."""

import numpy as np
import torch
from torch import Tensor, nn

from aicd.core.rows import Array

_HIDDEN = 128


class FeatureLayers(nn.Module):
    """Computes a term to add to the head's logits. It starts at zero, so training starts from the head alone."""

    centre: Tensor
    spread: Tensor

    def __init__(self, embedding_width: int, feature_count: int, class_count: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(feature_count))
        self.register_buffer("spread", torch.ones(feature_count))
        self.of_embedding, self.of_features = nn.Linear(embedding_width, _HIDDEN), nn.Linear(feature_count, _HIDDEN)
        self.out = nn.Linear(_HIDDEN, class_count, bias=False)
        nn.init.zeros_(self.out.weight)

    def standardize_by(self, features: Array) -> None:
        """Fit each feature's mean and standard deviation. A missing value, NaN, later counts as the mean."""
        known = np.ma.masked_invalid(features.astype(np.float64))
        spread = known.std(axis=0).filled(0)
        self.centre.copy_(torch.from_numpy(known.mean(axis=0).filled(0)))
        self.spread.copy_(torch.from_numpy(np.where(spread > 0, spread, np.inf)))

    def forward(self, embeddings: Tensor, features: Tensor) -> Tensor:
        # Counts have long tails, which asinh compresses.
        scaled = ((features - self.centre) / self.spread).nan_to_num(0, 0, 0).asinh()
        normed = nn.functional.layer_norm(embeddings, embeddings.shape[-1:])
        added: Tensor = self.out(nn.functional.gelu(self.of_embedding(normed) + self.of_features(scaled)))
        return added
