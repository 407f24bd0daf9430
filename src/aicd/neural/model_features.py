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
    """Computes features with one or more frozen models, which all use the first one's tokenizer."""

    copied_paths: ClassVar[tuple[str, ...]] = ("model",)

    model: str
    revision: str | None = None
    dtype: Dtype = "fp32"

    _models: list[PretrainedEncoder] = transient()
    _modules: list[torch.nn.Module] = transient()

    @abstractmethod
    def models(self) -> list[PretrainedEncoder]:
        """Return the models to run, not yet loaded."""

    @abstractmethod
    def network(self, modules: list[torch.nn.Module]) -> torch.nn.Module:
        """Return a module that maps `(ids, mask)` to each row's features, given the models' modules."""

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
        # A cluster's processes must run the same rows, and their caches may differ, so they skip the cache.
        if self.learns or not all(bases) or processes.count() > 1:
            return run(rows)
        # Each fold and phase builds a new encoder, which would otherwise run the same models on the same rows.
        return np.stack(once((self.identity(saved=True), bases), rows, lambda new: list(map(np.copy, run(new)))))

    def save(self, folder: Path) -> None:
        self.built()  # Building records where each model's weights come from.
        super().save(folder)

    def load(self, folder: Path) -> None:
        super().load(folder)
        self.built()

    def _loaded(self) -> list[PretrainedEncoder]:
        self._models = self._models or self.models()
        return self._models

    def built(self) -> torch.nn.Module:
        """Return the network, and load its models on first use."""
        if not self._modules:
            self.prepare()
            self._modules = [model.build_frozen() for model in self._loaded()]
        # The network isn't cached: it may refer to its encoder, and that cycle would keep the weights in memory.
        return self.network(self._modules)
