"""A checkpoint: a member's state after an epoch, saved in a folder."""

from __future__ import annotations

import shutil
from functools import cached_property
from pathlib import Path

import attrs
import numpy as np

from aicd.core.decisions import Decisions
from aicd.core.errors import InputError
from aicd.core.interfaces import PostProcessor
from aicd.core.rows import Array, Classes, Rows
from aicd.detector.manifest import ORIGIN
from aicd.detector.member import Model, Parts, create_model
from aicd.detector.postprocessing import apply_all, load_all, save_all
from aicd.output.files import read_json, write_json
from aicd.recipe.convert import structure, unstructure

_SETTINGS = "checkpoint.json"
_TRAINED_ON, _TUNE_VOTES = "trained_on.npy", "tune_votes.npy"
_FOR_TRAINING_ONLY = (_TRAINED_ON, _TUNE_VOTES, ORIGIN)


@attrs.frozen(kw_only=True)
class Settings:
    parts: Parts
    epoch: int
    priors: tuple[float, ...]
    """Each class's share of the rows that the member trained on, after sampling and weighting."""
    postprocessors: dict[str, PostProcessor]
    """The phase monitor's post-processors. They apply when the member decides alone, and not to its vote."""


class Checkpoint:
    """A saved member. Its model loads on first use."""

    def __init__(self, folder: Path, classes: Classes) -> None:
        self.folder = folder
        self.classes = classes
        self.settings = structure(read_json(folder / _SETTINGS), Settings)
        self.priors = np.array(self.settings.priors)
        if len(self.priors) != len(classes):
            raise InputError(f"{folder.name} was trained on {len(self.priors)} classes, not {len(classes)}.")
        load_all(self.settings.postprocessors, folder)

    @staticmethod
    def is_in(folder: Path) -> bool:
        return (folder / _SETTINGS).is_file()

    @staticmethod
    def write(folder: Path, model: Model, settings: Settings, trained_on: Array, tune_votes: Array | None) -> None:
        if not model.parts.head.learns:
            # An untrained head's scores come from its encoder alone, and assume uniform class priors.
            settings = attrs.evolve(settings, priors=(1 / model.class_count,) * model.class_count)
            trained_on = model.parts.encoder.seen_keys()
        folder.mkdir(parents=True)
        model.save(folder)
        save_all(settings.postprocessors, folder)
        np.save(folder / _TRAINED_ON, trained_on)
        if tune_votes is not None:
            np.save(folder / _TUNE_VOTES, tune_votes)
        write_json(folder / _SETTINGS, unstructure(settings, saved=True))

    def copy_into(self, detector: Path, name: str) -> None:
        """Copy this checkpoint into a detector's folder, as the voter `name`."""
        shutil.copytree(self.folder, detector / "voters" / name, ignore=shutil.ignore_patterns(*_FOR_TRAINING_ONLY))
        for part in self.model.parts.named().values():
            part.save_shared(detector)

    @cached_property
    def model(self) -> Model:
        return create_model(self.settings.parts, len(self.classes), saved=self.folder)

    @cached_property
    def encoder_is_stateless(self) -> bool:
        """Whether the encoder saved nothing, so that two encoders with equal settings give equal features."""
        return not (self.folder / "encoder").exists()

    @property
    def lists_its_rows(self) -> bool:
        """Whether it records `trained_on`. A run's checkpoint does, and a detector's voter doesn't."""
        return (self.folder / _TRAINED_ON).is_file()

    @property
    def trained_on(self) -> Array:
        """The keys of the rows that this member was trained on."""
        return np.asarray(np.load(self.folder / _TRAINED_ON, allow_pickle=False))

    @property
    def tune_votes(self) -> Array:
        """The member's probabilities on the run's tune rows, saved when the epoch was evaluated."""
        return np.asarray(np.load(self.folder / _TUNE_VOTES, allow_pickle=False))

    def refuse_seen(self, rows: Rows, purpose: str) -> None:
        """Raise `InputError` if the member trained on any of these rows."""
        if seen := int(np.isin(rows["key"], self.trained_on).sum()):
            raise InputError(f"Refusing to {purpose} {seen:,} rows that {self.folder.name} trained on.")

    def decide(self, rows: Rows, probabilities: Array) -> Decisions:
        """Return this member's own decisions, after its phase's post-processors."""
        return apply_all(
            self.settings.postprocessors,
            rows,
            Decisions.most_likely(self.classes, probabilities, self.priors),
        )
