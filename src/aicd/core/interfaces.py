"""The parts that a plugin can supply.

Source -> rows -> Augmenter -> Sampler -> Encoder -> Head -> probabilities -> Ensembler -> PostProcessor
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Protocol

import attrs
import numpy as np

from aicd.core.component import Component, non_negative
from aicd.core.decisions import Decisions
from aicd.core.examples import Examples, Features
from aicd.core.rows import Array, Rows

if TYPE_CHECKING:
    import torch


@attrs.define(kw_only=True, slots=False)
class Source(Component, ABC):
    """Where rows come from."""

    kind = "source"

    @abstractmethod
    def splits(self) -> Sequence[str]:
        """The names of the splits. Data that has none is one split, "train"."""

    @abstractmethod
    def read(self, split: str) -> Iterator[Rows]:
        """A split's rows, in order and in batches. `label` may hold class names or ids."""


@attrs.define(kw_only=True, slots=False)
class Encoder(Component, ABC):
    """Turns code into numbers. Subclass `FeatureEncoder` or `TokenEncoder`."""

    kind = "encoder"

    def prepare(self) -> None:
        """Fetch what training will need, or raise `InputError`. A run calls this before any training."""
        for part in self.parts().values():
            if isinstance(part, Encoder):
                part.prepare()

    def fits(self, rows: Rows) -> Array:
        """For each row, whether the encoder reads all of it."""
        return np.ones(len(rows), dtype=bool)


@attrs.define(kw_only=True, slots=False)
class FeatureEncoder(Encoder):
    """Gives a feature vector per row, for a `FittedHead`. Needs no torch."""

    @property
    def parallel(self) -> bool:
        """Whether large inputs go to worker processes, each with a pickled copy of the encoder."""
        return True

    def fit(self, rows: Rows) -> None:
        """Learn from the training rows, if there is anything to learn."""

    @abstractmethod
    def encode(self, rows: Rows) -> Features:
        """Rows x features. A row's features must not depend on the other rows."""

    def describe(self, row: Rows, columns: Sequence[int]) -> Sequence[tuple[str, int | None]] | None:
        """For one row, these features in plain words, each with a line that shows it. Optional."""
        return None


@attrs.define(kw_only=True, slots=False)
class TokenEncoder(Encoder):
    """Gives a state per token, for a `GradientHead`. The core trains, saves and restores the weights."""

    @property
    def overflows_in_fp16(self) -> bool:
        return False

    @abstractmethod
    def tokenize(self, rows: Rows) -> Sequence[Array]:
        """Each row's token ids: at least one, and no padding."""

    @abstractmethod
    def build(self) -> torch.nn.Module:
        """A module from `(ids, mask)`, both batch x tokens and padded on the right, to the token states.

        After `load`, only its shape matters, and it must download nothing.
        """


@attrs.define(kw_only=True, slots=False)
class Head(Component, ABC):
    """Turns an encoder's output into class scores. Subclass `FittedHead` or `GradientHead`."""

    kind = "head"


@attrs.define(kw_only=True, slots=False)
class FittedHead(Head):
    """A scikit-learn style classifier."""

    @abstractmethod
    def fit(self, examples: Examples, rng: np.random.Generator) -> None: ...

    @abstractmethod
    def predict_proba(self, features: Features) -> Array:
        """Rows x classes, with a column for every class of the task."""

    def contributions(self, features: Features, human_id: int) -> tuple[Array, Array] | None:
        """For one row, the columns that count, and what each adds to the log-odds against human. Optional."""
        return None


