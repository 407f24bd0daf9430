"""The `stack` ensembler."""

from collections.abc import Mapping
from contextlib import closing

import attrs
import numpy as np

from aicd import Array, Ensembler, Examples, FittedHead, Rows, Sampler, learned, log_length


@attrs.define(kw_only=True, slots=False)
class Stack(Ensembler):
    """Fits `head` on the voters' held-out log-odds (stacking). `sampler`, if given, draws or weights the rows.

    With `by_length`, it also sees each row's length, so that it can trust a voter more on longer code.
    """

    head: FittedHead
    sampler: Sampler | None = None
    by_length: bool = False

    shares: Array = learned()

    @property
    def learns(self) -> bool:
        return True

    def fit(self, rows: Rows, votes: Mapping[str, Array]) -> None:
        rng = np.random.default_rng(0)
        sample = rows.with_columns(position=np.arange(len(rows)))
        sample = next(self.sampler.epochs(sample, rng)) if self.sampler else sample
        self.shares = np.bincount(sample.labels, sample.weights, len(rows.classes)) / sample.weights.sum()
        with closing(Examples(sample, [self._features(rows, votes)[sample["position"]]])) as examples:
            self.head.fit(examples, rng)

    def combine(self, rows: Rows, votes: Mapping[str, Array]) -> Array:
        return self.head.predict_proba(self._features(rows, votes))

    def priors(self, voters: Mapping[str, Array]) -> Array:
        return self.shares

    def influence(self, row: Rows, votes: Mapping[str, Array]) -> Mapping[str, float]:
        human = row.classes.human_id

        def log_odds(name: str, nudge: float) -> float:
            nudged = votes[name] * np.where(np.arange(len(row.classes)) == human, 1, np.exp(nudge))
            chance = np.clip(self.combine(row, {**votes, name: nudged / nudged.sum()})[0, human], 1e-12, 1 - 1e-12)
            return float(np.log((1 - chance) / chance))

        return {name: log_odds(name, 0.5) - log_odds(name, -0.5) for name in votes}

    def _features(self, rows: Rows, votes: Mapping[str, Array]) -> Array:
        human = rows.classes.human_id
        logs = [np.log(np.maximum(votes[name], 1e-12)) for name in sorted(votes)]
        odds = np.hstack([np.delete(log - log[:, [human]], human, axis=1) for log in logs])
        if not self.by_length:
            return odds
        length = log_length(rows)[:, None]
        return np.hstack([odds, odds * length, length])
