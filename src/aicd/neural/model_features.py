"""The base of feature encoders that run whole pretrained models, which are never trained."""

from abc import abstractmethod
from functools import partial
from pathlib import Path
from typing import ClassVar

import attrs
import numpy as np
import torch

from aicd.core import processes
from aicd.core.component import Component, transient
from aicd.core.examples import Features
from aicd.core.interfaces import FeatureEncoder
from aicd.core.memo import once
from aicd.core.rows import Array, Rows
from aicd.neural.inference import run_network
from aicd.neural.loading import Dtype
from aicd.neural.pretrained import PretrainedEncoder


@attrs.define(kw_only=True, slots=False)
class ModelFeatures(FeatureEncoder):
    """Features from one or more frozen models, which read the tokens of the first."""

    copied_paths: ClassVar[tuple[str, ...]] = ("model",)

    model: str
    revision: str | None = None
    dtype: Dtype = "fp32"

    _models: list[PretrainedEncoder] = transient()
    _modules: list[torch.nn.Module] = transient()

    @abstractmethod
    def models(self) -> list[PretrainedEncoder]:
        """The models to run, not yet loaded."""

    @abstractmethod
    def network(self, modules: list[torch.nn.Module]) -> torch.nn.Module:
        """A module from `(ids, mask)` to each row's features, given the models' modules."""

    @property
    def parallel(self) -> bool:
        return False

    def parts(self) -> dict[str, Component]:
        return {f"model{number}": model for number, model in enumerate(self._loaded(), start=1)}

    def fits(self, rows: Rows) -> Array:
        return self._loaded()[0].fits(rows)

    def encode(self, rows: Rows) -> Features:
        run = partial(run_network, self.built(), self._loaded()[0])
        bases = tuple(model.frozen_base for model in self._loaded())
        # A cluster's processes must run the same rows, and each one's memo may fill at another time.
        if self.learns or not all(bases) or processes.count() > 1:
            return run(rows)
        # Each fold and phase builds the encoder anew, and would run the same models on the same rows.
        return np.stack(once((self.identity(saved=True), bases), rows, lambda new: list(map(np.copy, run(new)))))

    def save(self, folder: Path) -> None:
        self.built()  # Building is what tells each model where its weights are.
        super().save(folder)

    def load(self, folder: Path) -> None:
        super().load(folder)
        self.built()

    def _loaded(self) -> list[PretrainedEncoder]:
        self._models = self._models or self.models()
        return self._models

    def built(self) -> torch.nn.Module:
        """The network, whose models are loaded on first use."""
        if not self._modules:
            self.prepare()
            self._modules = [model.build_frozen() for model in self._loaded()]
        # A network may refer to its encoder. Keeping it would make a cycle, which holds the weights after their use.
        return self.network(self._modules)
