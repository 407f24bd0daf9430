"""Train one member through its phases. A phase that is already finished in the folder is skipped."""

import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from aicd.core.decisions import Decisions
from aicd.core.errors import TooFewRows
from aicd.core.events import emit
from aicd.core.interfaces import PostProcessor, Sampler, TokenEncoder
from aicd.core.metrics import cross_entropy, scores
from aicd.core.plugin_calls import blaming, call, fault
from aicd.core.rows import Array, Rows
from aicd.core.seeding import Seed
from aicd.detector.checkpoint import Checkpoint, Settings
from aicd.detector.member import Model
from aicd.detector.postprocessing import fit_all, summaries
from aicd.output.files import read_json, replacing, write_json
from aicd.recipe.schema import Member, Monitor, Phase
from aicd.training.augmenting import augment
from aicd.training.columns import check_added_values, filter_uses
from aicd.training.learners import learning, new_model
from aicd.training.mining import MiningContext
from aicd.training.roles import Roles
from aicd.training.starting import seen_before
from aicd.training.unlabelled import with_guesses

Record = dict[str, Any]


class MemberTraining:
    """Trains a member, and writes each phase's checkpoints (`member.phase.best`, `.latest`) and log to `folder`."""

    def __init__(self, name: str, member: Member, roles: Roles, folder: Path, seed: Seed) -> None:
        self.name, self.member, self.folder, self.seed = name, member, folder, seed
        self.roles, self.classes = roles, roles.train.classes

    def run(self) -> list[Record]:
        """Train, and return a record of each epoch."""
        if not all(self._log(name)["finished"] for name in self.member.phases):
            self._run_phases()
        for state in self.folder.glob(f"{self.name}.*.state"):
            state.unlink()
        return [record for name in self.member.phases for record in self._log(name)["epochs"]]

    def _run_phases(self) -> None:
        train, trained_on, previous = self.roles.train, seen_before([self.member]), None
        for name, phase in self.member.phases.items():
            check_added_values(filter_uses(self.name, name, phase), train, self.roles.train, whole=self.roles.whole)
            labelled = self._labelled_rows(phase, train)
            # Pseudo-labelled rows don't count as trained on: their true labels are unseen, so they can be reported on.
            trained_on = np.union1d(trained_on, labelled["key"])
            rows = Rows.concat([labelled, *self._pseudo_labelled_rows(name, phase, previous)])
            if not len(rows):
                advice = "Check its `splits`, `where` and `without`."
                raise TooFewRows(f"{self.name}.{name} has no rows to train on. {advice}")
            rows = self._annotated(name, phase, rows)
            if not self._log(name)["finished"]:
                self._run_phase(name, phase, rows, previous, trained_on)
            if phase.splits == ("train",) and not (phase.where or phase.without):
                train = rows  # Later phases reuse the annotations, such as `hard`.
            previous = name

    def _log(self, phase: str) -> dict[str, Any]:
        path = self.folder / f"{self.name}.{phase}.json"
        return dict(read_json(path)) if path.exists() else {"finished": False, "epochs": []}

    def _starting_model(self, previous: str | None, phase: Phase, rows: Rows) -> Model:
        if previous and isinstance(self.member.encoder, TokenEncoder):
            return self._checkpoint_before(phase, previous).model
        return new_model(self.member, len(self.classes), self.seed, rows)

    def _checkpoint_before(self, phase: Phase, previous: str) -> Checkpoint:
        return Checkpoint(self.folder / f"{self.name}.{previous}.{phase.start_from}", self.classes)

    def _labelled_rows(self, phase: Phase, train: Rows) -> Rows:
        """Return the phase's labelled rows, after its filters."""
        splits = {"train": train, "tune": self.roles.tune, "unlabelled": train.take(slice(0))}
        rows = Rows.concat([splits[split] for split in dict.fromkeys(phase.splits)]).where(phase.where)
        for unwanted in phase.without.values():
            rows = rows.take(~rows.matches(unwanted))
        return rows

    def _pseudo_labelled_rows(self, name: str, phase: Phase, previous: str | None) -> list[Rows]:
        """Return the unlabelled rows with the previous phase's pseudo-labels, if this phase trains on them."""
        if "unlabelled" not in phase.splits or self.roles.unlabelled is None or previous is None:
            return []
        path = self.folder / f"{self.name}.{name}.guesses.npy"
        rows = with_guesses(self.roles.unlabelled, self._checkpoint_before(phase, previous), path)
        # They have no metadata, so only the filters on language and label apply.
        known = {"language", "label"}
        rows = rows.where({column: values for column, values in phase.where.items() if column in known})
        for unwanted in (rule for rule in phase.without.values() if rule.keys() <= known):
            rows = rows.take(~rows.matches(unwanted))
        return [rows]

    def _annotated(self, name: str, phase: Phase, rows: Rows) -> Rows:
        context = MiningContext(f"{self.name}.{name}", self.member, self.seed / name / "mining", self.folder)
        for component in (*phase.augmenters.values(), phase.sampler):
            rows = call(component.fresh().annotate, rows, context, rows=len(rows))
        return rows

    def _run_phase(self, name: str, phase: Phase, rows: Rows, previous: str | None, trained_on: Array) -> None:
        title, seed = f"{self.name}.{name}", self.seed / name
        rows = augment(phase.augmenters, rows, seed)
        model = self._starting_model(previous, phase, rows)
        samples = _epochs(phase.sampler.fresh(), rows, (seed / "sampler").rng())
        optimizer = self.member.optimizer
        optimizer = attrs.evolve(optimizer, learning_rate=phase.learning_rate or optimizer.learning_rate)
        with learning(model, optimizer, phase.epochs, seed, self.folder / f"{title}.state", rows) as learner:
            records = self._log(name)["epochs"][: learner.first_epoch - 1]
            for epoch, sample in zip(range(1, learner.epochs + 1), samples, strict=False):
                if epoch < learner.first_epoch:
                    continue
                started = time.monotonic()
                record: Record = {"member": self.name, "phase": name, "epoch": epoch, "rows": len(sample)}
                record["loss"] = learner.run_epoch(sample, epoch, f"{title}, epoch {epoch}/{learner.epochs}")
                record |= self._save_latest(name, phase.monitor, model, sample, epoch, trained_on)
                records.append(record | {"seconds": round(time.monotonic() - started, 1)})
                best = max(records, key=lambda it: _epoch_score(phase.monitor, it))["epoch"]
                if best == epoch:
                    with replacing(self.folder / f"{title}.best") as draft:
                        shutil.copytree(self.folder / f"{title}.latest", draft)
                finished = epoch == learner.epochs or epoch - best >= (phase.monitor.patience or np.inf)
                write_json(self.folder / f"{title}.json", {"finished": finished, "epochs": records})
                emit("aicd_epoch_finished", epoch=records[-1])
                if finished:
                    break

    def _save_latest(
        self, phase: str, monitor: Monitor, model: Model, sample: Rows, epoch: int, trained_on: Array
    ) -> Record:
        """Evaluate the model on the tune rows, unless it has trained on them. Save it, and return the metrics."""
        tune, metrics = self.roles.tune, {}
        priors = np.bincount(sample.labels, sample.weights, len(self.classes)) / sample.weights.sum()
        votes: Array | None = None
        fitted: dict[str, PostProcessor] = {}
        if len(tune) and "tune" not in self.member.splits_seen(phase):
            votes = model.predict_proba(tune)
            fitted, decisions = fit_all(
                monitor.postprocessors, tune, Decisions.most_likely(self.classes, votes, priors)
            )
            metrics = {"tune": _tune_scores(tune, decisions), "postprocessors": summaries(fitted)}
        settings = Settings(parts=model.parts, epoch=epoch, priors=tuple(priors.tolist()), postprocessors=fitted)
        with replacing(self.folder / f"{self.name}.{phase}.latest") as draft:
            Checkpoint.write(draft, model, settings, trained_on, votes)
        return metrics


