"""The parts that a plugin can supply.

Source -> rows -> Augmenter -> Sampler -> Encoder -> Head -> probabilities -> Ensembler -> PostProcessor
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Protocol, Self

import attrs
import numpy as np

from aicd.core.component import Component, non_negative
from aicd.core.decisions import Decisions
from aicd.core.examples import Examples, Features
from aicd.core.objectives import Objective
from aicd.core.rows import Array, Rows

if TYPE_CHECKING:
    import torch


@attrs.define(kw_only=True, slots=False)
class Source(Component, ABC):
    """Where rows come from."""

    kind = "source"

    @abstractmethod
    def splits(self) -> Sequence[str]:
        """The names of the splits. Data without splits has a single one, called "train"."""

    @abstractmethod
    def read(self, split: str) -> Iterator[Rows]:
        """Yield a split's rows in batches, in their order. `label` may hold class names or ids."""

    def read_unlabelled(self, split: str) -> Iterator[Rows]:
        """Yield a split that may have no labels. The core keeps only its `code` and `language`."""
        return self.read(split)


@attrs.define(kw_only=True, slots=False)
class Encoder(Component, ABC):
    """Turns code into numbers. Subclass `FeatureEncoder` or `TokenEncoder`."""

    kind = "encoder"

    @property
    def learns(self) -> bool:
        """Whether it has a `fit` of its own, or holds an encoder that has."""
        return type(self).fit is not Encoder.fit or any(part.learns for part in self._inner_encoders())

    def prepare(self) -> None:
        """Fetch what training will need, or raise `InputError`. A run calls this before any training."""
        for part in self._inner_encoders():
            part.prepare()

    def fit(self, rows: Rows) -> None:
        """Learn from the training rows, if there is anything to learn, such as a vocabulary.

        A token encoder is fitted once, on the rows of its member's first phase, before `build` is called.
        """
        for part in self._inner_encoders():
            part.fit(rows)

    def fits(self, rows: Rows) -> Array:
        """For each row, whether it is short enough for the encoder to read all of it."""
        return np.ones(len(rows), dtype=bool)

    def seen_keys(self) -> Array:
        """The keys of the rows that the encoder learned from before this run, as far as they are known."""
        return np.concatenate([np.empty(0, dtype=np.uint64), *(part.seen_keys() for part in self._inner_encoders())])

    def _inner_encoders(self) -> list[Encoder]:
        return [part for part in self.parts().values() if isinstance(part, Encoder)]


@attrs.define(kw_only=True, slots=False)
class FeatureEncoder(Encoder):
    """Gives a feature vector for each row, for a `FittedHead`. It needs no torch."""

    @property
    def parallel(self) -> bool:
        """Whether large inputs go to worker processes, each with a pickled copy of the encoder."""
        return True

    @property
    def gives_class_scores(self) -> bool:
        """Whether its features are the log-probabilities of the rows' classes, which need no trained head."""
        return False

    @abstractmethod
    def encode(self, rows: Rows) -> Features:
        """The features, as an array of rows x features. A row's features must not depend on the other rows."""

    def describe(self, row: Rows, columns: Sequence[int]) -> Sequence[tuple[str, int | None]] | None:
        """Optional: for each feature column, a plain description and the line of `row` that shows it, if any."""
        return None


@attrs.define(kw_only=True, slots=False)
class TokenEncoder(Encoder):
    """Gives a vector for each token, for a `GradientHead`. The core trains, saves and restores the weights."""

    @property
    def overflows_in_fp16(self) -> bool:
        """Whether the model's values outgrow fp16, as T5's do, so that it must run in bf16 or fp32."""
        return False

    @abstractmethod
    def tokenize(self, rows: Rows) -> Sequence[Array]:
        """An array of token ids for each row. It holds at least one id, and no padding."""

    @abstractmethod
    def build(self) -> torch.nn.Module:
        """A torch module that takes `(ids, mask)` and returns the token states, as batch x tokens x width.

        `ids` and `mask` are batch x tokens, and are padded on the right. After `load`, the core fills in the saved
        weights, so `build` need only make a module of the right shape, and must download nothing.
        """

    def build_frozen(self) -> torch.nn.Module:
        """The module of `build`, for an encoder around this one that never trains its weights."""
        return self.build().requires_grad_(False)


@attrs.define(kw_only=True, slots=False)
class Head(Component, ABC):
    """Turns an encoder's output into class scores. Subclass `FittedHead` or `GradientHead`."""

    kind = "head"

    @property
    def learns(self) -> bool:
        """Whether it reads the train rows. If not, its encoder must give class scores."""
        return True


@attrs.define(kw_only=True, slots=False)
class FittedHead(Head):
    """A scikit-learn style classifier."""

    @abstractmethod
    def fit(self, examples: Examples, rng: np.random.Generator) -> None:
        """Learn from the examples' features, labels and weights."""

    @abstractmethod
    def predict_proba(self, features: Features) -> Array:
        """The probabilities, as rows x classes. Every class has a column, even one that training lacked."""

    def contributions(self, features: Features, human_id: int) -> tuple[Array, Array] | None:
        """Optional: for one row, the feature columns, and what each adds to the log-odds against human."""
        return None


