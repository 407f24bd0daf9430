"""How many decisions change when code is rewritten without changing who wrote it."""

from collections import Counter
from typing import Any

import numpy as np

from aicd.data.rows import Rows
from aicd.decisions import LIKELY_MACHINE, SKIPPED
from aicd.detector import Detector
from aicd.evaluation.verdicts import verdicts_of
from aicd.recipe.convert import structure
from aicd.rewriter import Rewriter

_CANONICALIZE = {"type": "canonicalize", "rename": False, "strip_comments": False, "normalize_layout": False}
REWRITES: dict[str, dict[str, Any]] = {
    "indented with tabs": {"type": "reformat", "styles": ["tabs"]},
    "indented with spaces": {"type": "reformat", "styles": ["spaces"]},
    "CRLF": {"type": "reformat", "styles": ["crlf"]},
    "byte-order mark": {"type": "reformat", "styles": ["bom"]},
    "final newline": {"type": "reformat", "styles": ["final_newline"]},
    "formatter": {"type": "reformat", "styles": ["formatter"]},
    "comments stripped": _CANONICALIZE | {"strip_comments": True},
    "renamed": _CANONICALIZE | {"rename": True, "names": "plausible"},
}
_COUNTS = (
    "rows",
    "labels_changed",
    "verdicts_changed",
    "humans_judged",
    "humans_flagged_before",
    "humans_flagged_after",
)


def scored(detector: Detector, rows: Rows) -> Rows:
    decisions = detector.decide(rows)
    return rows.with_columns(score=decisions.scores, predicted=decisions.labels, verdict=verdicts_of(rows, decisions))


class RewriteTally:
    """Counts over the rows to which each rewrite applies."""

    def __init__(self) -> None:
        self._rewriters = {name: structure(table, Rewriter) for name, table in REWRITES.items()}  # type: ignore[type-abstract]
        self._counts = {name: Counter(dict.fromkeys(_COUNTS, 0)) for name in REWRITES}

    def add(self, detector: Detector, rows: Rows) -> None:
        """Rewrite rows that `scored` gave, and score them again."""
        for name, rewriter in self._rewriters.items():
            rewritten = rewriter.rewrite(rows, np.random.default_rng(0))
            applies = np.array([code is not None for code in rewritten], dtype=bool)
            before = rows.take(applies)
            after = scored(detector, before.with_columns(code=[code for code in rewritten if code is not None]))
            humans = (before.labels == rows.classes.human_id) & (after["verdict"] != SKIPPED)
            masks = (
                applies,
                before["predicted"] != after["predicted"],
                before["verdict"] != after["verdict"],
                humans,
                humans & (before["verdict"] == LIKELY_MACHINE),
                humans & (after["verdict"] == LIKELY_MACHINE),
            )
            self._counts[name].update({key: int(mask.sum()) for key, mask in zip(_COUNTS, masks, strict=True)})

    def counts(self) -> dict[str, dict[str, int]]:
        return {name: dict(counts) for name, counts in self._counts.items()}