def _epochs(sampler: Sampler, rows: Rows, rng: np.random.Generator) -> Iterator[Rows]:
    with blaming(sampler, "epochs"):
        for sample in sampler.epochs(rows, rng):
            if not (isinstance(sample, Rows) and len(sample)):
                raise fault(sampler, "must yield aicd.Rows with at least one row from `epochs`.")
            yield sample
    raise fault(sampler, "ran out of epochs. Its `epochs` must yield without end.")


def _tune_scores(tune: Rows, decisions: Decisions) -> dict[str, Any]:
    found = scores(tune, decisions.labels)
    # Like macro-F1, these are means over the classes that occur among the labels or the predictions.
    classes = [found["per_class"][tune.classes.names[at]] for at in np.union1d(tune.labels, decisions.labels)]
    return {
        "macro_f1": found["macro_f1"],
        **{f"macro_{name}": float(np.mean([it[name] for it in classes])) for name in ("precision", "recall")},
        "accuracy": found["accuracy"],
        "log_loss": float(cross_entropy(tune.labels, decisions.probabilities).mean()),
    }


def _epoch_score(monitor: Monitor, record: Record) -> float:
    """Return a number that is highest for the best epoch. Without scores on tune rows, the latest epoch is best."""
    if "tune" not in record:
        return float(record["epoch"])
    return float(record["tune"][monitor.metric]) * (-1 if monitor.metric == "log_loss" else 1)
