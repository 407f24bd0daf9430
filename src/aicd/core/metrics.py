"""Classification metrics, overall and by slice."""

from typing import Any

import numpy as np

from aicd.core.rows import Array, Rows, positions_by_cell

SLICES = ("language", "generator", "source", "domain")


def confusion(labels: Array, predicted: Array, class_count: int, weights: Array | None = None) -> Array:
    """Return the confusion matrix, with a row for each true class and a column for each predicted one."""
    return np.bincount(labels * class_count + predicted, weights, minlength=class_count**2).reshape(class_count, -1)


def macro_f1(labels: Array, predicted: Array) -> float:
    """Return the mean F1 of the classes that occur among the labels or the predictions, as scikit-learn does."""
    # Searches and resampling call this thousands of times, and scikit-learn's checks of its input would dominate.
    return macro_f1_of(confusion(labels, predicted, int(max(labels.max(), predicted.max())) + 1))


def macro_f1_of(counts: Array) -> float:
    """Return the macro-F1 of a confusion matrix."""
    totals = counts.sum(axis=0) + counts.sum(axis=1)
    return float(np.mean(2 * counts.diagonal()[totals > 0] / totals[totals > 0]))


def cross_entropy(labels: Array, probabilities: Array) -> Array:
    """Return the cross-entropy of each row."""
    return np.asarray(-np.log(np.maximum(probabilities[np.arange(len(labels)), labels], 1e-15)))


def scores(rows: Rows, predicted: Array) -> dict[str, Any]:
    """Return macro-F1, accuracy, each class's precision, recall and F1, and the confusion matrix."""
    names = rows.classes.names
    counts = confusion(rows.labels, predicted, len(names))
    hits, guessed, true = counts.diagonal(), counts.sum(axis=0), counts.sum(axis=1)
    # Importing scikit-learn for this would take most of a second. A ratio with a zero denominator is 0.
    by_class = [*(hits / np.maximum(total, 0.5) for total in (guessed, true, (guessed + true) / 2)), true]
    return {
        "rows": len(rows),
        "macro_f1": macro_f1_of(counts),
        "accuracy": float(np.mean(rows.labels == predicted)),
        "per_class": {
            name: {"precision": float(precision), "recall": float(recall), "f1": float(f1), "rows": int(count)}
            for name, precision, recall, f1, count in zip(names, *by_class, strict=True)
        },
        "confusion": counts.tolist(),
    }


def slices(rows: Rows, predicted: Array) -> dict[str, dict[str, Any]]:
    """Return the metrics by language, generator and so on, largest slice first. A one-class slice has no macro-F1."""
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
