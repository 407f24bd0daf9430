"""Verdicts as a scan would give them."""

import numpy as np

from aicd.data.eligibility import skip_reason
from aicd.data.rows import Array, Rows
from aicd.decisions import SKIPPED, UNCERTAIN, Decisions


def verdicts_of(rows: Rows, decisions: Decisions) -> Array:
    verdicts = np.full(len(rows), UNCERTAIN, dtype=object) if decisions.verdicts is None else decisions.verdicts.copy()
    verdicts[[bool(skip_reason(*row)) for row in zip(rows.code, rows.languages, strict=True)]] = SKIPPED
    return verdicts
