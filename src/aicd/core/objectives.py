"""Auxiliary losses that are computed over a whole batch."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

import attrs

from aicd.core.component import Component, non_negative
from aicd.core.rows import Rows

if TYPE_CHECKING:
    import torch


@attrs.frozen(kw_only=True, eq=False)
class Batch:
    """The rows and outputs of one optimizer step, gathered from every micro-batch and process."""

    rows: Rows
    """The rows with all their columns, such as `language`."""
    embeddings: torch.Tensor
    """Rows x width: the vector that a `Pooled` head classifies or, for any other head, the mean token state."""
    logits: torch.Tensor
    labels: torch.Tensor
    weights: torch.Tensor
    """Each row's weight. Over an epoch their mean is 1."""
    progress: float
    """The share of the phase's steps that are done, from 0 to 1."""


@attrs.define(kw_only=True, slots=False)
class Objective(Component, ABC):
    """A loss over a whole batch. It is multiplied by `weight`, and added to the mean of the head's own loss."""

    kind = "objective"

    weight: float = attrs.field(default=0.1, validator=non_negative)

    @abstractmethod
    def build(self, width: int, rows: Rows) -> torch.nn.Module:
        """Return a torch module that takes a `Batch` and returns its loss, as a scalar.

        `width` is that of the embeddings, and `rows` are all the rows of the phase. The module's own weights train
        with the head's, and are dropped when the phase ends.
        """
