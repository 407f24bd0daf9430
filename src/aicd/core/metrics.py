"""Scores of predicted labels, overall and by slice."""

from typing import Any

import numpy as np

from aicd.core.rows import Array, Rows, positions_by_cell

SLICES = ("language", "generator", "source", "domain")


def confusion(labels: Array, predicted: Array, class_count: int, weights: Array | None = None) -> Array:
    """Counts, with a row per true class and a column per predicted one."""
    return np.bincount(labels * class_count + predicted, weights, minlength=class_count**2).reshape(class_count, -1)


def macro_f1(labels: Array, predicted: Array) -> float:
    """The mean F1 of the classes that occur on either side, as the task's scorer has it."""
    return macro_f1_of(confusion(labels, predicted, int(max(labels.max(), predicted.max())) + 1))


def macro_f1_of(counts: Array) -> float:
    totals = counts.sum(axis=0) + counts.sum(axis=1)
    return float(np.mean(2 * counts.diagonal()[totals > 0] / totals[totals > 0]))


def cross_entropy(labels: Array, probabilities: Array) -> Array:
    """Each row's."""
    return np.asarray(-np.log(np.maximum(probabilities[np.arange(len(labels)), labels], 1e-15)))


def scores(rows: Rows, predicted: Array) -> dict[str, Any]:
    counts = confusion(rows.labels, predicted, len(rows.classes))
    right, true, called = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
    per_class = {
        name: {
            "precision": float(right[index] / max(called[index], 1)),
            "recall": float(right[index] / max(true[index], 1)),
            "f1": float(2 * right[index] / max(true[index] + called[index], 1)),
            "rows": int(true[index]),
        }
        for index, name in enumerate(rows.classes.names)
    }
    return {
        "rows": len(rows),
        "macro_f1": macro_f1_of(counts),
        "accuracy": float(right.sum() / len(rows)),
        "per_class": per_class,
        "confusion": counts.tolist(),
    }


def slices(rows: Rows, predicted: Array) -> dict[str, dict[str, Any]]:
    """Scores by language, generator and so on, largest slice first. A slice of one class has no macro-F1."""
    result: dict[str, dict[str, Any]] = {}
    for column in SLICES:
        if any(rows.get(column, "")):
            result[column] = {}
            for positions in sorted(positions_by_cell(rows.cells([column])), key=len, reverse=True):
                labels, guesses = rows.labels[positions], predicted[positions]
                result[column][str(rows[column][positions[0]]) or "(none)"] = {
                    "rows": len(positions),
                    "macro_f1": macro_f1(labels, guesses) if labels.min() < labels.max() else None,
                    "accuracy": float(np.mean(labels == guesses)),
                }
    return result
