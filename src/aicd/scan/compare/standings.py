"""Set each submission beside its class, the AI answers and the reference."""

import hashlib
import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from aicd.detector.saved import Detector
from aicd.scan.compare.misfit import misfit
from aicd.scan.compare.results import Comparison, Examples, Standing
from aicd.scan.compare.ridge import conformal_p
from aicd.scan.compare.scores import Scores, against_class, against_reference, of_detector
from aicd.scan.values.documents import Assignment, Document, Submission, documents_of

# The false-positive limit that a reference gives to a detector that has none.
_DEFAULT_LIMIT = 0.01


def compare(
    judged: Assignment, detector_scores: Mapping[Document, float], detector: Detector, copies: Iterable[tuple[str, str]]
) -> Comparison:
    """`judged` holds only the documents that have a score. `copies` are pairs of submissions with the same code."""
    limit = detector.false_positive_limit or _DEFAULT_LIMIT
    needed, problem = math.ceil(round(1 / limit, 6)) - 1, None
    if len(judged.reference) >= needed:
        scores = against_reference(judged, of_detector(judged, detector_scores, detector, is_sensitive=True))
        problem = misfit(judged, scores.of(judged.submissions), scores.of(judged.reference))
    elif judged.reference:
        problem = f"it has {len(judged.reference):,} of the {needed:,} submissions needed to judge by"
    if not (is_calibrated := judged.reference and not problem):
        plain = of_detector(judged, detector_scores, detector, is_sensitive=bool(judged.answers))
        scores = against_class(judged, plain, copies)
    own, reference = scores.of(judged.submissions), np.sort(scores.of(judged.reference))
    shown, median = scores.shown(own), float(np.median(own))
    p_values = conformal_p(reference, own).tolist() if is_calibrated else [None] * len(own)
    standings = {
        submission.name: Standing(
            log_odds=log_odds,
            score=score,
            lead=log_odds - median,
            p_value=p_value,
            highest_files=frozenset(it for it in submission.documents if scores.files[it] > log_odds - 1e-4),
        )
        for submission, log_odds, score, p_value in zip(judged.submissions, own.tolist(), shown, p_values, strict=True)
    }
    allowed = math.floor(round(limit * (len(reference) + 1), 6))
    return Comparison(
        standings=standings,
        scores=tuple(sorted(shown)),
        limit=limit,
        answers=_examples(judged.answers, scores),
        reference=_examples(judged.reference, scores),
        auroc=scores.auroc,
        misfit=problem,
        threshold=scores.shown(reference)[-allowed] if is_calibrated else None,
    )


def _examples(submissions: Sequence[Submission], scores: Scores) -> Examples:
    if not submissions:
        return Examples()
    texts = sorted(it.text for it in documents_of(submissions))
    checksum = hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()
    return Examples(scores=tuple(sorted(scores.shown(scores.of(submissions)))), checksum=checksum)
