"""Verdicts with a calibrated false-positive rate."""

from collections.abc import Iterator
from statistics import NormalDist

import attrs
import numpy as np

from aicd import (
    LIKELY_HUMAN,
    LIKELY_MACHINE,
    UNCERTAIN,
    Array,
    Classes,
    ColumnUse,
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
_USUAL_RELATIONS = ("owner", "group")


@attrs.define(kw_only=True, slots=False)
class Abstain(PostProcessor):
    """Gives verdicts: `likely-machine` above a threshold set on held-out human code, `likely-human` or `uncertain`.

    The threshold limits the false-positive rate on new owners' code to `false_positive_rate`. Rows that share a value
    in a column of `related_by` count as one observation, and so do copies of a row. By default the margin is conformal,
    and allows for a new owner whose every row is flagged. With `confidence`, it is a one-sided confidence bound on the
    owners' mean rate, which is narrower if they differ little.

    `slices` maps a column to a further limit on the held-out false-positive rate. It applies to each value of that
    column that has at least `min_slice_rows` distinct human rows.

    `likely-human` needs a score below 0.5, and below the `miss_rate` quantile of the non-human rows' scores.
    `doubtful.COLUMN` lists values whose rows may be mislabelled. Neither threshold uses those rows.
    """

    false_positive_rate: float = attrs.field(default=0.01, validator=[fraction, positive])
    related_by: tuple[str, ...] = _USUAL_RELATIONS
    confidence: float | None = None
    slices: dict[str, float] = attrs.field(factory=lambda: {"language": 0.03})
    min_slice_rows: int = attrs.field(default=200, validator=positive)
    miss_rate: float = attrs.field(default=0.1, validator=fraction)
    doubtful: dict[str, tuple[str, ...]] = attrs.field(factory=dict)

    # The p-value at each point of the log-odds grid: the share of human code that scores at least as high.
    tails: Array = learned()
    human_below: float = learned(0.0)

    def check(self, classes: Classes) -> None:
        if self.confidence is not None and not 0.5 <= self.confidence < 1:
            raise SettingError("confidence", f"must be at least 0.5 and under 1, not {self.confidence}.")
        for column, rate in self.slices.items():
            if not 0 < rate <= 1:
                raise SettingError(f"slices.{column}", f"must be a rate above 0 and up to 1, not {rate}.")

    def column_uses(self) -> Iterator[ColumnUse]:
        yield from (ColumnUse("slices", column) for column in self.slices if column != "language")
        yield from (ColumnUse("related_by", column) for column in self.related_by if column not in _USUAL_RELATIONS)
        yield from (ColumnUse("doubtful", column, values) for column, values in self.doubtful.items())

    @property
    def false_positive_limit(self) -> float:
        return self.false_positive_rate

    def fit(self, rows: Rows, decisions: Decisions) -> None:
        judged = np.array([not skip_reason(*row) for row in zip(rows.code, rows.languages, strict=True)], dtype=bool)
        for column, values in self.doubtful.items():
            judged &= ~rows.matches({column: values})
        human = rows.labels == rows.classes.human_id
        rows = rows.with_columns(log_odds=_log_odds(decisions), key=rows.get("key", np.arange(len(rows))))
        humans, others = rows.take(human & judged), rows["log_odds"][~human & judged]
        relations = {column: _cluster_ids(humans, column) for column in self.related_by if column in rows}
        relations = relations or {"key": humans.cells(["key"])}
        # Low-scoring copies could dilute their originals, which come first, so the originals are also measured alone.
        originals = np.unique(humans["key"], return_index=True)[1]
        bounds = [
            _new_owner_p_values(humans.take(chosen), owners[chosen], self.false_positive_rate, self.confidence)
            for owners in relations.values()
            for chosen in (originals, slice(None))
        ]
        self.tails = np.max([*bounds, *self._slice_p_values(humans, next(iter(relations.values())))], axis=0)
        self.human_below = min(float(np.quantile(others, self.miss_rate)), 0.0) if len(others) else 0.0
        self._warn_of_too_few(relations)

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

    def _slice_p_values(self, humans: Rows, owners: Array) -> Iterator[Array]:
        """Yield each slice's p-values, scaled to equal `false_positive_rate` where the slice reaches its own limit."""
        humans = humans.with_languages() if "language" in self.slices else humans
        for column, rate in self.slices.items():
            for positions in positions_by_cell(humans.cells([column])):
                if len(np.unique(humans["key"][positions])) >= self.min_slice_rows:
                    # A slice may have few owners. With equal weights, one with a single row could set the threshold.
                    shares = _shares(humans.take(positions), owners[positions], size_power=0.5)
                    yield np.minimum(shares * self.false_positive_rate / rate, 1)

    def _warn_of_too_few(self, relations: dict[str, Array]) -> None:
        count, column = min((len(np.unique(owners)), column) for column, owners in relations.items())
        if 1 / (count + 1) > self.false_positive_rate:
            counted = "distinct rows" if column == "key" else f"values of `{column}`"
            note(
                f"The held-out human code has {count:,} {counted}, which are too few to keep to a false-positive rate "
                f"of {self.false_positive_rate:.1%}, so nothing will be called likely-machine. That rate needs "
                f"{np.ceil(1 / self.false_positive_rate) - 1:,.0f}. Add data, set `ensemble.folds` so that the train "
                "rows count too, or raise `false_positive_rate`.",
                warning=True,
            )


def _log_odds(decisions: Decisions) -> Array:
    scores = np.clip(decisions.scores, 1e-8, 1 - 1e-8)
    return np.asarray(np.log(scores / (1 - scores)))


def _cluster_ids(rows: Rows, column: str) -> Array:
    """Return each row's cluster id, which rows with the same value of `column` share. A copy gets its original's."""
    keys = rows.cells(["key"])
    numbers = np.where(rows[column] == "", -1 - keys, rows.cells([column]))
    return np.asarray(numbers[np.unique(keys, return_index=True)[1]][keys])


def _weights(rows: Rows, owners: Array, size_power: float) -> Array:
    """Return each row's weight. An owner's n distinct rows sum to n ** `size_power`, and copies share a weight."""
    keys, owners = rows.cells(["key"]), np.unique(owners, return_inverse=True)[1]
    weights = 1 / np.bincount(keys)[keys]
    return np.asarray(weights * np.bincount(owners, weights)[owners] ** (size_power - 1))


def _totals_above(rows: Rows, values: Array) -> Array:
    """Return, for each grid point, the sum of the values of the rows at or above it."""
    places = np.searchsorted(_LOG_ODDS, rows["log_odds"], side="right") - 1
    return np.bincount(places, values, len(_LOG_ODDS))[::-1].cumsum()[::-1]


def _shares(rows: Rows, owners: Array, size_power: float) -> Array:
    """Return the weighted share of rows at or above each grid point."""
    totals = _totals_above(rows, _weights(rows, owners, size_power))
    return np.asarray(totals / totals[0])


def _upper_bound(rows: Rows, owners: Array, confidence: float) -> Array:
    """Return an upper confidence bound, for each grid point, on the owners' mean share of rows at or above it."""
    order = np.lexsort((-rows["log_odds"], owners))
    rows, owners = rows.take(order), np.unique(owners[order], return_inverse=True)[1]
    weights, count = _weights(rows, owners, 0), owners[-1] + 1
    # Each owner's weights sum to 1, so this is the share of each row's owner that scores at least as high as it.
    reached = weights.cumsum() - owners
    means = _totals_above(rows, weights) / count
    squares = _totals_above(rows, reached**2 - (reached - weights) ** 2) / count
    errors = np.sqrt(np.maximum(squares - means**2, 0) / (count - 1))
    bounds = np.minimum(means + NormalDist().inv_cdf(confidence) * errors, 1)
    return np.maximum.accumulate(bounds[::-1])[::-1]


def _new_owner_p_values(rows: Rows, owners: Array, rate: float, confidence: float | None) -> Array:
    """Return the p-value at each grid point: the expected share of a new owner's rows at or above it.

    This is hierarchical conformal prediction: owners have equal weight, and the new one is assumed to score highest.
    `confidence` replaces that bound only if there are enough owners for it to reach the rate.
    """
    if not len(rows):
        return np.ones(len(_LOG_ODDS))
    shares, owner_count, row_count = _shares(rows, owners, 0), len(np.unique(owners)), len(np.unique(rows["key"]))
    bound = (owner_count * shares + 1) / (owner_count + 1)
    share_at_threshold = rate - (1 - rate) / owner_count
    if share_at_threshold <= 0:
        return np.asarray(bound)
    by_row = (row_count * shares + 1) / (row_count + 1)
    if confidence is not None:
        return np.asarray(np.maximum(_upper_bound(rows, owners, confidence), by_row))
    # The bound never falls below about 1 / owners, but a scan needs smaller p-values to test a file's parts. Past the
    # threshold they are estimates: the measured share, scaled by the margin that it has at the threshold.
    estimate = np.maximum(shares * rate / share_at_threshold, by_row)
    return np.asarray(np.minimum(bound, estimate))
