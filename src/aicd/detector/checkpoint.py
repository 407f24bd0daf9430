"""A member as it stood after an epoch, in a folder of its own."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path

import attrs
import numpy as np

from aicd.core.component import portable
from aicd.core.decisions import Decisions
from aicd.core.errors import InputError
from aicd.core.interfaces import PostProcessor
from aicd.core.rows import Array, Classes, Rows
from aicd.detector.member import Model, Parts, create_model
from aicd.detector.postprocessing import apply_all, load_all, save_all
from aicd.output.files import read_json, write_json
from aicd.recipe.convert import structure, unstructure

_SETTINGS = "checkpoint.json"
_TRAINED_ON, _TUNE_VOTES = "trained_on.npy", "tune_votes.npy"
FOR_TRAINING_ONLY = (_TRAINED_ON, _TUNE_VOTES)


@attrs.frozen(kw_only=True)
class Settings:
    parts: Parts
    epoch: int
    priors: tuple[float, ...]
    """The class shares of the rows as they were sampled."""
    postprocessors: dict[str, PostProcessor]
    """The monitor's. They shape this member's own decisions, not its vote."""


class Checkpoint:
    def __init__(self, folder: Path, classes: Classes) -> None:
        self.folder = folder
        self.classes = classes
        self.settings = structure(read_json(folder / _SETTINGS), Settings)
        self.priors = np.array(self.settings.priors)
        load_all(self.settings.postprocessors, folder)

    @staticmethod
    def write(folder: Path, model: Model, settings: Settings, trained_on: Array, tune_votes: Array | None) -> None:
        folder.mkdir(parents=True)
        model.save(folder)
        save_all(settings.postprocessors, folder)
        np.save(folder / _TRAINED_ON, trained_on)
        if tune_votes is not None:
            np.save(folder / _TUNE_VOTES, tune_votes)
        write_json(folder / _SETTINGS, portable(unstructure(settings)))

    @cached_property
    def model(self) -> Model:
        return create_model(self.settings.parts, len(self.classes), saved=self.folder)

    @cached_property
    def encoder_is_stateless(self) -> bool:
        """Whether the encoder saved nothing, so that its settings say all about it."""
        return not (self.folder / "encoder").exists()

    @property
    def trained_on(self) -> Array:
        """The keys of the rows that this member had learned from."""
        return np.asarray(np.load(self.folder / _TRAINED_ON, allow_pickle=False))

    @property
    def tune_votes(self) -> Array:
        """Its probabilities on the run's tune rows, which the monitor needed already."""
        return np.asarray(np.load(self.folder / _TUNE_VOTES, allow_pickle=False))

    def refuse_seen(self, rows: Rows, purpose: str) -> None:
        if seen := int(np.isin(rows["key"], self.trained_on).sum()):
            raise InputError(f"Refusing to {purpose} {seen:,} rows that {self.folder.name} trained on.")

    def decide(self, rows: Rows, probabilities: Array) -> Decisions:
        """What this member would decide alone."""
        return apply_all(
            self.settings.postprocessors,
            rows,
            Decisions.most_likely(self.classes, probabilities, self.priors),
        )
