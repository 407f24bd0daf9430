"""A recipe cut to a few steps of every phase, with its real models, lengths and data."""

import attrs

from aicd.recipe.schema import Member, Recipe

NOTICE = "This is a trial of a few steps. Its scores mean nothing."


def as_trial(recipe: Recipe) -> Recipe:
    members = {name: _shortened(member) for name, member in recipe.members.items()}
    largest_batch = max(member.optimizer.batch_size for member in members.values())
    rows = max(2 * largest_batch, 4 * len(recipe.classes), 32)
    splits = attrs.evolve(recipe.splits, max_train=rows, max_tune=rows // 2, max_report=rows // 2)
    return attrs.evolve(recipe, notice=NOTICE, members=members, splits=splits)


def _shortened(member: Member) -> Member:
    # Memory depends on the micro-batch alone, so one of those per step tests it fully.
    batch_size = min(member.optimizer.batch_size, member.optimizer.micro_batch_size)
    return attrs.evolve(
        member,
        optimizer=attrs.evolve(member.optimizer, batch_size=batch_size),
        phases={name: attrs.evolve(phase, epochs=1) for name, phase in member.phases.items()},
    )
