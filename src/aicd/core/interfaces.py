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
    """Reads a data set's rows."""

    kind = "source"

    @abstractmethod
    def splits(self) -> Sequence[str]:
        """Return the names of the splits. Data without splits has a single one, called "train"."""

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
        """Whether it overrides `fit`, or contains an encoder that does."""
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
        """Return whether each row is short enough for the encoder to read without truncation."""
        return np.ones(len(rows), dtype=bool)

    def seen_keys(self) -> Array:
        """Return the keys of the rows that the encoder is known to have trained on before this run."""
        return np.concatenate([np.empty(0, dtype=np.uint64), *(part.seen_keys() for part in self._inner_encoders())])

    def _inner_encoders(self) -> list[Encoder]:
        return [part for part in self.parts().values() if isinstance(part, Encoder)]


@attrs.define(kw_only=True, slots=False)
class FeatureEncoder(Encoder):
    """Computes a feature vector for each row, for a `FittedHead`. It needs no torch."""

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
        """Return the features, as an array of rows x features. A row's features must not depend on other rows."""

    def describe(self, row: Rows, columns: Sequence[int]) -> Sequence[tuple[str, int | None]] | None:
        """Optionally return a description of each feature column, and the line of `row` that shows it, if any."""
        return None


@attrs.define(kw_only=True, slots=False)
class TokenEncoder(Encoder):
    """Computes a vector for each token, for a `GradientHead`. The core trains, saves and restores the weights."""

    @property
    def overflows_in_fp16(self) -> bool:
        """Whether the model's activations overflow fp16, as T5's do, so that it must run in bf16 or fp32."""
        return False

    @abstractmethod
    def tokenize(self, rows: Rows) -> Sequence[Array]:
        """Return an array of token ids for each row, with at least one id and no padding."""

    @abstractmethod
    def build(self) -> torch.nn.Module:
        """Return a torch module that maps `(ids, mask)` to the token states, as batch x tokens x width.

        `ids` and `mask` are batch x tokens, and are padded on the right. After `load`, the core fills in the saved
        weights, so `build` need only make a module of the right shape, and must download nothing.
        """

    def build_frozen(self) -> torch.nn.Module:
        """Return the module of `build` with frozen weights, for a wrapping encoder that doesn't train them."""
        return self.build().requires_grad_(False)


@attrs.define(kw_only=True, slots=False)
class Head(Component, ABC):
    """Turns an encoder's output into class scores. Subclass `FittedHead` or `GradientHead`."""

    kind = "head"

    @property
    def learns(self) -> bool:
        """Whether it is trained. If not, its encoder must give class scores."""
        return True


@attrs.define(kw_only=True, slots=False)
class FittedHead(Head):
    """A scikit-learn style classifier."""

    @abstractmethod
    def fit(self, examples: Examples, rng: np.random.Generator) -> None:
        """Learn from the examples' features, labels and weights."""

    @abstractmethod
    def predict_proba(self, features: Features) -> Array:
        """Return the probabilities, as rows x classes. Every class has a column, even one that training lacked."""

    def contributions(self, features: Features, human_id: int) -> tuple[Array, Array] | None:
        """Optionally return one row's feature columns, and what each adds to the log-odds of not being human."""
        return None


@attrs.define(kw_only=True, slots=False)
class GradientHead(Head):
    """A head that is trained together with a `TokenEncoder`, by gradient descent."""

    objectives: dict[str, Objective] = attrs.field(factory=dict)

    @property
    def reads_first_token_only(self) -> bool:
        """Whether it uses only the first token's state. If so, a run refuses causal encoders, such as decoders."""
        return False

    @abstractmethod
    def build(self, width: int, class_count: int) -> torch.nn.Module:
        """Return a torch module that maps the encoder's `(states, mask)` to logits, as batch x classes."""

    def loss(self, logits: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
        """Return the loss of each row, not their mean. The default is cross-entropy."""
        from torch.nn.functional import cross_entropy

        return cross_entropy(logits, labels, reduction="none")


@attrs.define(kw_only=True, slots=False)
class Chunker(Component, ABC):
    """Splits rows that are too long for a member's encoder into chunks, and pools the chunks' probabilities."""

    kind = "chunker"

    @property
    def trains_together(self) -> bool:
        """Whether a gradient member's loss is computed on each row's pooled chunks. If so, `shares` is required.

        Otherwise each chunk is a training example with its row's label.
        """
        return False

    @abstractmethod
    def split(self, rows: Rows, encoder: Encoder) -> Rows:
        """Cut each row into one or more chunks, in order.

        A chunk has the columns `parent` (the position of its row in `rows`), `start_line` and `end_line`.
        """

    @abstractmethod
    def pool(self, chunks: Rows, probabilities: Array) -> Array:
        """Pool the chunks' probabilities, given as chunks x classes, and return the rows', as rows x classes."""

    def shares(self, chunks: Rows, probabilities: Array) -> Array:
        """Return each chunk's weight in `pool`, which must be a weighted mean. A row's weights sum to 1."""
        raise NotImplementedError("A chunker that trains a row's chunks together must give their `shares`.")


class Context(Protocol):
    """The services that the core offers to a component's `annotate` method."""

    def losses(self, rows: Rows, *, epochs: int, max_rows: int | None = None) -> Array:
        """Train a temporary copy of the member on up to `max_rows` rows, and return each row's cross-entropy."""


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
        """Yield each epoch's rows in training order, indefinitely. Rows may repeat or have a `weight`."""


@attrs.define(kw_only=True, slots=False)
class Ensembler(Component, ABC):
    """Combines the voters' probabilities. A voter is a checkpoint: `member.phase.best` or `member.phase.latest`.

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
        """Return a copy with only these `voters`. It is called when an overlay removes members or phases."""
        return attrs.evolve(self, voters=tuple(kept))

    def fit(self, rows: Rows, votes: Mapping[str, Array]) -> None:
        """Learn from the voters' probabilities on rows that they didn't train on."""

    @abstractmethod
    def combine(self, rows: Rows, votes: Mapping[str, Array]) -> Array:
        """Return the combined probabilities, as rows x classes. `votes` holds each voter's, in the same shape."""

    def influence(self, row: Rows, votes: Mapping[str, Array]) -> Mapping[str, float]:
        """Return how much a change in each voter's log-odds changes the ensemble's, for one row."""
        return dict.fromkeys(votes, 1 / len(votes))

    def priors(self, voters: Mapping[str, Array]) -> Array:
        """Return the class priors that `combine` assumes, given the class shares that each voter trained on."""
        return np.asarray(np.mean(list(voters.values()), axis=0))

    def summary(self) -> dict[str, float | bool | str]:
        """Return the fitted parameters, for logs and reports."""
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
        """The limit on the false-positive rate of `likely-machine`, or None if it gives no verdicts."""
        return None

    def fit(self, rows: Rows, decisions: Decisions) -> None:
        """Learn from decisions on rows that no voter trained on."""

    @abstractmethod
    def apply(self, rows: Rows, decisions: Decisions) -> Decisions:
        """Return new decisions, and leave the given ones unchanged. A row's result must not depend on other rows."""

    def summary(self) -> dict[str, float | bool | str]:
        """Return the fitted parameters, for logs and reports."""
        return {}
