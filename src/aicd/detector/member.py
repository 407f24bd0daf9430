"""The base class of a member's model, which is either fitted or trained by gradient descent."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, Literal, cast

import attrs
import numpy as np

from aicd.core import registry
from aicd.core.component import Component
from aicd.core.errors import needing_extra
from aicd.core.interfaces import Chunker, Encoder, FeatureEncoder, Head, TokenEncoder
from aicd.core.lines import LineEncoder
from aicd.core.plugin_calls import call, call_for_probabilities
from aicd.core.rows import Array, Rows


@attrs.frozen(kw_only=True)
class Parts:
    """The components that make up one member's model."""

    encoder: Encoder
    head: Head
    chunker: Chunker | None = None
    features: FeatureEncoder | None = None

    def fresh(self) -> "Parts":
        return attrs.evolve(self, **{name: cast(Any, part).fresh() for name, part in self.named().items()})

    def named(self) -> dict[str, Component]:
        return {name: part for name, part in attrs.asdict(self, recurse=False).items() if part}


class Model(ABC):
    """An encoder and a head that score rows, chunk by chunk if there is a chunker."""

    def __init__(self, parts: Parts, class_count: int) -> None:
        self.parts = parts
        self.class_count = class_count

    @abstractmethod
    def score(self, rows: Rows) -> Array:
        """Return the class probabilities of one or more rows, without chunking."""

    def predict_proba(self, rows: Rows) -> Array:
        if not len(rows):
            return np.empty((0, self.class_count))
        if not self.parts.chunker:
            return self.score(rows)
        chunks = call(self.parts.chunker.split, rows, self.parts.encoder)
        shape = len(rows), self.class_count
        return call_for_probabilities(self.parts.chunker.pool, chunks, self.score(chunks), shape=shape)

    def score_in(self, precision: Literal["fp32", "int8"]) -> None:  # noqa: B027
        """Score in this precision from now on, if the model has a choice."""

    @property
    def pools_in_training(self) -> bool:
        return bool(self.parts.chunker and self.parts.chunker.trains_together)

    def as_examples(self, rows: Rows) -> Rows:
        """Return the rows to train on. With a chunker these are the chunks, which share their row's weight equally."""
        if not self.parts.chunker:
            return rows
        chunks = call(self.parts.chunker.split, rows, self.parts.encoder)
        return chunks.with_columns(weight=chunks.weights / np.bincount(chunks["parent"])[chunks["parent"]])

    def save(self, folder: Path) -> None:
        for name, part in self.parts.named().items():
            call(part.save, folder / name)


def create_model(parts: Parts, class_count: int, *, seed: int = 0, saved: Path | None = None) -> Model:
    """Return a new model to train or, with `saved`, the model in that folder."""
    if saved:
        for name, part in parts.named().items():
            part.load(saved / name)
    if not isinstance(parts.encoder, TokenEncoder):
        from aicd.detector.by_line import LineModel
        from aicd.detector.fitted import FittedModel

        return (LineModel if isinstance(parts.encoder, LineEncoder) else FittedModel)(parts, class_count)
    with needing_extra("neural", "A gradient member"):
        model: Model = registry.default("gradient_model")(parts, class_count, seed, saved)
    return model
