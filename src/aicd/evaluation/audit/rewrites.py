"""How many decisions change when code is rewritten without changing who wrote it."""

from collections import Counter

import numpy as np

from aicd.core import registry
from aicd.core.decisions import LIKELY_MACHINE, SKIPPED
from aicd.core.plugin_calls import call
from aicd.core.rewriter import Rewriter
from aicd.core.rows import Rows
from aicd.detector.saved import Detector
from aicd.detector.verdicts import can_flag, verdicts_of

_COUNTS = (
    "rows",
    "labels_changed",
    "verdicts_changed",
    "humans_judged",
    "humans_flagged_before",
    "humans_flagged_after",
    "others_flagged_before",
    "others_still_flagged",
)


def installed_rewrites() -> dict[str, Rewriter]:
    """Return the rewriters to try, by title. Each entry point in `aicd.rewrites` names such a mapping."""
    return {title: it.fresh() for entry in registry.entry_points("rewrite") for title, it in entry.load().items()}


def scored(detector: Detector, rows: Rows) -> Rows:
    """Return the rows with the detector's `score`, `predicted` label and `verdict`, and whether it `can_flag` them."""
    decisions = detector.decide(rows)
    verdicts = verdicts_of(detector, rows, decisions)
    flaggable = can_flag(detector, rows) | (verdicts == LIKELY_MACHINE)
    return rows.with_columns(score=decisions.scores, predicted=decisions.labels, verdict=verdicts, can_flag=flaggable)


class RewriteTally:
    """For each rewrite, counts the rows that it applies to, and how their labels and verdicts change."""

    def __init__(self) -> None:
        self._rewriters = installed_rewrites()
        self._counts = {name: Counter(dict.fromkeys(_COUNTS, 0)) for name in self._rewriters}

    def add(self, detector: Detector, rows: Rows) -> None:
        """Rewrite rows that `scored` returned, score them again, and count the changes."""
        for name, rewriter in self._rewriters.items():
            rewritten = call(rewriter.rewrite, rows, np.random.default_rng(0), rows=len(rows))
            applies = np.array([code is not None for code in rewritten], dtype=bool)
            before = rows.take(applies)
            after = scored(detector, before.with_columns(code=[code for code in rewritten if code is not None]))
            humans = (before.labels == rows.classes.human_id) & (after["verdict"] != SKIPPED)
            caught = (before.labels != rows.classes.human_id) & (before["verdict"] == LIKELY_MACHINE)
            masks = (
                applies,
                before["predicted"] != after["predicted"],
                before["verdict"] != after["verdict"],
                humans,
                humans & (before["verdict"] == LIKELY_MACHINE),
                humans & (after["verdict"] == LIKELY_MACHINE),
                caught,
                caught & (after["verdict"] == LIKELY_MACHINE),
            )
            self._counts[name].update({key: int(mask.sum()) for key, mask in zip(_COUNTS, masks, strict=True)})

    def counts(self) -> dict[str, dict[str, int]]:
        return {name: dict(counts) for name, counts in self._counts.items()}
