"""Verdicts that hold a false-positive rate."""

import attrs
import numpy as np

from aicd import (
    LIKELY_HUMAN,
    LIKELY_MACHINE,
    UNCERTAIN,
    Array,
    Classes,
    Decisions,
    PostProcessor,
    Rows,
    SettingError,
    fraction,
    learned,
    note,
    positions_by_cell,
    positive,
    skip_reason,
)

_LOG_ODDS = np.linspace(-20, 20, 4001)


@attrs.define(kw_only=True, slots=False)
class Abstain(PostProcessor):
    """Says `likely-machine` only above a threshold that held-out human code seldom passes, and abstains near it.

    The threshold holds `false_positive_rate` over all human rows, and each rate in `slices` within each value of
    its column that has `min_slice_rows` of them. `likely-human` needs a score under even odds, and
    under that of all but `miss_rate` of the other rows.
    """

    false_positive_rate: float = attrs.field(default=0.01, validator=[fraction, positive])
    slices: dict[str, float] = attrs.field(factory=lambda: {"language": 0.03})
    min_slice_rows: int = attrs.field(default=200, validator=positive)
    miss_rate: float = attrs.field(default=0.1, validator=fraction)

    tails: Array = learned()
    human_below: float = learned(0.0)

    def check(self, classes: Classes) -> None:
        for column, rate in self.slices.items():
            if not 0 < rate <= 1:
                raise SettingError(f"slices.{column}", f"must be a rate above 0 and up to 1, not {rate}.")

    @property
    def false_positive_limit(self) -> float:
        return self.false_positive_rate

    def fit(self, rows: Rows, decisions: Decisions) -> None:
        judged = np.array([not skip_reason(*row) for row in zip(rows.code, rows.languages, strict=True)], dtype=bool)
        human = rows.labels == rows.classes.human_id
        humans, odds = rows.take(human & judged), _log_odds(decisions)
        self.tails = _tails(odds[human & judged])
        for column, rate in self.slices.items():
            for positions in positions_by_cell(humans.cells([column])) if column in humans else ():
                if len(positions) >= self.min_slice_rows:
                    tails = _tails(odds[human & judged][positions], smooth=False)
                    self.tails = np.maximum(self.tails, np.minimum(tails * self.false_positive_rate / rate, 1))
        others = odds[~human & judged]
        self.human_below = min(float(np.quantile(others, self.miss_rate)), 0.0) if len(others) else 0.0
        if self.tails[-1] > self.false_positive_rate:
            note(
                f"{len(humans):,} held-out human rows are too few to hold a false-positive rate of "
                f"{self.false_positive_rate:.1%}, so nothing will be called likely-machine.",
                warning=True,
            )

    def apply(self, rows: Rows, decisions: Decisions) -> Decisions:
        odds = _log_odds(decisions)
        tails = self.tails[np.searchsorted(_LOG_ODDS, odds, side="right") - 1]
        verdicts = np.full(len(odds), UNCERTAIN, dtype=object)
        verdicts[odds < self.human_below] = LIKELY_HUMAN
        verdicts[(tails <= self.false_positive_rate) & (odds > 0)] = LIKELY_MACHINE
        return attrs.evolve(decisions, verdicts=verdicts, human_tails=tails)

    def summary(self) -> dict[str, float | bool | str]:
        passing = _LOG_ODDS[(self.tails <= self.false_positive_rate) & (_LOG_ODDS >= 0)]
        cuts = {"likely_human_below": self.human_below, "likely_machine_from": passing[0] if len(passing) else np.inf}
        return {name: round(float(1 / (1 + np.exp(-odds))), 4) for name, odds in cuts.items()}


def _log_odds(decisions: Decisions) -> Array:
    scores = np.clip(decisions.scores, 1e-8, 1 - 1e-8)
    return np.asarray(np.log(scores / (1 - scores)))


def _tails(odds: Array, smooth: bool = True) -> Array:
    """The share of rows at or above each grid point. Smoothed, it counts the new row too, as conformal tests do."""
    return np.asarray((len(odds) - np.searchsorted(np.sort(odds), _LOG_ODDS) + smooth) / (len(odds) + smooth))
