"""95% intervals that count groups and not rows, since the rows of one task or one owner rise and fall together."""

from collections.abc import Callable, Mapping

import numpy as np

from aicd.core.rows import Array

RESAMPLES = 300
# Few events can't show how much they gather in groups, so rows of one group are taken to be at least this correlated.
ASSUMED_CORRELATION = 0.25
Estimate = dict[str, float | None]


def rate_with_interval(hits: Array, totals: Array) -> Estimate:
    """A rate's `value`, and the `low` and `high` ends of its interval, from each group's count of hits and of rows.

    This is the Clopper-Pearson interval on an effective number of rows, which is smaller the more the groups differ.
    With one row in each group it is exactly that interval. A single group gets none.
    """
    hits, totals = (np.asarray(counts, dtype=float)[np.asarray(totals) > 0] for counts in (hits, totals))
    value = float(hits.sum() / totals.sum()) if len(totals) else None
    if len(totals) < 2:
        return {"value": value, "low": None, "high": None}
    return {"value": value, "low": 1 - _upper_end(totals - hits, totals), "high": _upper_end(hits, totals)}


def _upper_end(hits: Array, totals: Array) -> float:
    from scipy.special import betaincinv, stdtrit

    if hits.sum() == totals.sum():
        return 1.0
    # Clopper-Pearson allows for one more hit than was seen. Hits come in bunches here, so allow for one more bunch.
    assumed_bunch = 1 + ASSUMED_CORRELATION * (totals @ totals / totals.sum() - 1)
    bunch = max(assumed_bunch, hits @ hits / max(hits.sum(), 1))
    all_hits, all_totals = np.append(hits, bunch), np.append(totals, bunch)
    rate = all_hits.sum() / all_totals.sum()
    variance = np.sum((all_hits - rate * all_totals) ** 2) / all_totals.sum() ** 2
    effective_rows = min(rate * (1 - rate) / variance, all_totals.sum())
    # A variance from few groups is itself uncertain. This is Korn and Graubard's correction for that.
    effective_rows *= (stdtrit(totals.sum() - 1, 0.975) / stdtrit(len(totals) - 1, 0.975)) ** 2
    return float(betaincinv(rate * effective_rows, (1 - rate) * effective_rows, 0.975))


def with_intervals(measure: Callable[[Array], Mapping[str, float]], groups: Array) -> dict[str, Estimate]:
    """Each figure's `value`, `low` and `high`, from resampling whole groups. It is for figures that aren't rates.

    `measure` takes a weight for each row, and gives NaN for a figure that those rows can't give.
    """
    count, rng = int(groups.max()) + 1, np.random.default_rng(0)
    draws = [
        measure(np.bincount(rng.integers(count, size=count), minlength=count)[groups].astype(float))
        for _ in range(RESAMPLES if count > 1 else 0)
    ]
    estimates: dict[str, Estimate] = {}
    for name, value in measure(np.ones(len(groups))).items():
        values = [draw[name] for draw in draws if not np.isnan(draw[name])]
        low, high = np.quantile(values, [0.025, 0.975]).tolist() if values else (None, None)
        estimates[name] = {"value": None if np.isnan(value) else float(value), "low": low, "high": high}
    return estimates
