"""`aicd run`: train a recipe, evaluate it and save the result."""

import os
import time
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from aicd.core.events import Warnings, emit, listening, note
from aicd.core.listeners import installed_listeners
from aicd.core.memo import remembering
from aicd.core.plugin_calls import blaming
from aicd.detector.saved import Detector, load
from aicd.output.files import write_json
from aicd.recipe.loading import Layer, as_toml, check, name_of
from aicd.recipe.merging import Overrides, setting_pairs
from aicd.recipe.migrations import RUN_FORMAT
from aicd.training.ensemble import train
from aicd.training.interruption import SAVE_SECONDS, saving_every
from aicd.training.roles import Roles, load_roles
from aicd.training.runs import earlier_work
from aicd.training.runs.differences import differences
from aicd.training.runs.failures import explained
from aicd.training.runs.folder import run_folder, unfinished
from aicd.training.runs.next_step import verdicts_command
from aicd.training.runs.page import write_run_page
from aicd.training.runs.provenance import member_fingerprints, provenance
from aicd.training.runs.requirements import prepare_inputs
from aicd.training.runs.scoring import report_on
from aicd.training.runs.trial import as_trial


@attrs.frozen
class Run:
    """A finished run. `metrics` is the content of its `metrics.json`. It can be passed as its folder's path."""

    folder: Path
    metrics: dict[str, Any] = attrs.field(repr=False)
    verdicts_command: str | None = attrs.field(default=None, repr=False)
    """The command that calibrates its detector, if that gives no verdicts."""

    def __fspath__(self) -> str:
        return os.fspath(self.folder)

    @property
    def detector(self) -> Detector:
        return load(self.folder / "detector")


def run(
    recipe: Layer,
    *overlays: Layer,
    settings: Overrides = (),
    data: Any = None,
    out: str | os.PathLike[str] | None = None,
    trial: bool = False,
    overwrite: bool = False,
    resume: bool = False,
    retrain: bool = False,
    save_every: float = SAVE_SECONDS,
) -> Run:
    """Train a recipe, evaluate the detector, save it in `out`, and return the `Run`.

    `settings` are `key=value` strings, or a mapping from dotted keys to values. A recipe or an overlay may be a dict, a
    value may be a component, and `data` may be tables in memory.
    """
    settings = setting_pairs(settings)
    checked = check(recipe, *overlays, settings=settings, data=data)
    checked = as_trial(checked) if trial else checked
    name = name_of(recipe, *overlays) + ("-trial" if trial else "")
    folder = Path(out or Path("runs", name)).expanduser()
    checked = earlier_work.with_rows_as_started(unfinished(folder.resolve()), checked) if resume else checked
    text, warnings, started = as_toml(checked), Warnings(), time.monotonic()
    with (
        run_folder(folder.resolve(), overwrite=overwrite or (trial and not out), resume=resume) as work,
        listening(warnings),
        listening(*installed_listeners()),
        explained(work),
        blaming(),
        saving_every(save_every),
        remembering(),
    ):
        if resume:
            earlier_work.refuse_changed_recipe(work, text)
        if checked.notice:
            note(checked.notice)
        prepare_inputs(checked, [recipe, *overlays], settings)
        roles = load_roles(checked)
        made_from = provenance(checked, roles)
        inputs = {"data": made_from["data"], "members": member_fingerprints(checked, made_from)}
        earlier_work.prepare(work, text, inputs, resume=resume, reuse=not (retrain or trial))
        emit("aicd_run_started", name=name, recipe=text, log_folder=work / "logs")
        detector, history = train(checked, roles, work / "checkpoints")
        metrics = {"format": RUN_FORMAT, "name": name, "notice": checked.notice, "classes": list(checked.classes)}
        detector, scores, mistakes = report_on(detector, roles.report, work / "predictions.csv", checked.recall_on)
        metrics |= scores | {"history": history, "warnings": warnings.messages} | made_from
        metrics |= _shift(detector, roles)
        metrics["seconds"] = round(time.monotonic() - started, 1)
        detector.save(work / "detector")
        write_run_page(work / "report.html", metrics, text, mistakes)
        emit("aicd_run_finished", metrics=metrics)
        write_json(work / "metrics.json", metrics)
    lacks_verdicts = detector.false_positive_limit is None and not trial
    return Run(folder, metrics, verdicts_command(folder, roles) if lacks_verdicts else None)


def _shift(detector: Detector, roles: Roles) -> dict[str, Any]:
    if roles.unlabelled is None:
        return {}
    reported = int(np.isin(roles.report["key"], roles.unlabelled["key"]).sum())
    return {"shift": {"report_rows": reported} | differences(detector, roles.train, roles.unlabelled)}
