"""Baselines that use one superficial feature, such as tabs. A high score exposes a shortcut in the data."""

from typing import Any

import numpy as np

from aicd.core.rows import Array, Classes, Rows
from aicd.evaluation.audit.figures import figures
from aicd.training.splitting import assign_folds

_FOLDS = 5


def trivial_rules(rows: Rows) -> dict[str, dict[str, Any]]:
    """Return each rule's AUROC and macro-F1 at telling human rows from others. The rules are fitted out of fold."""
    lengths = np.array([len(code) for code in rows.code])
    clues = {
        "has a tab": np.array(["\t" in code for code in rows.code]),
        "has a carriage return": np.array(["\r" in code for code in rows.code]),
        "ends in a newline": np.array([code.endswith("\n") for code in rows.code]),
        "length": np.searchsorted(np.quantile(lengths, np.linspace(0.1, 0.9, 9)), lengths),
        "language": rows.with_languages().cells(["language"]),
    }
    other = (rows.labels != rows.classes.human_id).astype(np.int64)
    binary = Rows({"label": other, "group": rows["group"], "verdict": [""] * len(rows)}, Classes())
    folds = assign_folds(binary, _FOLDS, np.random.default_rng(0))
    results = {}
    for name, clue in clues.items():
        scores = _cross_fitted(clue.astype(np.int64), other, folds)
        found = figures(binary.with_columns(score=scores, predicted=(scores > 0.5).astype(np.int64)))
        results[name] = {"auroc": found["auroc"], "macro_f1": found["macro_f1"]}
    return results


def _cross_fitted(clue: Array, other: Array, folds: Array) -> Array:
    scores = np.empty(len(clue))
    for fold in np.unique(folds):
        held = folds == fold
        counts = [np.bincount(clue[~held & (other == side)], minlength=clue.max() + 1) for side in (0, 1)]
        of_humans, of_others = (count / max(count.sum(), 1) + 1e-6 for count in counts)
        scores[held] = (of_others / (of_others + of_humans))[clue[held]]
    return scores
