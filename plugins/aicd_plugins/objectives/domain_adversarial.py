"""The `domain_adversarial` objective."""

import math
from collections.abc import Iterator

import attrs
import torch
from torch import Tensor, nn

from aicd import Batch, ColumnUse, InputError, Objective, Rows, positive

_NO_DOMAIN = -1


class Adversary(nn.Module):
    """Learns to predict each row's domain from its embedding, and sends the encoder the reversed gradient."""

    def __init__(self, settings: "DomainAdversarial", domains: list[str], width: int, class_count: int) -> None:
        super().__init__()
        self.settings, self.ids = settings, {domain: number for number, domain in enumerate(domains)}
        self.first = nn.Linear(width, settings.hidden)
        self.by_label = nn.Embedding(class_count, settings.hidden) if settings.given_label else None
        self.last = nn.Linear(settings.hidden, len(domains))

    def forward(self, batch: Batch) -> Tensor:
        strength = 2 / (1 + math.exp(-10 * batch.progress)) - 1 if self.settings.ramp else 1.0
        # Gradient reversal: this has the embeddings' value, and their gradient times -strength.
        constant = batch.embeddings.detach()
        hidden = self.first(constant - strength * (batch.embeddings - constant))
        hidden = hidden + self.by_label(batch.labels) if self.by_label else hidden
        ids = [self.ids.get(domain, _NO_DOMAIN) for domain in self.settings.domains_of(batch.rows)]
        targets = torch.tensor(ids, device=hidden.device)
        losses = nn.functional.cross_entropy(
            self.last(hidden.relu()), targets, ignore_index=_NO_DOMAIN, reduction="none"
        )
        return (losses * batch.weights).mean()


@attrs.define(kw_only=True, slots=False)
class DomainAdversarial(Objective):
    """Trains the encoder to hide each row's value of `column` from an adversary (Ganin et al., 2016).

    With `ramp`, the reversed gradient grows from 0 to full strength over the phase. With `given_label`, the adversary
    is conditioned on the label, so the encoder need not hide the label where a domain holds mostly one class.
    """

    column: str = "language"
    hidden: int = attrs.field(default=256, validator=positive)
    ramp: bool = True
    given_label: bool = False

    def column_uses(self) -> Iterator[ColumnUse]:
        yield ColumnUse("column", self.column)

    def domains_of(self, rows: Rows) -> list[str]:
        rows = rows.with_languages() if self.column == "language" else rows
        return [str(value) for value in rows[self.column].tolist()]

    def build(self, width: int, rows: Rows) -> nn.Module:
        domains = sorted(set(self.domains_of(rows)) - {""})
        if len(domains) < 2:
            raise InputError(f"The objective domain_adversarial needs rows with two or more values of `{self.column}`.")
        return Adversary(self, domains, width, len(rows.classes))
