"""A trial run: a step or two of every phase, with the recipe's real models, lengths and data."""

import attrs

from aicd.recipe.schema import Member, Recipe

NOTICE = "This is a trial of a few steps. Its scores mean nothing."
_MIN_TRAIN_ROWS = 32


def as_trial(recipe: Recipe) -> Recipe:
    """Return the recipe with one epoch in each phase, and just enough rows to fill a micro-batch."""
    members = {name: _shortened(member) for name, member in recipe.members.items()}
    largest_batch = max(member.optimizer.batch_size for member in members.values())
    rows = max(largest_batch, 2 * len(recipe.classes), _MIN_TRAIN_ROWS)
    splits = attrs.evolve(recipe.splits, max_train=rows, max_tune=rows // 2, max_report=rows // 2)
    splits = attrs.evolve(splits, max_unlabelled=rows) if splits.unlabelled else splits
    return attrs.evolve(recipe, notice=NOTICE, members=members, splits=splits)


def _shortened(member: Member) -> Member:
    # A larger batch only repeats the same pass, so each step takes one micro-batch.
    batch_size = min(member.optimizer.batch_size, member.optimizer.micro_batch_size)
    return attrs.evolve(
        member,
        optimizer=attrs.evolve(member.optimizer, batch_size=batch_size),
        phases={name: attrs.evolve(phase, epochs=1) for name, phase in member.phases.items()},
    )