@attrs.define(kw_only=True, slots=False)
class GradientHead(Head):
    """A head that is trained together with a `TokenEncoder`, by gradient descent."""

    objectives: dict[str, Objective] = attrs.field(factory=dict)

    @property
    def reads_first_token_only(self) -> bool:
        """If so, a run refuses an encoder whose first token can't see the later ones, such as a decoder."""
        return False

    @abstractmethod
    def build(self, width: int, class_count: int) -> torch.nn.Module:
        """A torch module that takes the encoder's `(states, mask)` and returns logits, as batch x classes."""

    def loss(self, logits: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
        """The loss of each row, not their mean. It is the cross-entropy by default."""
        from torch.nn.functional import cross_entropy

        return cross_entropy(logits, labels, reduction="none")


@attrs.define(kw_only=True, slots=False)
class Chunker(Component, ABC):
    """Lets a member learn from, and score, all of a row that is longer than its encoder reads."""

    kind = "chunker"

    @property
    def trains_together(self) -> bool:
        """Whether a gradient member's loss is that of each row's pooled chunks. If so, it must give `shares`.

        Otherwise each chunk is taught its row's label.
        """
        return False

    @abstractmethod
    def split(self, rows: Rows, encoder: Encoder) -> Rows:
        """Cut each row into one or more chunks, in order.

        A chunk has the columns `parent` (the position of its row in `rows`), `start_line` and `end_line`.
        """

    @abstractmethod
    def pool(self, chunks: Rows, probabilities: Array) -> Array:
        """Join the chunks' probabilities, given as chunks x classes, into those of their rows, as rows x classes."""

    def shares(self, chunks: Rows, probabilities: Array) -> Array:
        """Each chunk's share in its row's probabilities, where `pool` is a weighted mean. They add up to 1."""
        raise NotImplementedError("A chunker that trains a row's chunks together must give their `shares`.")


class Context(Protocol):
    """What the core offers to a component that annotates rows."""

    def losses(self, rows: Rows, *, epochs: int, max_rows: int | None = None) -> Array:
        """Train a throwaway copy of the member on up to `max_rows` rows, and return each row's cross-entropy."""


@attrs.define(kw_only=True, slots=False)
class PhaseComponent(Component, ABC):
    """The base of augmenters and samplers, which prepare the rows that a phase trains on."""

    def annotate(self, rows: Rows, context: Context) -> Rows:
        """Return the rows with any columns added. This runs before the phase's augmenters, so copies inherit them."""
        return rows


@attrs.define(kw_only=True, slots=False)
class Augmenter(PhaseComponent):
    """Adds or changes training rows."""

    kind = "augmenter"

    @abstractmethod
    def augment(self, rows: Rows, rng: np.random.Generator) -> Rows:
        """Return all the rows to train on, originals first. Copy with `rows.take(...).with_columns(code=...)`."""


@attrs.define(kw_only=True, slots=False)
class Sampler(PhaseComponent):
    """Chooses the rows of each epoch."""

    kind = "sampler"

    @abstractmethod
    def epochs(self, rows: Rows, rng: np.random.Generator) -> Iterator[Rows]:
        """Yield each epoch's rows in training order, without end. Rows may repeat or have a `weight`."""


@attrs.define(kw_only=True, slots=False)
class Ensembler(Component, ABC):
    """Joins the voters' probabilities. A voter is a checkpoint, named `member.phase.best` or `member.phase.latest`.

    The ensembler and the final post-processors learn from the tune rows. With `folds`, they also learn from
    out-of-fold scores of the train rows. Rows with the same value in the column `fold_by` go in the same fold.
    """

    kind = "ensembler"

    voters: tuple[str, ...] = ()
    folds: int = attrs.field(default=0, validator=non_negative)
    fold_by: str = "group"

    @property
    def learns(self) -> bool:
        """Whether `fit` reads labels. If so, it is given only rows that no voter has trained on."""
        return False

    def check_voters(self, voters: Sequence[str]) -> None:
        """Raise `SettingError` if the settings don't suit these voters."""

    def with_voters(self, kept: Sequence[str]) -> Self:
        """A copy for only these of its `voters`, since an overlay has removed the others' members or phases."""
        return attrs.evolve(self, voters=tuple(kept))

    def fit(self, rows: Rows, votes: Mapping[str, Array]) -> None:
        """Learn from the voters' probabilities on rows that they didn't train on."""

    @abstractmethod
    def combine(self, rows: Rows, votes: Mapping[str, Array]) -> Array:
        """The joined probabilities, as rows x classes. `votes` holds each voter's probabilities, in that shape."""

    def influence(self, row: Rows, votes: Mapping[str, Array]) -> Mapping[str, float]:
        """For one row, how much a change in each voter's log-odds moves the ensemble's."""
        return dict.fromkeys(votes, 1 / len(votes))

    def priors(self, voters: Mapping[str, Array]) -> Array:
        """How common `combine` assumes each class to be, given the class shares that each voter trained on."""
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
        """Whether `fit` reads labels. If so, it is given only rows that no voter has trained on."""
        return True

    @property
    def reverses(self) -> bool:
        """Whether it swaps human and machine, so that evidence for one becomes evidence for the other."""
        return False

    @property
    def false_positive_limit(self) -> float | None:
        """The largest share of human code that it may call `likely-machine`, or None if it gives no verdicts."""
        return None

    def fit(self, rows: Rows, decisions: Decisions) -> None:
        """Learn from decisions on rows that no voter trained on."""

    @abstractmethod
    def apply(self, rows: Rows, decisions: Decisions) -> Decisions:
        """Return new decisions, and leave the given ones unchanged. A row's result must not depend on other rows."""

    def summary(self) -> dict[str, float | bool | str]:
        """What was learned, for logs and reports."""
        return {}
