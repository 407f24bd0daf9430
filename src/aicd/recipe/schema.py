"""The settings of a recipe. docs/recipes.md explains each."""

from collections.abc import Iterator
from typing import Any, Literal, cast

import attrs

from aicd.core import registry
from aicd.core.component import Component, fraction, non_negative, positive
from aicd.core.interfaces import (
    Augmenter,
    Chunker,
    Encoder,
    Ensembler,
    FeatureEncoder,
    Head,
    PostProcessor,
    Sampler,
    Source,
)
from aicd.core.rows import Classes
from aicd.recipe.migrations import RECIPE_FORMAT


def _default(role: str) -> Any:
    return attrs.field(factory=lambda: registry.default(role)(), metadata={"default": role})


@attrs.frozen(kw_only=True)
class Splits:
    """The splits to train, tune and report on, and their sizes."""

    train: str = "train"
    tune: str | None = None
    report: str | None = None
    unlabelled: str | None = None
    tune_share: float = attrs.field(default=0.2, validator=fraction)
    report_share: float = attrs.field(default=0.1, validator=fraction)
    keep_groups_apart: bool = True
    max_train: int | None = attrs.field(default=None, validator=positive)
    max_tune: int | None = attrs.field(default=None, validator=positive)
    max_report: int | None = attrs.field(default=None, validator=positive)
    max_unlabelled: int | None = attrs.field(default=None, validator=positive)
    seed: int | None = attrs.field(default=None, validator=non_negative)
    """The seed for splitting and sampling the rows. By default it is the recipe's seed."""


@attrs.frozen(kw_only=True)
class Optimizer:
    """The settings of AdamW and of the batches, for a gradient member."""

    learning_rate: float = attrs.field(default=2e-5, validator=positive)
    head_learning_rate: float | None = attrs.field(default=None, validator=positive)
    layer_decay: float = attrs.field(default=1.0, validator=[fraction, positive])
    weight_decay: float = attrs.field(default=0.01, validator=non_negative)
    batch_size: int = attrs.field(default=32, validator=positive)
    micro_batch_size: int = attrs.field(default=32, validator=positive)
    schedule: Literal["linear", "constant", "cosine"] = "linear"
    warmup_share: float = attrs.field(default=0.1, validator=fraction)
    max_grad_norm: float = attrs.field(default=1.0, validator=positive)
    precision: Literal["auto", "fp32", "bf16", "fp16"] = "auto"
    compile: bool = False


@attrs.frozen(kw_only=True)
class Monitor:
    """How each epoch is evaluated on the tune rows."""

    metric: Literal["macro_f1", "accuracy", "log_loss"] = "macro_f1"
    patience: int | None = attrs.field(default=None, validator=positive)
    postprocessors: dict[str, PostProcessor] = attrs.field(factory=dict)


@attrs.frozen(kw_only=True)
class Phase:
    splits: tuple[Literal["train", "tune", "unlabelled"], ...] = ("train",)
    where: dict[str, tuple[str, ...]] = attrs.field(factory=dict)
    without: dict[str, dict[str, tuple[str, ...]]] = attrs.field(factory=dict)
    epochs: int = attrs.field(default=1, validator=positive)
    start_from: Literal["best", "latest"] = "best"
    learning_rate: float | None = attrs.field(default=None, validator=positive)
    augmenters: dict[str, Augmenter] = attrs.field(factory=dict)
    sampler: Sampler = _default("sampler")
    monitor: Monitor = attrs.field(factory=Monitor)


def _with_main(phases: dict[str, Phase]) -> dict[str, Phase]:
    """Put the default phase first if the first phase is self-training, which needs a model for its pseudo-labels."""
    needs_guesses = any("unlabelled" in phase.splits for phase in list(phases.values())[:1])
    return {"main": Phase()} | phases if needs_guesses else phases


@attrs.frozen(kw_only=True)
class Member:
    encoder: Encoder
    head: Head
    chunker: Chunker | None = None
    features: FeatureEncoder | None = None
    """Features that a gradient member reads beside its encoder's embedding."""
    start_from: str | None = None
    """A run, a detector or a checkpoint's folder, whose weights a gradient member starts with."""
    optimizer: Optimizer = attrs.field(factory=Optimizer)
    phases: dict[str, Phase] = attrs.field(factory=lambda: {"main": Phase()}, converter=_with_main)

    def splits_seen(self, phase: str) -> set[str]:
        """Return the splits that the member has trained on by the end of `phase`."""
        so_far = list(self.phases.values())[: list(self.phases).index(phase) + 1]
        return {split for earlier in so_far for split in earlier.splits}


@attrs.frozen(kw_only=True)
class Recipe:
    format: int = RECIPE_FORMAT
    notice: str = ""
    seed: int = attrs.field(default=0, validator=non_negative)
    classes: tuple[str, ...] = ("human", "machine")
    human: str = "human"
    data: Source
    splits: Splits = attrs.field(factory=Splits)
    augmenters: dict[str, Augmenter] = attrs.field(factory=dict)
    members: dict[str, Member]
    ensemble: Ensembler = _default("ensembler")
    postprocessors: dict[str, PostProcessor] = attrs.field(factory=dict)
    recall_on: dict[str, dict[str, tuple[str, ...]]] = attrs.field(factory=dict)

    @property
    def task(self) -> Classes:
        return Classes(self.classes, self.human)

    @property
    def trains(self) -> bool:
        """Whether any member learns. If none does, the recipe only calibrates."""
        return any(member.head.learns for member in self.members.values())

    @property
    def voters(self) -> tuple[str, ...]:
        """The checkpoints that vote: by default, the best of each member's last phase."""
        return self.ensemble.voters or tuple(
            f"{name}.{list(member.phases)[-1]}.best" for name, member in self.members.items()
        )

    def voters_that_saw(self, split: str) -> list[str]:
        phases = {voter: voter.split(".") for voter in self.voters}
        return [
            voter for voter, (member, phase, _) in phases.items() if split in self.members[member].splits_seen(phase)
        ]


def components(settings: object, key: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Component]]:
    """Yield every component nested in the settings, with its key."""
    if isinstance(settings, Component):
        yield key, settings
    if attrs.has(type(settings)):
        fields = attrs.fields(cast(Any, type(settings)))
        settings = {field.name: getattr(settings, field.name) for field in fields if field.init}
    if isinstance(settings, dict):
        for name, value in settings.items():
            yield from components(value, (*key, name))
