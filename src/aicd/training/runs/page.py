"""A run's `report.html`."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from aicd.output.pages import write_page


def write_run_page(path: Path, metrics: Mapping[str, Any], recipe: str, mistakes: Mapping[str, Any]) -> None:
    curves = {}
    for member, group in groupby(metrics["history"], key=lambda epoch: epoch["member"]):
        epochs = list(group)
        series = {
            "Training loss": [epoch["loss"] for epoch in epochs],
            "Loss on tune rows": [epoch.get("tune", {}).get("log_loss") for epoch in epochs],
            "Macro-F1 on tune rows": [epoch.get("tune", {}).get("macro_f1") for epoch in epochs],
        }
        curves[member] = [_curve(title, epochs, values) for title, values in series.items() if set(values) != {None}]
    write_page(path, "aicd.training.runs", "run.html", run=metrics, curves=curves, recipe=recipe, mistakes=mistakes)


def _curve(title: str, epochs: Sequence[Mapping[str, Any]], values: Sequence[float | None]) -> dict[str, Any]:
    """Return a chart's data, in coordinates from 0 to 1: a band for each phase, and a point for each epoch."""
    known = [value for value in values if value is not None]
    margin = max(max(known) - min(known), 0.02) / 8
    low, high = max(min(known) - margin, 0), max(known) + margin
    points = [
        {"x": (index + 0.5) / len(epochs), "y": (high - value) / (high - low), "value": value, "epoch": epoch}
        for index, (epoch, value) in enumerate(zip(epochs, values, strict=True))
        if value is not None
    ]
    phases = [epoch["phase"] for epoch in epochs]
    bands = [
        {"name": name, "x": phases.index(name) / len(epochs), "width": phases.count(name) / len(epochs)}
        for name in dict.fromkeys(phases)
    ]
    return {"title": title, "low": low, "high": high, "points": points, "bands": bands}
