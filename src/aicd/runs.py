"""`aicd run`: train a recipe, evaluate it and save the result."""

import os
import platform
import time
from contextlib import suppress
from hashlib import sha256
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from aicd.data.roles import Roles, load_roles
from aicd.data.rows import Rows
from aicd.detector import Detector, load
from aicd.evaluation.metrics import scores, slices
from aicd.evaluation.verdicts import measured
from aicd.events import hookimpl, listening, note
from aicd.files import write_json
from aicd.models.postprocessing import summaries
from aicd.models.votes import votes_of
from aicd.prediction import PredictionWriter
from aicd.recipe.convert import unstructure
from aicd.recipe.loading import File, Overrides, as_toml, check
from aicd.recipe.schema import Recipe
from aicd.report.run_page import write_run_page
from aicd.run_folder import run_folder
from aicd.training.ensemble import train
from aicd.training.trial import as_trial

FORMAT = 1
_LIBRARIES = (
    "aicd-detect",
    "numpy",
    "scipy",
    "scikit-learn",
    "datasets",
    "torch",
    "transformers",
    "accelerate",
)


@attrs.frozen
class Run:
    """A finished run. `metrics` is the content of its `metrics.json`."""

    folder: Path
    metrics: dict[str, Any] = attrs.field(repr=False)

    @property
    def detector(self) -> Detector:
        return load(self.folder / "detector")


def run(
    recipe: File,
    *overlays: File,
    settings: Overrides = (),
    out: str | os.PathLike[str] | None = None,
    trial: bool = False,
    overwrite: bool = False,
) -> Run:
    """Train, evaluate and save. `settings` are `key=value` texts, or a mapping from dotted keys to values."""
    checked = check(recipe, *overlays, settings=settings)
    checked = as_trial(checked) if trial else checked
    name = "-".join([*(Path(file).stem for file in (recipe, *overlays)), *(["trial"] if trial else [])])
    folder = Path(out or Path("runs", name)).expanduser()
    warnings, started = _Warnings(), time.monotonic()
    with run_folder(folder, overwrite=overwrite or (trial and not out)) as work, listening(warnings):
        if checked.notice:
            note(checked.notice)
        roles = load_roles(checked)
        for member in checked.members.values():
            member.encoder.prepare()
        work.mkdir()
        (work / "recipe.toml").write_text(as_toml(checked), encoding="utf-8")
        trained, history = train(checked, roles, work / "checkpoints")
        metrics = {"format": FORMAT, "name": name, "notice": checked.notice, "classes": list(checked.classes)}
        metrics |= _report(trained, roles.report, work / "predictions.csv")
        trained.save(work / "detector")
        metrics |= {"history": history, "warnings": warnings.messages} | _provenance(checked, roles)
        metrics["seconds"] = round(time.monotonic() - started, 1)
        write_run_page(work / "report.html", metrics, as_toml(checked))
        write_json(work / "metrics.json", metrics)
    return Run(folder, metrics)


def _report(detector: Detector, rows: Rows, predictions: Path) -> dict[str, Any]:
    """Scores of the ensemble, and of each voter alone, on the report rows. The detector keeps its error rates."""
    for voter in detector.voters.values():
        voter.refuse_seen(rows, "report on")
    votes = votes_of(detector.voters, detector.inputs(rows))
    decisions = detector.decide_from_votes(detector.inputs(rows), votes)
    with PredictionWriter.open(
        predictions, detector.classes, scores=True, extra=("true_label", "key", "group")
    ) as writer:
        writer.write(rows.with_columns(true_label=rows.labels), decisions)
    detector.settings = attrs.evolve(detector.settings, measured=measured(rows, decisions))
    fitted = {
        "verdicts": unstructure(detector.settings.measured),
        "ensemble": detector.settings.ensemble.summary(),
        "postprocessors": summaries(detector.settings.postprocessors),
    }
    if not len(rows):
        note(
            "No rows were kept to report on, so the only scores are those of rows that were tuned on.",
            warning=True,
        )
        return {"rows": 0, "macro_f1": None, "voters": {}, "slices": {}} | fitted
    alone = {name: scores(rows, voter.decide(rows, votes[name]).labels) for name, voter in detector.voters.items()}
    return scores(rows, decisions.labels) | {"slices": slices(rows, decisions.labels), "voters": alone} | fitted


def _provenance(recipe: Recipe, roles: Roles) -> dict[str, Any]:
    versions = {"python": platform.python_version()}
    for library in _LIBRARIES:
        with suppress(PackageNotFoundError):
            versions[library] = version(library)
    data = {
        role: {
            "rows": len(rows),
            "fingerprint": sha256(np.append(rows["key"], rows.labels.astype("u8")).tobytes()).hexdigest()[:16],
        }
        for role, rows in attrs.asdict(roles, recurse=False).items()
    }
    return {"seed": recipe.seed, "data": data, "versions": versions}


class _Warnings:
    def __init__(self) -> None:
        self.messages: list[str] = []

    @hookimpl
    def aicd_note(self, message: str, warning: bool) -> None:
        if warning and message not in self.messages:
            self.messages.append(message)
