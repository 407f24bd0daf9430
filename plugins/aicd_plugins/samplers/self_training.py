"""Self-training: a member learns from its own most confident pseudo-labels of the unlabelled rows."""

from collections.abc import Iterator

import attrs
import numpy as np

from aicd import CONFIDENCE, Context, Rows, Sampler, fraction, note, positions_by_cell, positive


@attrs.define(kw_only=True, slots=False)
class SelfTraining(Sampler):
    """Keeps every labelled row, and the most confident `share` of each class's pseudo-labelled rows.

    A pseudo-label needs a probability of at least `min_confidence`, and its row's weight is multiplied by `weight`.
    `sampler` then draws the epochs from those rows. Without one, each epoch has them all, shuffled.
    """

    share: float = attrs.field(default=0.5, validator=fraction)
    min_confidence: float = attrs.field(default=0.0, validator=fraction)
    weight: float = attrs.field(default=1.0, validator=positive)
    sampler: Sampler | None = None

    def annotate(self, rows: Rows, context: Context) -> Rows:
        return self.sampler.annotate(rows, context) if self.sampler else rows

    def epochs(self, rows: Rows, rng: np.random.Generator) -> Iterator[Rows]:
        rows = self._most_confident(rows)
        if self.sampler:
            yield from self.sampler.epochs(rows, rng)
            return
        while True:
            yield rows.take(rng.permutation(len(rows)))

    def _most_confident(self, rows: Rows) -> Rows:
        confidence = rows.get(CONFIDENCE, 0.0)
        guessed = confidence > 0
        if not guessed.any():
            note(
                '`self_training` has no pseudo-labels to choose from. Add "unlabelled" to its phase\'s `splits`.',
                warning=True,
            )
            return rows
        kept = ~guessed
        # Select within each class, since the most confident rows overall tend to be of one class, which would dominate.
        for cell in positions_by_cell(rows.labels[guessed]):
            positions = np.flatnonzero(guessed)[cell]
            most_confident = positions[
                np.argsort(-confidence[positions], kind="stable")[: round(self.share * len(cell))]
            ]
            kept[most_confident] = confidence[most_confident] >= self.min_confidence
        note(f"Self-training keeps {(kept & guessed).sum():,} of {guessed.sum():,} pseudo-labels.")
        return rows.with_columns(weight=rows.weights * np.where(guessed, self.weight, 1)).take(kept)
