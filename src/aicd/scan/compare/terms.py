"""Add up a student's evidence over a term, and find the assignments that it points to."""

from itertools import combinations

import attrs
import numpy as np

from aicd.core.parallel import batches_of
from aicd.core.rows import Array
from aicd.scan.compare.own_work import OwnWork
from aicd.scan.compare.results import LIKE_THE_ANSWERS

MOST_FROM_OWN_WORK = 4
"""The most log-odds that differing from one's own work can add, since a tutor or a friend has the same effect."""

# A tidy student's submissions all score a little high, so the evidence of at most this many is added up.
_MAX_ASSIGNMENTS_SUMMED = 3
# A formatter can give one honest submission a large lead, so the log-odds that one submission contributes to a flag are
# capped. The second value is the log-odds of a submission that the detector flags.
_MAX_LOG_ODDS_PER_SUBMISSION, _FLAGGED_LOG_ODDS = 7, 4.5
_MAX_SETS = 5000
_STUDENTS_AT_ONCE = 256


@attrs.frozen
class TermStanding:
    log_odds: float
    cautious_log_odds: float
    """The log-odds of AI authorship, with each submission's evidence capped. Flags are based on this."""
    assignments: tuple[int, ...]
    """The set of assignments that is likeliest not to be the student's own."""
    from_own_work: float
    """The log-odds that this set gets for differing from the student's other work."""
    from_models: float
    """The log-odds that it gets for being like the AI answers, or for the detector's scores."""


def log_odds_of_a_model(lead: float, *, uses_answers: bool, is_flagged: bool) -> float:
    """Return the log-odds that a submission is AI-written. Without AI answers, only a flag weighs much."""
    if uses_answers:
        return lead - LIKE_THE_ANSWERS
    return _FLAGGED_LOG_ODDS if is_flagged else min(max(lead, -1), 2) - 0.5


def compare_term(of_models: Array, own_work: OwnWork) -> list[TermStanding]:
    """Return each student's standing: the odds, averaged over sets of assignments, that a set is not their own.

    `of_models` is students x assignments, with each submission's log-odds of being AI-written, or NaN if it is missing.
    Judging sets stops several pasted submissions from vouching for each other.
    """
    sets = _sets_of(of_models.shape[1])
    sizes = np.minimum(sets.sum(axis=1), _MAX_ASSIGNMENTS_SUMMED + 1).astype(int)
    priors = 1 / np.bincount(sizes)[sizes]
    standings = []
    for students in batches_of(range(len(of_models)), _STUDENTS_AT_ONCE):
        has = ~np.isnan(of_models[students])
        counts = has @ sets.T
        evidence, scale = (
            np.nan_to_num(of_models[students]),
            _MAX_ASSIGNMENTS_SUMMED / np.maximum(counts, _MAX_ASSIGNMENTS_SUMMED),
        )
        models, bounded_models = (
            it @ sets.T * scale for it in (evidence, np.minimum(evidence, _MAX_LOG_ODDS_PER_SUBMISSION))
        )
        own = own_work.log_odds_of_another_author(students, sets)
        weights = priors * np.maximum(counts > 0, 1e-300)
        log_priors = np.log(weights / weights.sum(axis=1, keepdims=True))
        # The other author may be an AI or a person. The answers and the detector say nothing about a person.
        by_model, by_person = models + _bounded(own) + log_priors, own + log_priors
        cautious = np.logaddexp.reduce(by_model - models + bounded_models, axis=1).tolist()
        for at, (model, person) in enumerate(zip(by_model, by_person, strict=True)):
            totals = float(np.logaddexp.reduce(model)), float(_bounded(np.logaddexp.reduce(person)))
            is_model = totals[0] >= totals[1]
            best = (model if is_model else person).argmax()
            inside, outside = (np.flatnonzero(it * has[at]).tolist() for it in (sets[best], 1 - sets[best]))
            chosen = tuple(inside if is_model else _suspect_part(inside, outside))
            standings.append(
                TermStanding(round(max(totals), 3), cautious[at], chosen, float(own[at, best]), float(models[at, best]))
            )
    return standings


def _suspect_part(one: list[int], other: list[int]) -> list[int]:
    """Return the half of a split term that is less likely the student's: the smaller, or the later after a change."""
    earlier, later = sorted((one, other))
    changed_for_good = len(earlier) > 1 and earlier[-1] < later[0]
    return later if changed_for_good or not earlier or len(later) <= len(earlier) else earlier


def _bounded(log_odds: Array) -> Array:
    return np.asarray(MOST_FROM_OWN_WORK * np.tanh(log_odds / MOST_FROM_OWN_WORK))


def _sets_of(count: int) -> Array:
    """Return a row of 0s and 1s for each set of up to three assignments, and for each that runs to the term's end."""
    sets = {tuple(range(start, count)) for start in range(count)}
    for size in range(1, _MAX_ASSIGNMENTS_SUMMED + 1):
        if len(chosen := list(combinations(range(count), size))) <= _MAX_SETS:
            sets.update(chosen)
    return np.array([[at in chosen for at in range(count)] for chosen in sorted(sets)], dtype=float)
