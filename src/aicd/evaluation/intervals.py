"""95% confidence intervals that allow for correlation among the rows of a group, such as one task or one owner."""

from collections.abc import Callable, Mapping

import numpy as np

from aicd.core.rows import Array

RESAMPLES = 300
# The least correlation assumed within a group, since it can't be estimated from a few events.
ASSUMED_CORRELATION = 0.25
Estimate = dict[str, float | None]


def rate_with_interval(hits: Array, totals: Array) -> Estimate:
    """Return a rate's `value`, and its interval's `low` and `high` ends, from each group's counts of hits and rows.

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
    # Clopper-Pearson allows for one more hit than was seen. Hits are clustered here, so allow for one more cluster.
    assumed_cluster = 1 + ASSUMED_CORRELATION * (totals @ totals / totals.sum() - 1)
    cluster = max(assumed_cluster, hits @ hits / max(hits.sum(), 1))
    all_hits, all_totals = np.append(hits, cluster), np.append(totals, cluster)
    rate = all_hits.sum() / all_totals.sum()
    variance = np.sum((all_hits - rate * all_totals) ** 2) / all_totals.sum() ** 2
    effective_rows = min(rate * (1 - rate) / variance, all_totals.sum())
    # A variance from few groups is itself uncertain. This is Korn and Graubard's correction for that.
    effective_rows *= (stdtrit(totals.sum() - 1, 0.975) / stdtrit(len(totals) - 1, 0.975)) ** 2
    return float(betaincinv(rate * effective_rows, (1 - rate) * effective_rows, 0.975))


def with_intervals(measure: Callable[[Array], Mapping[str, float]], groups: Array) -> dict[str, Estimate]:
    """Return each metric's `value`, `low` and `high`, from a bootstrap of whole groups.

    `measure` takes a weight for each row, and returns NaN for a metric that is undefined on those rows. For a rate, use
    `rate_with_interval`.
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
