"""Load and validate a recipe from files and settings."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import attrs
import tomli_w

from aicd.core.errors import InputError
from aicd.core.plugin_calls import blaming
from aicd.recipe import consistency, unlabelled
from aicd.recipe.convert import Problems, structure, unstructure
from aicd.recipe.merging import Layers, Overrides
from aicd.recipe.migrations import RECIPE_FORMAT
from aicd.recipe.objects import as_settings, data_settings
from aicd.recipe.schema import Recipe

Layer = str | os.PathLike[str] | Mapping[str, Any] | Recipe
"""A recipe or an overlay: a file, a shipped recipe's name, or the same tables as a dict."""


@blaming()
def check(recipe: Layer, *overlays: Layer, settings: Overrides = (), data: Any = None) -> Recipe:
    """Merge a recipe with its overlays and settings, or raise `InputError` with every mistake in them.

    `data` takes the place of the recipe's own. It is a path, a source, or a table or a dict of tables in memory.
    """
    layers = Layers()
    for layer in (recipe, *overlays):
        if isinstance(layer, str | os.PathLike):
            layers.add_file(layer)
        elif isinstance(layer, Mapping | Recipe):
            layers.add(as_settings(layer), "the recipe")
        else:
            raise InputError(
                f"A recipe is a file, a name or a dict, not a {type(layer).__name__}. Data goes in `data=`."
            )
    if data is not None:
        layers.add({"data": data_settings(data)}, "data=")
    layers.add_settings(settings)
    if layers.table.get("format", RECIPE_FORMAT) != RECIPE_FORMAT:
        problem = f"is {layers.table['format']}, and this aicd reads format {RECIPE_FORMAT}. Upgrade aicd."
        raise InputError(layers.locate(("format",), problem))
    try:
        checked = _without_removed_voters(structure(layers.table, Recipe), layers)
        if found := consistency.problems(checked) or list(unlabelled.problems(checked)):
            raise Problems(found)
    except Problems as error:
        raise InputError("\n".join(layers.locate(key, problem) for key, problem in error.problems)) from None
    return checked


def _without_removed_voters(recipe: Recipe, layers: Layers) -> Recipe:
    """Drop the voters whose member or phase a layer has removed, unless a remaining member would be left with none."""

    def is_removed(voter: str) -> bool:
        member, phase, *_ = *voter.split("."), ""
        if member not in recipe.members:
            return layers.has_set(("members", member))
        return phase not in recipe.members[member].phases and layers.has_set(("members", member, "phases", phase))

    voters = recipe.ensemble.voters
    kept = [voter for voter in voters if not is_removed(voter)]
    voting = {voter.partition(".")[0] for voter in kept}
    if (
        not kept
        or len(kept) == len(voters)
        or any(it.partition(".")[0] in recipe.members.keys() - voting for it in voters)
    ):
        return recipe
    return attrs.evolve(recipe, ensemble=recipe.ensemble.with_voters(kept))


def name_of(*layers: Layer) -> str:
    """Return a name for a recipe with its overlays, made from their file names."""
    return "-".join(Path(layer).stem for layer in layers if isinstance(layer, str | os.PathLike)) or "recipe"


def as_toml(recipe: Recipe) -> str:
    """Return the recipe as TOML with every default written out, so that it means the same in a later release."""
    return tomli_w.dumps(unstructure(recipe))
