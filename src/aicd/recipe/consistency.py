"""Checks that a recipe's settings are consistent with each other."""

import re
from collections.abc import Iterator

from aicd.core.errors import SettingError, unknown
from aicd.core.interfaces import FeatureEncoder, FittedHead, GradientHead, TokenEncoder
from aicd.recipe.merging import Key
from aicd.recipe.schema import Member, Monitor, Recipe, components

Problem = tuple[Key, str]


def problems(recipe: Recipe) -> list[Problem]:
    if found := list(_class_problems(recipe)):
        return found
    if not recipe.members:
        return [(("members",), "needs at least one member.")]
    for key, component in components(recipe):
        try:
            component.check(recipe.task)
        except SettingError as error:
            found.append(((*key, error.key), error.problem))
        found += [(key, problem) for problem in component.unsavable()]
    found += _split_problems(recipe)
    found += _name_problems(("members",), list(recipe.members))
    found += _name_problems(("postprocessors",), list(recipe.postprocessors))
    for name, member in recipe.members.items():
        found += _member_problems(("members", name), member, recipe.classes)
    if all(member.phases and "." not in name + "".join(member.phases) for name, member in recipe.members.items()):
        found += _voter_problems(recipe)
    return found


def _class_problems(recipe: Recipe) -> Iterator[Problem]:
    if len({name.lower() for name in recipe.classes}) < max(len(recipe.classes), 2):
        yield ("classes",), "needs two or more different names."
    elif recipe.human not in recipe.classes:
        yield ("human",), unknown("class", recipe.human, recipe.classes)


def _split_problems(recipe: Recipe) -> Iterator[Problem]:
    splits = recipe.splits
    if recipe.ensemble.folds == 1:
        yield ("ensemble", "folds"), "must be 0, or 2 or more."
    if splits.tune == splits.train:
        yield ("splits", "tune"), "is also the train split. Leave it out, and `tune_share` sets rows aside."
    if splits.report and splits.report in (splits.train, splits.tune):
        yield (
            ("splits", "report"),
            "is also trained or tuned on. Leave it out, and `report_share` sets rows aside.",
        )


def _name_problems(key: Key, names: list[str]) -> Iterator[Problem]:
    for name in names:
        if not re.fullmatch(r"[\w-]+", name):
            yield (*key, name), "is used as a folder's name, so it takes only letters, digits, _ and -."


def _member_problems(key: Key, member: Member, classes: tuple[str, ...]) -> Iterator[Problem]:
    if isinstance(member.encoder, TokenEncoder) and not isinstance(member.head, GradientHead):
        yield (*key, "head"), "takes features, but the encoder gives token states. Try 'first_token'."
    if isinstance(member.encoder, FeatureEncoder) and not isinstance(member.head, FittedHead):
        yield (*key, "head"), "takes token states, but the encoder gives features. Try 'logistic'."
    if not member.head.learns and not (
        isinstance(member.encoder, FeatureEncoder) and member.encoder.gives_class_scores
    ):
        yield (*key, "head"), "is not trained, so it needs an encoder that gives class scores. Try 'logistic'."
    if member.start_from and not isinstance(member.head, GradientHead):
        yield (*key, "start_from"), "is for gradient members. The encoder 'detector' builds on any saved detector."
    if member.features and not isinstance(member.head, GradientHead):
        yield (*key, "features"), "is for gradient members. The encoder 'joined' puts feature encoders side by side."
    if member.chunker and member.chunker.trains_together and not isinstance(member.head, GradientHead):
        yield (*key, "chunker"), "can train a row's chunks together only in a gradient member."
    if not member.phases:
        yield (*key, "phases"), "needs at least one phase."
    yield from _name_problems((*key, "phases"), list(member.phases))
    for name, phase in member.phases.items():
        here = (*key, "phases", name)
        yield from _name_problems((*here, "monitor", "postprocessors"), list(phase.monitor.postprocessors))
        filters = {("where",): phase.where} | {("without", rule): it for rule, it in phase.without.items()}
        for inner, columns in filters.items():
            for label in set(columns.get("label", ())) - set(classes):
                yield (*here, *inner, "label"), unknown("class", label, classes)
        if not phase.splits:
            yield (*here, "splits"), "needs at least one split."
        if "tune" in member.splits_seen(name) and phase.monitor != Monitor():
            yield (
                (*here, "monitor"),
                "would be fitted on the tune rows, which the member has trained on by then.",
            )


def _voter_problems(recipe: Recipe) -> Iterator[Problem]:
    checkpoints = [
        f"{name}.{phase}.{which}"
        for name, member in recipe.members.items()
        for phase in member.phases
        for which in ("best", "latest")
    ]
    for voter in recipe.voters:
        if voter not in checkpoints:
            yield ("ensemble", "voters"), unknown("checkpoint", voter, checkpoints)
    try:
        recipe.ensemble.check_voters(recipe.voters)
    except SettingError as error:
        yield ("ensemble", error.key), error.problem
    if len(set(recipe.voters)) < len(recipe.voters):
        yield ("ensemble", "voters"), "names a checkpoint twice."
