"""A member's initial weights: its encoder's pretrained ones, or those of a member that an earlier run saved."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, cast

import numpy as np

from aicd.core.errors import InputError
from aicd.core.events import note
from aicd.core.interfaces import GradientHead
from aicd.core.rows import Array, Classes
from aicd.detector.member import Model, Parts, create_model
from aicd.detector.saved_members import find_member
from aicd.recipe.convert import flatten, unstructure
from aicd.recipe.schema import Member

if TYPE_CHECKING:
    from aicd.neural.gradient import GradientModel


def starting_model(parts: Parts, class_count: int, seed: int, start_from: str | None) -> Model:
    if start_from:
        parts.encoder.load(find_member(start_from).checkpoint.folder / "encoder")
    model = create_model(parts, class_count, seed=seed)
    if isinstance(parts.head, GradientHead):
        if start_from:
            _take_saved_weights(cast("GradientModel", model), start_from)
        cast("GradientModel", model).refuse_blind_head()
    return model


def prepare_member(member: Member, classes: Classes) -> None:
    """Fetch what the member needs, and raise `InputError` early for anything that would stop its training."""
    if member.start_from:
        _refuse_other_member(member, member.start_from, classes)
    else:
        member.encoder.prepare()
    if member.features:
        member.features.prepare()
    # An encoder that learns can't be built yet, so its head is checked when its training starts.
    if isinstance(member.head, GradientHead) and member.head.reads_first_token_only and not member.encoder.learns:
        starting_model(Parts(encoder=member.encoder, head=member.head).fresh(), len(classes), 0, member.start_from)


def starting_point(member: Member) -> Path | None:
    """Return the folder of the saved member that this one starts from, or None."""
    return find_member(member.start_from).checkpoint.folder if member.start_from else None


def seen_before(members: Iterable[Member]) -> Array:
    """Return the keys of the rows that these members learned from before this run."""
    keys = [np.empty(0, dtype=np.uint64)]
    for member in members:
        keys.append(find_member(member.start_from).seen_keys if member.start_from else member.encoder.seen_keys())
        keys += [member.features.seen_keys()] if member.features else []
    return np.unique(np.concatenate(keys))


def _refuse_other_member(member: Member, name: str, classes: Classes) -> None:
    saved = find_member(name).checkpoint
    theirs, ours = (flatten(unstructure(it, saved=True)) for it in (saved.settings.parts.encoder, member.encoder))
    for key in ours:
        # These decide what the weights mean. The others, such as max_length and dropout, may change.
        if key.rpartition(".")[2] in ("type", "rank", "alpha", "targets", "dtype") and ours[key] != theirs.get(key):
            raise InputError(f"The member in {name} has encoder.{key} = {theirs.get(key)!r}, not {ours[key]!r}.")
    if saved.classes.names != classes.names and set(saved.classes.names) == set(classes.names):
        raise InputError(f"The member in {name} has its classes in the order {', '.join(saved.classes.names)}.")


def _take_saved_weights(model: "GradientModel", name: str) -> None:
    from aicd.neural.gradient import WEIGHTS
    from aicd.neural.weights import read_weights, set_weights, weights_of

    saved = find_member(name).checkpoint
    weights = read_weights(saved.folder / WEIGHTS)
    if type(saved.settings.parts.head) is not type(model.head) or len(saved.classes) != model.class_count:
        note(f"The member in {name} has another head or other classes, so only its encoder is kept.")
        weights |= {f"head.{key}": tensor for key, tensor in weights_of(model.network.head).items()}
    if saved.settings.parts.features:
        note(f"The member in {name} also reads `features`. What it learned from those is not kept.")
    set_weights(model.network, weights)
