"""Verdicts as a scan would give them."""

import numpy as np

from aicd.code.eligibility import skip_reason
from aicd.core.decisions import LIKELY_MACHINE, SKIPPED, UNCERTAIN, Decisions
from aicd.core.rows import Array, Rows
from aicd.detector.saved import Measured


def verdicts_of(rows: Rows, decisions: Decisions) -> Array:
    """Each row's verdict, which is `skipped` for a row that a scan would not judge."""
    verdicts = np.full(len(rows), UNCERTAIN, dtype=object) if decisions.verdicts is None else decisions.verdicts.copy()
    verdicts[[bool(skip_reason(*row)) for row in zip(rows.code, rows.languages, strict=True)]] = SKIPPED
    return verdicts


def measured(rows: Rows, decisions: Decisions) -> Measured | None:
    """How often `likely-machine` was given, if the detector gives verdicts and both kinds of row were judged."""
    verdicts, human = verdicts_of(rows, decisions), rows.labels == rows.classes.human_id
    humans, others = (verdicts[side & (verdicts != SKIPPED)] == LIKELY_MACHINE for side in (human, ~human))
    if decisions.verdicts is None or not (len(humans) and len(others)):
        return None
    return Measured(
        human_rows=len(humans),
        false_positive_rate=float(humans.mean()),
        other_rows=len(others),
        recall=float(others.mean()),
    )
