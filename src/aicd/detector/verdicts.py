"""Verdicts as a scan would give them."""

from collections.abc import Mapping

import numpy as np

from aicd.code.eligibility import skip_reason
from aicd.core.decisions import LIKELY_MACHINE, SKIPPED, UNCERTAIN, Decisions
from aicd.core.rows import Array, Rows, positions_by_cell
from aicd.detector.postprocessing import apply_all
from aicd.detector.saved import Detector, Measured


def verdicts_of(detector: Detector, rows: Rows, decisions: Decisions) -> Array:
    """Return each row's verdict, which is `skipped` for a row that a scan would skip."""
    verdicts = np.full(len(rows), UNCERTAIN, dtype=object) if decisions.verdicts is None else decisions.verdicts.copy()
    reasons = (skip_reason(*row, detector.settings.languages) for row in zip(rows.code, rows.languages, strict=True))
    verdicts[[bool(reason) for reason in reasons]] = SKIPPED
    return verdicts


def can_flag(detector: Detector, rows: Rows) -> Array:
    """Return whether the post-processors would call each row `likely-machine` if the voters were certain.

    They would not if there is no threshold, or if there were too few rows to fit one.
    """
    rows, flagged = detector.inputs(rows), np.zeros(len(rows), dtype=bool)
    priors = detector.settings.ensemble.priors({name: voter.priors for name, voter in detector.voters.items()})
    for certain in np.eye(len(detector.task)):
        decisions = Decisions.most_likely(detector.task, np.tile(certain, (len(rows), 1)), priors)
        flagged |= apply_all(detector.settings.postprocessors, rows, decisions).verdicts == LIKELY_MACHINE
    return flagged


def measured(detector: Detector, rows: Rows, decisions: Decisions, kinds: Mapping[str, Array]) -> Measured | None:
    """Return the false-positive rate and recall, or None without verdicts or without both human and other rows.

    `kinds` holds a mask for each kind of code whose recall is reported separately.
    """
    verdicts, human = verdicts_of(detector, rows, decisions), rows.labels == rows.classes.human_id
    judged = rows.with_columns(flagged=verdicts == LIKELY_MACHINE, source=rows.get("source", ""))
    humans, others = (side & (verdicts != SKIPPED) for side in (human, ~human))
    if decisions.verdicts is None or not (humans.any() and others.any()):
        return None
    return Measured(
        human_rows=int(humans.sum()),
        false_positive_rate=float(judged["flagged"][humans].mean()),
        other_rows=int(others.sum()),
        recall=float(judged["flagged"][others].mean()),
        recall_on={
            name: _mean_recall_over_sources(judged.take(others & mask))
            for name, mask in kinds.items()
            if mask[others].any()
        },
    )


def _mean_recall_over_sources(rows: Rows) -> float:
    """Return the recall averaged over sources, so that one large and easy source doesn't dominate it."""
    return float(np.mean([rows["flagged"][cell].mean() for cell in positions_by_cell(rows.cells(["source"]))]))