@attrs.define(kw_only=True, slots=False)
class GradientHead(Head):
    """A torch module and its loss."""

    @abstractmethod
    def build(self, width: int, class_count: int) -> torch.nn.Module:
        """A module from `(states, mask)` to logits."""

    def loss(self, logits: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
        """One loss per row."""
        from torch.nn.functional import cross_entropy

        return cross_entropy(logits, labels, reduction="none")


@attrs.define(kw_only=True, slots=False)
class Chunker(Component, ABC):
    """Lets a member learn from, and score, all of a row that is longer than its encoder reads."""

    kind = "chunker"

    @abstractmethod
    def split(self, rows: Rows, encoder: Encoder) -> Rows:
        """One or more chunks of each row, in order, with `parent` (its position), `start_line` and `end_line`."""

    @abstractmethod
    def pool(self, chunks: Rows, probabilities: Array) -> Array:
        """From chunks x classes to rows x classes."""


class Context(Protocol):
    """What the core offers to a component that annotates rows."""

    def losses(self, rows: Rows, *, epochs: int, max_rows: int | None = None) -> Array:
        """Train a throwaway copy of the member on up to `max_rows` rows, and give every row's cross-entropy."""


@attrs.define(kw_only=True, slots=False)
class PhaseComponent(Component, ABC):
    """A part that shapes a phase's rows."""

    def annotate(self, rows: Rows, context: Context) -> Rows:
        """Add columns to the original rows, before any augmenter runs. Copies inherit them."""
        return rows


@attrs.define(kw_only=True, slots=False)
class Augmenter(PhaseComponent):
    """Adds or changes training rows."""

    kind = "augmenter"

    @abstractmethod
    def augment(self, rows: Rows, rng: np.random.Generator) -> Rows:
        """All the rows to train on. Make a copy with `rows.take(...).with_columns(code=...)`."""


@attrs.define(kw_only=True, slots=False)
class Sampler(PhaseComponent):
    """Chooses the rows of each epoch."""

    kind = "sampler"

    @abstractmethod
    def epochs(self, rows: Rows, rng: np.random.Generator) -> Iterator[Rows]:
        """Endlessly yield an epoch's rows, in training order. They may repeat, or carry a `weight`."""


@attrs.define(kw_only=True, slots=False)
class Ensembler(Component, ABC):
    """Joins the probabilities of checkpoints, each named `member.phase.best` or `member.phase.latest`.

    With `folds`, it and the final post-processors also learn from out-of-fold scores of the train rows.
    Rows with one value of the column `fold_by` share a fold.
    """

    kind = "ensembler"

    voters: tuple[str, ...] = ()
    folds: int = attrs.field(default=0, validator=non_negative)
    fold_by: str = "group"

    @property
    def learns(self) -> bool:
        """Whether `fit` reads labels. If so, it is refused rows that a voter trained on."""
        return False

    def check_voters(self, voters: Sequence[str]) -> None:
        """Raise `SettingError` if the settings don't suit these voters."""

    def fit(self, rows: Rows, votes: Mapping[str, Array]) -> None:
        """Learn from the voters' probabilities on rows that they didn't train on."""

    @abstractmethod
    def combine(self, rows: Rows, votes: Mapping[str, Array]) -> Array:
        """Rows x classes."""

    def influence(self, row: Rows, votes: Mapping[str, Array]) -> Mapping[str, float]:
        """For one row, how much a change in each voter's log-odds moves the ensemble's."""
        return dict.fromkeys(votes, 1 / len(votes))

    def priors(self, voters: Mapping[str, Array]) -> Array:
        """The class shares that `combine` assumes, given those that each voter trained on."""
        return np.asarray(np.mean(list(voters.values()), axis=0))

    def summary(self) -> dict[str, float | bool | str]:
        """What was learned, for logs and reports."""
        return {}


@attrs.define(kw_only=True, slots=False)
class PostProcessor(Component, ABC):
    """Adjusts probabilities, or the decisions made from them."""

    kind = "postprocessor"

    @property
    def learns(self) -> bool:
        """Whether `fit` reads labels. If so, it is refused rows that a voter trained on."""
        return True

    @property
    def reverses(self) -> bool:
        """Whether it swaps human and machine, so that evidence for one becomes evidence for the other."""
        return False

    @property
    def false_positive_limit(self) -> float | None:
        """If it gives verdicts, the share of human code that `likely-machine` stays within."""
        return None

    def fit(self, rows: Rows, decisions: Decisions) -> None:
        """Learn from decisions on rows that no voter trained on."""

    @abstractmethod
    def apply(self, rows: Rows, decisions: Decisions) -> Decisions:
        """New decisions. A row's must not depend on the other rows."""

    def summary(self) -> dict[str, float | bool | str]:
        """What was learned, for logs and reports."""
        return {}
