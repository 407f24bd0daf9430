"""Find the features that contribute most to each row's score."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import attrs

from aicd.core.decisions import Evidence
from aicd.core.rows import Rows
from aicd.detector.fitted import FittedModel
from aicd.detector.reading import encoded_once
from aicd.detector.votes import votes_of

if TYPE_CHECKING:
    from aicd.detector.saved import Detector


def explain_rows(detector: Detector, rows: Rows, limit: int) -> list[list[Evidence]]:
    """Return, for each row, up to `limit` pieces of evidence for machine, and then as many for human."""
    models = {name: it.model for name, it in detector.voters.items() if isinstance(it.model, FittedModel)}
    models = {name: model for name, model in models.items() if model.can_explain}
    if not models:
        return [[] for _ in range(len(rows))]
    guessed = rows.with_languages()
    encoded = encoded_once(detector, models, guessed)
    whole = {name: it.probabilities(encoded[name], rows) for name, it in models.items() if not it.parts.chunker}
    votes = whole | votes_of({name: it for name, it in detector.voters.items() if name not in whole}, rows)
    found = {name: model.strongest(encoded[name], guessed, 2 * limit) for name, model in models.items()}
    sign = -1 if any(it.reverses for it in detector.settings.postprocessors.values()) else 1
    explained = []
    for at, row in enumerate(rows.batches(1)):
        own_votes = {name: votes[name][at : at + 1] for name in detector.voters}
        influence = detector.settings.ensemble.influence(row, own_votes)
        weighed = ((it, sign * it.weight * influence[name]) for name in found for it in next(found[name]))
        explained.append(_strongest_on_each_side(weighed, limit))
    return explained


def _strongest_on_each_side(weighed: Iterable[tuple[Evidence, float]], limit: int) -> list[Evidence]:
    """Return the strongest evidence for each side. Evidence from several voters is merged, and its weights summed."""
    merged: dict[str, Evidence] = {}
    for it, weight in weighed:
        merged[it.text] = attrs.evolve(it, weight=weight + (merged[it.text].weight if it.text in merged else 0.0))
    ranked = sorted(merged.values(), key=lambda it: -abs(it.weight))
    return [it for it in ranked if it.weight > 0][:limit] + [it for it in ranked if it.weight < 0][:limit]
