"""Adjust the detector's verdict on a submission by how it compares with its class.

The thresholds are leads over the class's median, in log-odds. benchmarks/class_quality.py measures them.
"""

from collections.abc import Mapping, Sequence
from typing import TypeGuard

from aicd.core.decisions import LIKELY_MACHINE, SKIPPED, UNCERTAIN
from aicd.scan.compare.results import LIKE_THE_ANSWERS, Comparison, Standing
from aicd.scan.decide.results import FileResult
from aicd.scan.decide.rollup import Call, call_unremarkable
from aicd.scan.values.findings import MODEL_ANSWER, Finding, Match

_FLAG_LEAD, _DOUBT_LEAD = 3, 1.5
_FLAG_LEAD_WITH_ANSWERS = 9
_UNCERTAIN_P_VALUE = 0.05
_HIGH_CLASS_SHARE = 0.2
_LOW_QUANTILE, _MIN_ANSWERS_LEAD = 0.15, -4
_PASTED_SHARE = 0.75
# Honest answers to a very short task, such as FizzBuzz, can equal an AI answer.
_MIN_IDENTICAL_LINES, _MIN_MATCHING_LINES = 15, 40

SHORT_MATCH = "the match is not a strong lead, because honest answers this short can be alike by chance"


def is_mostly_an_answer(finding: Finding) -> TypeGuard[Match]:
    """Return whether this finding shows that most of a submission matches one of the teacher's own AI answers."""
    return isinstance(finding, Match) and finding.kind == MODEL_ANSWER and finding.share >= _PASTED_SHARE


def pasted_files(files: Sequence[FileResult]) -> set[str]:
    """Return the paths of a submission's files that match an AI answer, if the submission is too long for chance."""
    lines = sum(it.lines + it.skipped_lines for it in files if it.document.lines)
    return {
        file.path
        for file in files
        for it in filter(is_mostly_an_answer, file.findings)
        if lines >= (_MIN_IDENTICAL_LINES if it.is_identical else _MIN_MATCHING_LINES)
    }


def is_short_match(files: Sequence[FileResult]) -> bool:
    """Return whether most of a submission matches an AI answer, but it is too short to rule out chance."""
    return any(is_mostly_an_answer(it) for file in files for it in file.findings) and not pasted_files(files)


def why_class_is_high(alone: Mapping[str, Call], comparison: Comparison | None) -> str | None:
    """Return the evidence, in words, that much of the class looks AI-written, or None if there is none."""
    if not comparison or not comparison.is_class or comparison.is_calibrated:
        return None
    standing_out, size = LIKE_THE_ANSWERS if comparison.uses_answers else _FLAG_LEAD, len(comparison.scores)
    leads = [it.lead for name, it in comparison.standings.items() if alone[name][0] == LIKELY_MACHINE]
    if sum(it < standing_out for it in leads) >= max(_HIGH_CLASS_SHARE * size, 3):
        return f"{len(leads):,} of {size:,} submissions look machine-written"
    # If most of a class pastes, the answers score near its median, and its honest students far below that.
    low_lead = sorted(it.lead for it in comparison.standings.values())[int(_LOW_QUANTILE * size)]
    if comparison.answers_lead is not None and comparison.answers_lead + low_lead < _MIN_ANSWERS_LEAD:
        return "its submissions are hard to tell from the AI answers"
    return None


def call_in_class(
    files: Sequence[FileResult],
    alone: Call,
    standing: Standing,
    comparison: Comparison,
    limit: float | None,
    *,
    is_class_high: bool,
) -> Call:
    """Return a submission's verdict and reason, given its class. `alone` is the detector's verdict without it."""
    verdict = alone[0]
    call: Call | None = None
    if pasted_files(files):
        call = LIKELY_MACHINE, "that match covers most of its code"
    elif standing.p_value is not None:
        call = _by_reference(standing.p_value, comparison)
    elif comparison.uses_answers and standing.lead >= _FLAG_LEAD_WITH_ANSWERS:
        call = LIKELY_MACHINE, "its code is far more like the AI answers than its classmates' code is"
    elif comparison.uses_answers and standing.lead >= LIKE_THE_ANSWERS:
        call = UNCERTAIN, "its code is somewhat more like the AI answers than its classmates' code is"
    elif not comparison.is_class or limit is None:
        call = alone
    elif verdict == LIKELY_MACHINE and standing.lead >= _FLAG_LEAD and not comparison.uses_answers:
        call = LIKELY_MACHINE, "its code looks machine-written, and far more so than its classmates' code"
    elif is_class_high:
        call = UNCERTAIN, "much of the class scores high, so its score is not evidence either way"
    elif verdict == LIKELY_MACHINE:
        call = UNCERTAIN, "its code looks machine-written, but doesn't stand out enough from its classmates' code"
    elif verdict == UNCERTAIN and standing.lead >= _DOUBT_LEAD and not comparison.uses_answers:
        call = UNCERTAIN, "its code looks somewhat more machine-written than its classmates' code"
    return call or (alone if verdict == SKIPPED else call_unremarkable(files))


def _by_reference(p_value: float, comparison: Comparison) -> Call | None:
    size = len(comparison.reference.scores)
    as_high = round(p_value * (size + 1)) - 1
    reason = f"{as_high:,} of {size:,} reference submissions {'scores' if as_high == 1 else 'score'} as high"
    if p_value <= comparison.limit:
        return LIKELY_MACHINE, reason if as_high else f"it scores above all {size:,} reference submissions"
    return (UNCERTAIN, f"too close to call: {reason}") if p_value <= _UNCERTAIN_P_VALUE else None
