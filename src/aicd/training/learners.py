"""One pass of learning, for either kind of member."""

from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from aicd.data.rows import Rows
from aicd.events import progress
from aicd.models.base import Model, Parts, create_model
from aicd.models.fitted import FittedModel
from aicd.recipe.schema import Member, Optimizer
from aicd.seeding import Seed

if TYPE_CHECKING:
    from aicd.models.gradient import GradientModel

Learner = Callable[[Rows, int, str], float | None]
"""Learns from an epoch's rows, given its number (from 1) and a description. Gives the mean loss, if known."""


def new_model(member: Member, class_count: int, seed: Seed) -> Model:
    chunker = member.chunker and member.chunker.fresh()
    parts = Parts(encoder=member.encoder.fresh(), head=member.head.fresh(), chunker=chunker)
    return create_model(parts, class_count, seed=int(seed / "weights"))


def learner_for(model: Model, optimizer: Optimizer, epochs: int, seed: Seed) -> tuple[Learner, int]:
    """The model's learner, and how many epochs it takes: a fitted member takes one."""
    if isinstance(model, FittedModel):

        def fit(rows: Rows, epoch: int, description: str) -> None:
            with progress(description):
                model.fit(rows, seed.rng())

        return fit, 1
    from aicd.training.loop import GradientLoop

    return GradientLoop(cast("GradientModel", model), optimizer, epochs, seed).run_epoch, epochs
