"""One interface for training either kind of member, epoch by epoch."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, cast

from aicd.core.events import note, progress
from aicd.core.interfaces import TokenEncoder
from aicd.core.plugin_calls import call_fit
from aicd.core.rows import Rows
from aicd.core.seeding import Seed
from aicd.detector.fitted import FittedModel
from aicd.detector.member import Model, Parts
from aicd.recipe.schema import Member, Optimizer
from aicd.training.starting import starting_model

if TYPE_CHECKING:
    from aicd.neural.gradient import GradientModel


class Learner(Protocol):
    epochs: int
    first_epoch: int
    """The epoch to start from: 1, or a later one after resuming."""

    def run_epoch(self, rows: Rows, epoch: int, description: str) -> float | None:
        """Learn from an epoch's rows, and return their mean loss if it is known."""


class _OneFit:
    epochs = first_epoch = 1

    def __init__(self, model: FittedModel, seed: Seed) -> None:
        self.model, self.seed = model, seed

    def run_epoch(self, rows: Rows, epoch: int, description: str) -> None:
        if self.model.head.learns:
            with progress(description):
                self.model.fit(rows, self.seed.rng())


def new_model(member: Member, class_count: int, seed: Seed, rows: Rows | None = None) -> Model:
    """Return the member's untrained model, with any token encoder and `features` encoder fitted on `rows`."""
    parts = Parts(encoder=member.encoder, head=member.head, chunker=member.chunker, features=member.features).fresh()
    # What a token encoder learns, such as a vocabulary, sets the shape of its network.
    if rows is not None and isinstance(parts.encoder, TokenEncoder) and not member.start_from:
        call_fit(parts.encoder, rows)
    model = starting_model(parts, class_count, int(seed / "weights"), member.start_from)
    if rows is not None and parts.features:
        cast("GradientModel", model).fit_features(rows, int(seed / "features"))
    return model


@contextmanager
def learning(
    model: Model, optimizer: Optimizer, epochs: int, seed: Seed, state: Path, rows: Rows | None = None
) -> Iterator[Learner]:
    """Yield the model's learner. A gradient model saves to `state` if interrupted. A fitted model has one epoch."""
    if isinstance(model, FittedModel):
        yield _OneFit(model, seed)
        return
    from aicd.training.loop import GradientLoop

    loop = GradientLoop(cast("GradientModel", model), optimizer, epochs, seed, state, rows)
    note(f"Training {state.stem} on {loop.device}, in {loop.precision}.")
    try:
        yield loop
    except KeyboardInterrupt:
        if loop.save():
            note(f"Saved {state.stem} in epoch {loop.position.epoch}, after step {loop.position.step:,}.")
        raise
