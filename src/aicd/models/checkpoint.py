"""A member as it stood after an epoch, in a folder of its own."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

import attrs
import numpy as np

from aicd.data.rows import Array, Classes, Rows
from aicd.decisions import Decisions
from aicd.errors import InputError
from aicd.files import read_json, write_json
from aicd.interfaces import PostProcessor
from aicd.models.base import Model, Parts, create_model
from aicd.models.postprocessing import apply_all, load_all, save_all
from aicd.recipe.convert import structure, unstructure

_SETTINGS = "checkpoint.json"
TRAINED_ON = "trained_on.npy"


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
    def write(folder: Path, model: Model, settings: Settings, trained_on: Array) -> None:
        folder.mkdir(parents=True)
        model.save(folder)
        save_all(settings.postprocessors, folder)
        np.save(folder / TRAINED_ON, trained_on)
        write_json(folder / _SETTINGS, portable(unstructure(settings)))

    @cached_property
    def model(self) -> Model:
        return self.load_model()

    def load_model(self) -> Model:
        """A model that this checkpoint doesn't keep in memory."""
        parts = Parts(**{name: part.fresh() for name, part in self.settings.parts.named().items()})  # type: ignore[arg-type]
        return create_model(parts, len(self.classes), saved=self.folder)

    @cached_property
    def encoder_is_stateless(self) -> bool:
        """Whether the encoder saved nothing, so that its settings say all about it."""
        return not (self.folder / "encoder").exists()

    @property
    def trained_on(self) -> Array:
        """The keys of the rows that this member had learned from."""
        return np.asarray(np.load(self.folder / TRAINED_ON, allow_pickle=False))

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


def portable(table: Any) -> Any:
    """Settings with each absolute path cut to its last name. What it pointed to is saved with the model."""
    if isinstance(table, Mapping):
        return {name: portable(value) for name, value in table.items()}
    if isinstance(table, list):
        return [portable(value) for value in table]
    if isinstance(table, str) and (PurePosixPath(table).is_absolute() or PureWindowsPath(table).is_absolute()):
        return PureWindowsPath(table).name or table
    return table
