"""A detector's most confident mistakes on the report rows."""

from typing import Any

import numpy as np

from aicd.core.decisions import Decisions
from aicd.core.metrics import SLICES
from aicd.core.rows import Rows

PER_SIDE = 10
_SHOWN_CHARACTERS = 4000


def surest_mistakes(rows: Rows, decisions: Decisions) -> dict[str, list[dict[str, Any]]]:
    """Return the most confident mistakes on `human` rows and, separately, on `other` rows."""
    confidence = decisions.probabilities[np.arange(len(rows)), decisions.labels]
    wrong, human = decisions.labels != rows.labels, rows.labels == rows.classes.human_id
    order, names = np.argsort(-confidence, kind="stable"), rows.classes.names
    return {
        side: [
            {
                "row": at,
                "true": names[rows.labels[at]],
                "predicted": names[decisions.labels[at]],
                "confidence": float(confidence[at]),
                "about": {name: rows[name][at] for name in ("id", *SLICES) if name in rows and rows[name][at]},
                "code": rows.code[at][:_SHOWN_CHARACTERS],
                "characters_cut": max(len(rows.code[at]) - _SHOWN_CHARACTERS, 0),
            }
            for at in order[(wrong & among)[order]][:PER_SIDE].tolist()
        ]
        for side, among in (("human", human), ("other", ~human))
    }
