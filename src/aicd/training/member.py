"""A member's way through its phases."""

import shutil
import time
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from aicd.data.roles import Roles
from aicd.data.rows import Array, Rows
from aicd.decisions import Decisions
from aicd.errors import InputError
from aicd.evaluation.metrics import cross_entropy, macro_f1
from aicd.events import emit
from aicd.files import replacing
from aicd.interfaces import PostProcessor
from aicd.models.checkpoint import Checkpoint, Settings
from aicd.models.fitted import FittedModel
from aicd.models.postprocessing import fit_all, summaries
from aicd.recipe.schema import Member, Monitor, Phase
from aicd.seeding import Seed
from aicd.training.learners import learner_for, new_model
from aicd.training.mining import MiningContext


class MemberTraining:
    """Leaves `member.phase.best` and `member.phase.latest` in `folder`, for each phase."""

    def __init__(self, name: str, member: Member, roles: Roles, folder: Path, seed: Seed) -> None:
        self.name = name
        self.member = member
        self.splits = {"train": roles.train, "tune": roles.tune}
        self.classes = roles.train.classes
        self.folder = folder
        self.seed = seed
        self.model = new_model(member, len(self.classes), seed)
        self.trained_on = np.empty(0, dtype=np.uint64)
        self.history: list[dict[str, Any]] = []
        self.tune_votes: dict[str, Array] = {}
        """Each checkpoint's probabilities on the tune rows, unless it trained on them."""

    def run(self) -> None:
        previous = None
        for name, phase in self.member.phases.items():
            if isinstance(self.model, FittedModel):
                self.model = new_model(self.member, len(self.classes), self.seed)
            elif previous:
                start = Checkpoint(self.folder / f"{self.name}.{previous}.{phase.start_from}", self.classes)
                self.model = start.load_model()
            self._run_phase(name, phase)
            previous = name

    def _run_phase(self, name: str, phase: Phase) -> None:
        title, seed = f"{self.name}.{name}", self.seed / name
        rows = self._rows_of(title, phase, seed)
        samples = phase.sampler.fresh().epochs(rows, (seed / "sampler").rng())
        optimizer = self.member.optimizer
        optimizer = attrs.evolve(optimizer, learning_rate=phase.learning_rate or optimizer.learning_rate)
        learn, epochs = learner_for(self.model, optimizer, phase.epochs, seed)
        monitored = len(self.splits["tune"]) > 0 and "tune" not in self.member.splits_seen(name)
        best, best_epoch = -np.inf, 0
        for epoch in range(1, epochs + 1):
            started, sample = time.monotonic(), next(samples)
            record: dict[str, Any] = {"member": self.name, "phase": name, "epoch": epoch, "rows": len(sample)}
            record["loss"] = learn(sample, epoch, f"{title}, epoch {epoch}/{epochs}")
            postprocessors: dict[str, PostProcessor] = {}
            priors = np.bincount(sample.labels, sample.weights, len(self.classes)) / sample.weights.sum()
            if monitored:
                votes = self.tune_votes[f"{title}.latest"] = self.model.predict_proba(self.splits["tune"])
                postprocessors, record["tune"] = self._judge(phase.monitor, votes, priors)
                record["postprocessors"] = summaries(postprocessors)
            settings = Settings(
                parts=self.model.parts,
                epoch=epoch,
                priors=tuple(priors.tolist()),
                postprocessors=postprocessors,
            )
            with replacing(self.folder / f"{title}.latest") as draft:
                Checkpoint.write(draft, self.model, settings, self.trained_on)
            merit = _merit(phase.monitor, record["tune"]) if monitored else epoch
            if merit > best:
                best, best_epoch = merit, epoch
                self._keep_as_best(title)
            self.history.append(record | {"seconds": round(time.monotonic() - started, 1)})
            emit("aicd_epoch_finished", epoch=self.history[-1])
            if phase.monitor.patience and epoch - best_epoch >= phase.monitor.patience:
                break

    def _rows_of(self, title: str, phase: Phase, seed: Seed) -> Rows:
        """A phase's rows: annotated, then augmented."""
        rows = Rows.concat([self.splits[split] for split in dict.fromkeys(phase.splits)]).where(phase.where)
        for unwanted in phase.without.values():
            rows = rows.take(~rows.matches(unwanted))
        if not len(rows):
            raise InputError(f"{title} has no rows to train on. Check its `splits`, `where` and `without`.")
        self.trained_on = np.union1d(self.trained_on, rows["key"])
        augmenters = {name: augmenter.fresh() for name, augmenter in phase.augmenters.items()}
        for component in (*augmenters.values(), phase.sampler.fresh()):
            rows = component.annotate(rows, MiningContext(title, self.member, seed / "mining"))
        if phase.splits == ("train",) and not (phase.where or phase.without):
            self.splits["train"] = rows  # Later phases reuse the annotations, such as `hard`.
        for name, augmenter in augmenters.items():
            rows = augmenter.augment(rows, (seed / name).rng())
        return rows

    def _judge(
        self, monitor: Monitor, votes: Array, priors: Array
    ) -> tuple[dict[str, PostProcessor], dict[str, float]]:
        tune = self.splits["tune"]
        fitted, decisions = fit_all(monitor.postprocessors, tune, Decisions.most_likely(self.classes, votes, priors))
        return fitted, {
            "macro_f1": macro_f1(tune.labels, decisions.labels),
            "accuracy": float(np.mean(tune.labels == decisions.labels)),
            "log_loss": float(cross_entropy(tune.labels, decisions.probabilities).mean()),
        }

    def _keep_as_best(self, title: str) -> None:
        with replacing(self.folder / f"{title}.best") as draft:
            shutil.copytree(self.folder / f"{title}.latest", draft)
        if f"{title}.latest" in self.tune_votes:
            self.tune_votes[f"{title}.best"] = self.tune_votes[f"{title}.latest"]


def _merit(monitor: Monitor, scores: dict[str, float]) -> float:
    return -scores["log_loss"] if monitor.metric == "log_loss" else scores[monitor.metric]
