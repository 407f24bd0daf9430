"""Rank a class, and rest its verdicts on the reference if there is one."""

import hashlib
import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from aicd.core.decisions import LIKELY_HUMAN, LIKELY_MACHINE, UNCERTAIN
from aicd.core.rows import Array
from aicd.detector.saved import Detector
from aicd.scan.compare.misfit import misfit
from aicd.scan.compare.results import Cohort, Examples, Standing
from aicd.scan.compare.scoring import Scores, against_class, against_reference, of_detector
from aicd.scan.compare.works import Work, Works
from aicd.scan.local_fit import conformal_p
from aicd.scan.score.rollup import UNCALIBRATED

DEFAULT_LIMIT = 0.01
"""The false-positive limit that a reference gives to a detector that has none."""

_UNUSUAL_P = 0.05
_LIKE_THE_CLASS = 0.2
_ENOUGH_TO_CLEAR = 5
"""The detector's own doubt stands until this many reference submissions score as high."""
_LIKE_THE_ANSWERS = "it is more like the model answers than like its class, which is a lead with no known error rate"


class _Outcome(NamedTuple):
    p_value: float | None = None
    verdict: str | None = None
    reason: str | None = None


def needed_for(limit: float) -> int:
    """How large a reference must be to support a false-positive limit."""
    return math.ceil(round(1 / limit, 6)) - 1


def compare(works: Works, detector: Detector, limit: float, copies: Iterable[tuple[str, str]]) -> Cohort:
    """Where each student stands. This also revises the verdicts of their files."""
    plain = of_detector(works, detector)
    scores = against_reference(works, plain) if works.reference else None
    problem = scores and misfit(works, scores.of(works.students), scores.of(works.reference))
    if scores is None or problem:
        scores = against_class(works, plain, copies)
    own, reference = scores.of(works.students), np.sort(scores.of(works.reference))
    shown, is_calibrated = scores.shown(own), len(reference) and not problem
    if is_calibrated:
        outcomes = [_by_reference(*it, scores, reference, limit) for it in zip(works.students, own, strict=True)]
    else:
        outcomes = [_by_answers(work, score, scores) for work, score in zip(works.students, shown, strict=True)]
    ranks = 1 + len(own) - np.searchsorted(np.sort(own), own, side="right")
    allowed = math.floor(round(limit * (len(reference) + 1), 6)) if is_calibrated else 0
    return Cohort(
        standings={
            work.name: Standing(score=score, rank=rank, **outcome._asdict())
            for work, score, rank, outcome in zip(works.students, shown, ranks.tolist(), outcomes, strict=True)
        },
        scores=tuple(sorted(shown)),
        judged_files=sum(len(work.pieces) for work in works.students),
        answers=_examples(works.answers, scores),
        reference=_examples(works.reference, scores),
        auroc=scores.auroc,
        misfit=problem or None,
        threshold=scores.shown(reference)[-allowed] if allowed else None,
    )


def _by_reference(work: Work, score: float, scores: Scores, reference: Array, limit: float) -> _Outcome:
    """The submission is the unit of the test, so the limit holds however many files it has."""
    p_value, as_high = float(conformal_p(reference, np.array(score))), int((reference >= score).sum())
    reason = _beside_the_reference(as_high, len(reference))
    is_doubted = as_high < _ENOUGH_TO_CLEAR and any(piece.result.spans for piece in work.pieces)
    verdict = LIKELY_MACHINE if p_value <= limit else None
    if not verdict and (p_value <= _UNUSUAL_P or not as_high or is_doubted):
        verdict = UNCERTAIN
        if not as_high:
            reason += f", but {len(reference):,} are too few to support a limit of {limit * 100:g}%"
        elif is_doubted:
            reason = f"the detector alone marks some of it, but {reason}"
        else:
            reason = f"too close to call: {reason}"
    outcome = _Outcome(p_value, verdict, reason if verdict else None)
    _revise_files(work, outcome, scores, min(score, reference[-1]))
    return outcome


def _revise_files(work: Work, outcome: _Outcome, scores: Scores, carrying: float) -> None:
    """A submission's verdict goes to its highest file, and to each that scores at least `carrying`."""
    p_value, verdict, reason = outcome
    carrying = min(carrying, max(scores.files[piece] for piece in work.pieces))
    for piece in work.pieces:
        result = piece.result
        result.human_tail, result.claims_exemption = p_value, False
        if verdict and scores.files[piece] >= carrying:
            result.verdict, result.reason = verdict, reason
            if verdict == LIKELY_MACHINE and not result.spans:
                (shown,) = scores.shown(np.array([scores.files[piece]]))
                result.spans = tuple(piece.excerpt.spans(range(len(piece.excerpt.lines)), shown))
                result.flagged_lines = result.lines
        elif verdict and result.spans:
            result.verdict, result.reason = UNCERTAIN, "the detector alone marks some of it"
        else:
            result.verdict, result.reason, result.spans, result.flagged_lines = LIKELY_HUMAN, None, (), 0


def _beside_the_reference(as_high: int, size: int) -> str:
    if not as_high:
        return f"it scores above all {size:,} reference submissions" if size > 1 else "it scores above the reference"
    return f"{as_high:,} of {size:,} reference submissions {'scores' if as_high == 1 else 'score'} as high"


def _by_answers(work: Work, score: float, scores: Scores) -> _Outcome:
    """With no reference nothing measures an error rate, so the fit neither flags anyone nor lifts a flag."""
    if scores.auroc is None:
        return _Outcome()
    for result in (piece.result for piece in work.pieces if score < _LIKE_THE_CLASS):
        # The assignment can make the detector doubt a whole class.
        if result.verdict == UNCERTAIN and not result.spans and result.reason != UNCALIBRATED:
            result.verdict, result.reason = LIKELY_HUMAN, None
    if score < 0.5:
        return _Outcome()
    highest = max(work.pieces, key=scores.files.__getitem__)
    if highest.result.verdict == LIKELY_HUMAN:
        highest.result.verdict, highest.result.reason = UNCERTAIN, _LIKE_THE_ANSWERS
    return _Outcome(None, UNCERTAIN, _LIKE_THE_ANSWERS)


def _examples(works: list[Work], scores: Scores) -> Examples:
    if not works:
        return Examples()
    texts = sorted("\n".join(piece.excerpt.document.lines) for work in works for piece in work.pieces)
    checksum = hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()
    return Examples(scores=tuple(sorted(scores.shown(scores.of(works)))), checksum=checksum)
