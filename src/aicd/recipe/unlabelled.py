"""Checks on how a recipe uses its unlabelled rows."""

from collections.abc import Iterator

from aicd.core.shift import AdaptingPostProcessor
from aicd.recipe.consistency import Problem
from aicd.recipe.schema import Recipe

_NO_ROWS = "needs unlabelled rows. Name their split in `splits.unlabelled`."


def problems(recipe: Recipe) -> Iterator[Problem]:
    yield from _phase_problems(recipe)
    adapting = None
    for name, postprocessor in recipe.postprocessors.items():
        if adapting and postprocessor.learns and postprocessor.false_positive_limit is None:
            yield ("postprocessors", name), f"is fitted on the tune rows, and would undo {adapting}. Put it earlier."
        if isinstance(postprocessor, AdaptingPostProcessor):
            adapting = name
            if not recipe.splits.unlabelled:
                yield ("postprocessors", name), _NO_ROWS


def _phase_problems(recipe: Recipe) -> Iterator[Problem]:
    for member_name, member in recipe.members.items():
        for position, (name, phase) in enumerate(member.phases.items()):
            here = ("members", member_name, "phases", name)
            if "unlabelled" in phase.splits and not recipe.splits.unlabelled:
                yield (*here, "splits"), _NO_ROWS
            if "unlabelled" in phase.splits and not position:
                yield (*here, "splits"), "needs an earlier phase, which guesses the labels of the unlabelled rows."
            voting = [voter.split(".")[1] for voter in recipe.voters if voter.split(".")[0] == member_name]
            if "unlabelled" in phase.splits and voting and not set(voting) & set(list(member.phases)[position:]):
                advice = f"Put {member_name}.{name}.best in `ensemble.voters`."
                yield here, f"would change nothing, since the member votes only from earlier phases. {advice}"
            for key, postprocessor in phase.monitor.postprocessors.items():
                if isinstance(postprocessor, AdaptingPostProcessor):
                    problem = "learns from unlabelled rows, so it goes among the recipe's own `postprocessors`."
                    yield (*here, "monitor", "postprocessors", key), problem
