"""Before a run reads a row: are its data and its models within reach?"""

import json
import os
import shlex
from collections.abc import Mapping, Sequence

from aicd.core.errors import InputError
from aicd.recipe.loading import File, Overrides
from aicd.recipe.schema import Recipe


def prepare_inputs(recipe: Recipe, files: Sequence[File], settings: Overrides) -> None:
    """Find the data and prepare each encoder, or raise one `InputError` that names all that is missing."""
    problems: dict[str, InputError] = {}
    needs = {"data": recipe.data.splits} | {f"members.{key}": it.encoder.prepare for key, it in recipe.members.items()}
    for key, need in needs.items():
        try:
            need()
        except InputError as error:
            problems[key] = error
    if not problems:
        return
    from aicd.neural.hub import ModelOutOfReach

    message = "\n".join(f"{key}: {error}" for key, error in problems.items())
    if any(isinstance(error, ModelOutOfReach) for error in problems.values()):
        message = f"The run can't start.\n{message}\n\n{_way_forward(files, settings, 'data' in problems)}"
    raise InputError(message) from next(iter(problems.values()))


def _way_forward(files: Sequence[File], settings: Overrides, lacks_data: bool) -> str:
    """The user's own command, changed so that it downloads nothing."""
    names = [os.fspath(file) for file in files]
    # The overlay removes the members and the voters, so their settings must go too.
    dropped = ("members", "ensemble", *(["data.path"] if lacks_data else []))
    kept = [text for text in _as_texts(settings) if not text.startswith(dropped)]
    kept += ["data.path=FOLDER"] if lacks_data else []
    command = shlex.join(["aicd", "run", *names, "ngrams", *(word for text in kept for word in ("--set", text))])
    lines = ["This trains hashed n-grams for the same task, and downloads nothing:", f"  {command}"]
    if lacks_data:
        lines.append("FOLDER holds your train and validation files, each with a `code` and a `label` column.")
    if "small" not in names:
        lines.append("With `small` in place of `ngrams`, every phase runs on small encoders, if the Hub gives those.")
    return "\n".join(lines)


def _as_texts(settings: Overrides) -> list[str]:
    if not isinstance(settings, Mapping):
        return list(settings)
    return [f"{key}={json.dumps(value, default=os.fspath)}" for key, value in settings.items()]
