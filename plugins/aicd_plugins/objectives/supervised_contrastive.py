"""The `supervised_contrastive` objective."""

from collections.abc import Iterator

import attrs
import torch
from torch import Tensor, nn

from aicd import Batch, ColumnUse, Objective, Rows, positive


class Contrast(nn.Module):
    def __init__(self, columns: tuple[str, ...], temperature: float) -> None:
        super().__init__()
        self.columns, self.temperature = columns, temperature

    def forward(self, batch: Batch) -> Tensor:
        directions = nn.functional.normalize(batch.embeddings, dim=1)
        itself = torch.eye(len(directions), dtype=torch.bool, device=directions.device)
        # A finite floor, since a batch may have a single row.
        log_shares = (directions @ directions.T / self.temperature).masked_fill(itself, -1e9).log_softmax(dim=1)
        kinds = torch.from_numpy(batch.rows.cells(self.columns)).to(directions.device)
        alike = (kinds[:, None] == kinds) & ~itself
        losses = -(log_shares * alike).sum(dim=1) / alike.sum(dim=1).clamp(min=1)
        return (losses * batch.weights).sum() / alike.any(dim=1).sum().clamp(min=1)


@attrs.define(kw_only=True, slots=False)
class SupervisedContrastive(Objective):
    """Pulls together the embeddings of rows that agree in the columns `by`, and pushes the others apart.

    This is the loss of Khosla et al. (2020) with the sum outside the logarithm, averaged over the rows that have a
    positive pair in their batch.
    """

    by: tuple[str, ...] = attrs.field(default=("label",), validator=attrs.validators.min_len(1))
    temperature: float = attrs.field(default=0.1, validator=positive)

    def column_uses(self) -> Iterator[ColumnUse]:
        return (ColumnUse("by", column) for column in self.by)

    def build(self, width: int, rows: Rows) -> nn.Module:
        return Contrast(self.by, self.temperature)
