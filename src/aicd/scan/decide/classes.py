"""What a submission's place in its class adds to the detector's word."""

from collections.abc import Sequence

from aicd.core.decisions import LIKELY_HUMAN, LIKELY_MACHINE, UNCERTAIN
from aicd.scan.compare.results import Comparison, Standing
from aicd.scan.decide.results import FileResult
from aicd.scan.decide.rollup import Call, call_unremarkable

_FLAG_LEAD = 3
_DOUBT_LEAD = 2
_UNUSUAL_P = 0.05
_HIGH_SHARE = 0.2
_FEWEST_HIGH = 3


def scores_high(alone: Sequence[Call], comparison: Comparison | None) -> int:
    """Count the submissions that the detector alone would flag, if they are too many for that to single anyone out."""
    count = sum(verdict == LIKELY_MACHINE for verdict, _ in alone)
    is_high = comparison and not comparison.is_calibrated and count >= max(_FEWEST_HIGH, _HIGH_SHARE * len(alone))
    return count if is_high and comparison and comparison.is_class else 0


def call_in_class(
    files: Sequence[FileResult],
    alone: Call,
    standing: Standing,
    comparison: Comparison,
    limit: float | None,
    *,
    is_class_high: bool,
) -> Call:
    """Judge a submission beside the reference or its classmates. `alone` is what the detector says without them."""
    if standing.p_value is not None:
        size = len(comparison.reference.scores)
        as_high = round(standing.p_value * (size + 1)) - 1
        reason = f"{as_high:,} of {size:,} reference submissions {'scores' if as_high == 1 else 'score'} as high"
        reason = reason if as_high else f"it scores above all {size:,} reference submissions"
        if standing.p_value <= comparison.limit:
            return LIKELY_MACHINE, reason
        return (
            (UNCERTAIN, f"too close to call: {reason}") if standing.p_value <= _UNUSUAL_P else call_unremarkable(files)
        )
    if not comparison.is_class or limit is None:
        return alone
    if alone[0] == LIKELY_MACHINE and standing.lead >= _FLAG_LEAD:
        return LIKELY_MACHINE, "its code reads like a model's, and far more so than its classmates' code"
    if comparison.auroc is not None and standing.score >= 0.5:
        return UNCERTAIN, "it is more like the AI answers than like its class"
    if alone[0] == LIKELY_MACHINE or (is_class_high and alone[0] != LIKELY_HUMAN):
        return UNCERTAIN, "its code reads somewhat like a model's, but so does much of its class's"
    if alone[0] == UNCERTAIN and standing.lead >= _DOUBT_LEAD:
        return UNCERTAIN, "its code reads somewhat more like a model's than its classmates' code"
    return call_unremarkable(files)
