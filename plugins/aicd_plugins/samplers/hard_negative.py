"""MALTO's class-weighted sampling of hard rows."""

from collections.abc import Iterator

import attrs
import numpy as np

from aicd import Classes, Context, Rows, Sampler, fraction, non_negative, positive


@attrs.define(kw_only=True, slots=False)
class HardNegative(Sampler):
    """Marks the rows with the highest loss under a temporary model as hard, and oversamples them and rare classes.

    A row's weight is its class's share to the power of `-rarity_power`, times `hard_weight` if it is hard
    and of one of `hard_classes` (by default, any).
    """

    hard_share: float = attrs.field(default=0.2, validator=fraction)
    hard_weight: float = attrs.field(default=3.0, validator=positive)
    hard_classes: tuple[str, ...] = ()
    rarity_power: float = attrs.field(default=0.5, validator=non_negative)
    mining_epochs: int = attrs.field(default=1, validator=positive)
    mining_rows: int | None = attrs.field(default=None, validator=positive)

    def check(self, classes: Classes) -> None:
        classes.require("hard_classes", self.hard_classes)

    def annotate(self, rows: Rows, context: Context) -> Rows:
        if "hard" in rows and "mined_with" not in rows:
            return rows  # Another component has chosen the hard rows.
        if not self.hard_share:
            return rows.with_columns(hard=np.zeros(len(rows), dtype=bool))
        # Mining is slow, so a later phase reuses the losses if it would mine in the same way.
        method = f"{self.mining_epochs} epochs on {self.mining_rows or 'all'} rows"
        if not (rows.get("mined_with", "") == method).all():
            losses = context.losses(rows, epochs=self.mining_epochs, max_rows=self.mining_rows)
            rows = rows.with_columns(mining_loss=losses, mined_with=[method] * len(rows))
        hard = np.zeros(len(rows), dtype=bool)
        hard[np.argsort(-rows["mining_loss"], kind="stable")[: round(self.hard_share * len(rows))]] = True
        return rows.with_columns(hard=hard)

    def epochs(self, rows: Rows, rng: np.random.Generator) -> Iterator[Rows]:
        boosted = [rows.classes.names.index(name) for name in self.hard_classes or rows.classes.names]
        weights = np.bincount(rows.labels)[rows.labels].astype(float) ** -self.rarity_power
        weights[rows.get("hard", False) & np.isin(rows.labels, boosted)] *= self.hard_weight
        while True:
            yield rows.take(rng.choice(len(rows), size=len(rows), p=weights / weights.sum()))
