"""From files and settings to a checked recipe."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

import tomli_w

from aicd.core.errors import InputError
from aicd.recipe import consistency
from aicd.recipe.convert import Problems, structure, unstructure
from aicd.recipe.merging import Layers
from aicd.recipe.schema import FORMAT, Recipe

File = str | os.PathLike[str]
Overrides = Iterable[str] | Mapping[str, Any]


def check(recipe: File, *overlays: File, settings: Overrides = ()) -> Recipe:
    """Merge a recipe with its overlays and settings, or raise `InputError` with every mistake in them."""
    layers = Layers()
    for file in (recipe, *overlays):
        layers.add_file(file)
    layers.add_settings(settings)
    if layers.table.get("format", FORMAT) != FORMAT:
        problem = f"is {layers.table['format']}, and this aicd reads format {FORMAT}. Upgrade aicd."
        raise InputError(layers.locate(("format",), problem))
    try:
        checked = structure(layers.table, Recipe)
        if found := consistency.problems(checked):
            raise Problems(found)
    except Problems as error:
        raise InputError("\n".join(layers.locate(key, problem) for key, problem in error.problems)) from None
    return checked


def as_toml(recipe: Recipe) -> str:
    """The recipe with every default written out, so that it means the same in a later release."""
    return tomli_w.dumps(unstructure(recipe))
