"""Check that a run's data and models are available before it starts."""

import json
import os
import shlex
from collections.abc import Sequence

from aicd.core.errors import InputError
from aicd.core.plugin_calls import blaming, call
from aicd.recipe.loading import Layer
from aicd.recipe.merging import Overrides, setting_pairs
from aicd.recipe.schema import Recipe
from aicd.training.starting import prepare_member


def prepare_inputs(recipe: Recipe, layers: Sequence[Layer], settings: Overrides) -> None:
    """Find the data and prepare each encoder, or raise one `InputError` that names all that is missing."""
    problems: dict[str, InputError] = {}
    for key, member in {"data": None, **{f"members.{name}": it for name, it in recipe.members.items()}}.items():
        try:
            if member is None:
                call(recipe.data.splits)
            else:
                with blaming(member.encoder, "prepare"):
                    prepare_member(member, recipe.task)
        except InputError as error:
            problems[key] = error
    if not problems:
        return
    from aicd.neural.hub import ModelOutOfReach

    message = "\n".join(f"{key}: {error}" for key, error in problems.items())
    names = [os.fspath(layer) for layer in layers if isinstance(layer, str | os.PathLike)]
    if len(names) == len(layers) and any(isinstance(error, ModelOutOfReach) for error in problems.values()):
        message = f"The run can't start.\n{message}\n\n{_offline_advice(names, settings, 'data' in problems)}"
    raise InputError(message) from next(iter(problems.values()))


def _offline_advice(names: Sequence[str], settings: Overrides, lacks_data: bool) -> str:
    """Return advice that gives the user's own command, changed so that it downloads nothing."""
    # The overlay removes the members and the voters, so their settings must go too.
    dropped = ("members", "ensemble", *(["data.path"] if lacks_data else []))
    kept = [text for text in _as_texts(settings) if not text.startswith(dropped)]
    kept += ["data.path=FOLDER"] if lacks_data else []
    command = shlex.join(["aicd", "run", *names, "ngrams", *(word for text in kept for word in ("--set", text))])
    lines = ["This trains hashed n-grams for the same task, and downloads nothing:", f"  {command}"]
    if lacks_data:
        lines.append("FOLDER holds your train and validation files, each with a `code` and a `label` column.")
    if "small" not in names:
        lines.append("With `small` in place of `ngrams`, every phase runs on small encoders, which come from the Hub.")
    return "\n".join(lines)


def _as_texts(settings: Overrides) -> list[str]:
    pairs = ((key, str(value) if isinstance(value, os.PathLike) else value) for key, value in setting_pairs(settings))
    return [f"{key}={value if isinstance(value, str) else json.dumps(value, default=str)}" for key, value in pairs]
