"""Intervals that resample whole groups, since the rows of one task or one owner rise and fall together."""

from collections.abc import Callable, Mapping

import numpy as np

from aicd.core.rows import Array

RESAMPLES = 300
Estimate = dict[str, float | None]


def with_intervals(measure: Callable[[Array], Mapping[str, float]], groups: Array) -> dict[str, Estimate]:
    """Each figure's `value`, and the `low` and `high` ends of its 95% interval.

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
