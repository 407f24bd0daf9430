"""`aicd compare`: runs side by side."""

import csv
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import tomli

from aicd.core.errors import InputError
from aicd.core.metrics import confusion, macro_f1_of
from aicd.core.rows import Array, Rows
from aicd.evaluation.intervals import Estimate, with_intervals
from aicd.output.files import read_json
from aicd.recipe.convert import flatten, unstructure
from aicd.recipe.loading import check
from aicd.recipe.migrations import RUN_FORMAT

# Runs with different seeds share a few report rows by chance, and a gain on those few would mislead.
MIN_SHARED_ROWS = 100
_NEARLY_ALL = 0.9


class _Saved(NamedTuple):
    metrics: dict[str, Any]
    settings: dict[str, Any]
    predictions: dict[tuple[str, str], dict[str, str]]
    """Each line of predictions.csv, by the row's key and its true label."""


def compare(*folders: str | os.PathLike[str]) -> dict[str, Any]:
    """Return the settings that differ among runs, their metrics, and each run's gain in macro-F1 over the first.

    The gain is measured on the rows that all the runs report on. It is None if those are too few.
    """
    if len(folders) < 2:
        raise InputError("Name two or more runs to compare.")
    runs = [_read(Path(folder)) for folder in folders]
    first = runs[0]
    keys = dict.fromkeys(key for run in runs for key in run.settings)
    values = {key: [run.settings.get(key) for run in runs] for key in keys}
    same_task = all(run.metrics["classes"] == first.metrics["classes"] for run in runs)
    shared = [row for row in first.predictions if same_task and all(row in run.predictions for run in runs)]
    gains = _gains(runs, shared) if _are_enough(runs, shared) else [None] * len(runs)
    scores = ("rows", "macro_f1", "accuracy", "per_class", "seconds")
    return {
        "runs": [
            {"folder": os.fspath(folder), "gain": gain} | {key: run.metrics.get(key) for key in scores}
            for folder, run, gain in zip(folders, runs, gains, strict=True)
        ],
        "shared_rows": len(shared),
        "settings": {key: found for key, found in values.items() if any(it != found[0] for it in found)},
    }


def _are_enough(runs: Sequence[_Saved], shared: list[tuple[str, str]]) -> bool:
    """Return whether the runs share enough rows to measure a gain, with at least two classes and two groups."""
    needed = min(MIN_SHARED_ROWS, _NEARLY_ALL * max(len(run.predictions) for run in runs))
    labels, groups = {label for _, label in shared}, {runs[0].predictions[row]["group"] for row in shared}
    return len(shared) >= needed and len(labels) > 1 and len(groups) > 1


def _gains(runs: Sequence[_Saved], shared: list[tuple[str, str]]) -> Sequence[Estimate | None]:
    """Return each run's gain in macro-F1 over the first, with a paired bootstrap interval."""
    labels, class_count = np.array([int(label) for _, label in shared]), len(runs[0].metrics["classes"])
    predicted = [np.array([int(run.predictions[row]["label"]) for row in shared]) for run in runs]
    groups = Rows({"group": [runs[0].predictions[row]["group"] for row in shared]}).cells(["group"])

    def measure(weights: Array) -> dict[str, float]:
        found = [macro_f1_of(confusion(labels, guesses, class_count, weights)) for guesses in predicted]
        return {str(index): score - found[0] for index, score in enumerate(found) if index}

    return [None, *with_intervals(measure, groups).values()]


def _read(folder: Path) -> _Saved:
    if not (folder / "metrics.json").is_file():
        raise InputError(f"{folder} is not a finished run: it has no metrics.json.")
    try:
        metrics = read_json(folder / "metrics.json")
        if metrics["format"] > RUN_FORMAT:
            raise ValueError(f"it has format {metrics['format']}, and this aicd reads {RUN_FORMAT}. Upgrade aicd.")
        with (folder / "predictions.csv").open(encoding="utf-8-sig", newline="") as file:
            predictions = {(row["key"], row["true_label"]): row for row in csv.DictReader(file)}
        return _Saved(metrics, _settings(folder / "recipe.toml"), predictions)
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"Can't read the run {folder}: {error}") from error


def _settings(path: Path) -> dict[str, Any]:
    """Return a run's settings, with defaults for those added to aicd since, so that they don't show as differences."""
    stored = flatten(tomli.loads(path.read_text("utf-8-sig")))
    with suppress(InputError):  # A run can be compared without its plugins.
        return flatten(unstructure(check(path))) | stored
    return stored
