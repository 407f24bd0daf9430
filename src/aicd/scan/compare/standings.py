"""Compute each submission's standing relative to its class, the AI answers and the reference."""

import hashlib
import math
from collections.abc import Container, Mapping, Sequence

import attrs
import numpy as np

from aicd.core.rows import Array
from aicd.scan.compare.misfit import misfit
from aicd.scan.compare.results import FEWEST_IN_A_CLASS, LIKE_THE_ANSWERS, Comparison, Examples, Standing
from aicd.scan.compare.ridge import likeness_to_answers
from aicd.scan.compare.styles import Styles
from aicd.scan.score.files import Scored
from aicd.scan.values.documents import Assignment, Document, Submission, documents_of

# The false-positive limit to use with a reference if the detector has none.
_DEFAULT_LIMIT = 0.01
# This turns the fit's scores into log-odds. It gave the best recall at a fixed false-positive rate.
_ANSWERS_WEIGHT = 12
_MIN_ANSWERS_FOR_LEAD = 3
_MIN_PROBABILITY = 1e-6


def compare(
    judged: Assignment, scored: Mapping[Document, Scored], limit: float | None, pasters: Container[str] = ()
) -> Comparison | None:
    """Return the standing of each submission, or None if there is nothing to compare.

    `judged` contains only the authors' own code. `pasters` names the students who are known to have copied an AI
    answer.
    """
    if not judged.answers:
        # Without AI answers, only submissions that the detector scored can be compared.
        sides = (judged.submissions, judged.reference)
        own, reference = (tuple(it for it in side if any(scored[one].score for one in it.documents)) for side in sides)
        judged = Assignment(own, reference=reference)
    if not judged.submissions:
        return None
    limit, problem = limit or _DEFAULT_LIMIT, None
    needed = math.ceil(round(1 / limit, 6)) - 1
    if len(judged.reference) >= needed:
        comparison = _compared(judged, scored, limit, pasters)
        if not (problem := misfit(judged, np.array(comparison.scores), np.array(comparison.reference.scores))):
            return comparison
    elif judged.reference:
        problem = f"it has only {len(judged.reference):,} of the {needed:,} submissions needed"
    return attrs.evolve(_compared(attrs.evolve(judged, reference=()), scored, limit, pasters), misfit=problem)


def styles_of(judged: Assignment) -> Styles:
    """Return the styles of the class, the reference and the answers, in that order."""
    people = judged.submissions + judged.reference
    return Styles([it.documents for it in people + judged.answers], len(people))


def _compared(
    judged: Assignment, scored: Mapping[Document, Scored], limit: float, pasters: Container[str]
) -> Comparison:
    """Return the comparison. The human examples are the reference or, without one, the class itself."""
    works, size = judged.submissions + judged.reference + judged.answers, len(judged.submissions)
    answers = range(len(works) - len(judged.answers), len(works))
    # With pasted answers among the human examples, the fit would rank the few honest students as the most AI-like.
    others = [at for at in range(size) if works[at].name not in pasters]
    people, styles = np.array(range(size, answers.start) or others, dtype=int), None
    log_odds = np.array([_detector_log_odds(it, scored) for it in works])
    known = log_odds[people][~np.isnan(log_odds[people])]
    middle = float(np.median(known)) if len(known) else 0
    leads, shift = np.nan_to_num(log_odds - middle), middle
    highest = [_highest_by_detector(it, scored) for it in judged.submissions]
    if answers and len(people) >= FEWEST_IN_A_CLASS:
        styles = styles_of(judged)
        likeness, weights = likeness_to_answers(styles.vectors, people, answers)
        # The detector rates disguised answers as more human than real students, so it may only raise a lead here.
        leads = _ANSWERS_WEIGHT * (likeness - np.median(likeness[people])) + np.maximum(leads, 0)
        # Identical submissions must tie, whichever rounding errors the fit made for each.
        leads, shift = leads.round(3), -LIKE_THE_ANSWERS
        for at in np.flatnonzero(leads[:size] > LIKE_THE_ANSWERS / 2):
            highest[at] = _highest_by_fit(works[at], styles, weights)
    scores = (0.5 + 0.5 * np.tanh((leads + shift) / 2)).round(6)
    reference = np.sort(leads[size : answers.start])
    as_high = len(reference) - np.searchsorted(reference, leads)
    standings = {
        submission.name: Standing(
            lead=float(leads[at]),
            score=float(scores[at]),
            # This is the conformal p-value. Ties make it larger, and so a flag less likely.
            p_value=float(as_high[at] + 1) / (len(reference) + 1) if judged.reference else None,
            highest_files=highest[at],
        )
        for at, submission in enumerate(judged.submissions)
    }
    of_reference = _examples(judged.reference, scores[size : answers.start])
    return Comparison(
        standings=standings,
        scores=tuple(sorted(scores[:size].tolist())),
        limit=limit,
        answers=_examples(judged.answers, scores[answers]),
        reference=of_reference,
        styles=styles,
        answers_lead=float(np.median(leads[answers])) if styles and len(answers) >= _MIN_ANSWERS_FOR_LEAD else None,
        threshold=of_reference.scores[-int(round(limit * (len(reference) + 1), 6))] if judged.reference else None,
    )


def _detector_log_odds(submission: Submission, scored: Mapping[Document, Scored]) -> float:
    """Return the log of the files' odds, averaged by lines, so that one AI file among human ones still shows."""
    files = [(it.score.value, it.lines) for it in map(scored.__getitem__, submission.documents) if it.score]
    if not files:
        return math.nan
    chances = np.clip([value for value, _ in files], _MIN_PROBABILITY, 1 - _MIN_PROBABILITY)
    return round(math.log(np.average(chances / (1 - chances), weights=[lines for _, lines in files])), 6)


def _highest_by_detector(submission: Submission, scored: Mapping[Document, Scored]) -> frozenset[str]:
    scores = {it.path: score.value for it in submission.documents if (score := scored[it].score)}
    return frozenset(sorted(scores, key=scores.__getitem__)[-1:])


def _highest_by_fit(submission: Submission, styles: Styles, weights: Array) -> frozenset[str]:
    scores = {it.path: float(styles.vector_of(it) @ weights) for it in submission.documents}
    top = max(scores.values())
    return frozenset(path for path, score in scores.items() if score >= min(top, top / 2))


def _examples(submissions: Sequence[Submission], scores: Array) -> Examples:
    if not submissions:
        return Examples()
    texts = sorted(it.text for it in documents_of(submissions))
    checksum = hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()
    return Examples(scores=tuple(sorted(scores.tolist())), checksum=checksum)
