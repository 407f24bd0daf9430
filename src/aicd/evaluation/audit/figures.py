"""The audit's metrics for one set of scored rows."""

from typing import Any

import numpy as np

from aicd.core.decisions import LIKELY_HUMAN, LIKELY_MACHINE, SKIPPED, UNCERTAIN
from aicd.core.metrics import confusion, macro_f1_of
from aicd.core.rows import Array, Rows
from aicd.evaluation.intervals import Estimate, rate_with_interval, with_intervals

FALSE_POSITIVE_RATE = 0.01
MIN_ROWS, MIN_GROUPS = 30, 5
_CALIBRATION_BINS = 10


def figures(rows: Rows) -> dict[str, Any]:
    """Return counts, and metrics with 95% intervals, for rows that have `score`, `predicted` and `verdict`."""
    human, groups = rows.labels == rows.classes.human_id, rows.cells(["group"])
    scores, verdicts = (
        rows["score"],
        {name: rows["verdict"] == name for name in (LIKELY_MACHINE, LIKELY_HUMAN, UNCERTAIN, SKIPPED)},
    )
    ranks = np.unique(-scores, return_inverse=True)[1]

    wrong = rows.labels != rows["predicted"]

    def measure(weights: Array) -> dict[str, float]:
        of_humans, of_others = weights * human, weights * ~human
        result = dict.fromkeys(("auroc", "macro_f1", "recall_at_1_percent", "calibration_error"), np.nan)
        if of_humans.any() and of_others.any():
            of_humans, of_others = of_humans / of_humans.sum(), of_others / of_others.sum()
            false, true = (np.append(0, np.bincount(ranks, share).cumsum()) for share in (of_humans, of_others))
            result = {
                "auroc": np.trapezoid(true, false),
                "macro_f1": macro_f1_of(confusion(rows.labels, rows["predicted"], len(rows.classes), weights)),
                "recall_at_1_percent": true[false <= FALSE_POSITIVE_RATE + 1e-12][-1],
                "calibration_error": _calibration_error(scores, ~human, (of_humans + of_others) / 2),
            }
        errors = [np.average(wrong, weights=side) for side in (of_humans, of_others) if side.any()]
        return result | {"error_rate": float(np.mean(errors))}

    def rate(verdict: str, among: Array) -> Estimate:
        return rate_with_interval(np.bincount(groups, verdicts[verdict] & among), np.bincount(groups, among))

    # Skipping must improve neither rate: a skipped human row isn't counted, and a skipped machine row is a miss.
    every_row = np.ones(len(rows), dtype=bool)
    can_flag = bool(rows.get("can_flag", True).any())
    rates = {
        "humans_flagged": rate(LIKELY_MACHINE, human & ~verdicts[SKIPPED] & can_flag),
        "others_flagged": rate(LIKELY_MACHINE, ~human & can_flag),
        "uncertain": rate(UNCERTAIN, every_row),
        "skipped": rate(SKIPPED, every_row),
    }
    counts = {
        "human_rows": int(human.sum()),
        "other_rows": int((~human).sum()),
        "groups": int(groups.max()) + 1,
        "can_flag": can_flag,
        "too_small": _too_small(human, groups),
        "verdicts": {
            side: {name: int((given & chosen).sum()) for name, given in verdicts.items()}
            for side, chosen in (("human", human), ("other", ~human))
        },
    }
    estimates = with_intervals(measure, groups)
    for estimate in estimates.values():
        # Every resample of a perfect score is perfect, and an interval from 1 to 1 would claim a false certainty.
        if np.isclose(estimate["low"] or 0, estimate["high"] or 0):
            estimate |= {"low": None, "high": None}
    return counts | estimates | rates


def _too_small(human: Array, groups: Array) -> str | None:
    """Return the count that is too small to trust, as text, or None. A class with no rows at all is ignored."""
    for name, side in (("human", human), ("other", ~human)):
        if 0 < (count := int(side.sum())) < MIN_ROWS:
            return f"{count} {name} row{'s' * (count > 1)}"
    count = int(groups.max()) + 1
    return f"{count} group{'s' * (count > 1)}" if count < MIN_GROUPS else None


def _calibration_error(scores: Array, truth: Array, shares: Array) -> float:
    """Return the expected calibration error. Human and other rows have equal total weight, as a score assumes."""
    bins = np.minimum((scores * _CALIBRATION_BINS).astype(int), _CALIBRATION_BINS - 1)
    return float(np.abs(np.bincount(bins, shares * (scores - truth))).sum())
