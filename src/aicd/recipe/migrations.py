"""The format versions of stored files, and the code that opens files from earlier versions of aicd."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli

from aicd.core.errors import InputError

RECIPE_FORMAT = 1
RUN_FORMAT = 1
COURSE_FORMAT = 1
DECISIONS_FORMAT = 1
DETECTOR_FORMAT = 2
"""Format 1 has a checksum for each file but `detector.json`. Format 2 adds that one, and the plugins' versions."""

_KEYS_OF_A_STORED_RECIPE = {"format", "notice", "seed", "classes", "human", "augmenters", "postprocessors"}


def with_first_defaults(recipe: Mapping[str, Any]) -> Mapping[str, Any]:
    """Return a run's stored recipe with the defaults that applied when it ran.

    A stored recipe lists every default, so one without `keep_groups_apart` ran before that setting existed.
    """
    splits = recipe.get("splits")
    if recipe.keys() >= _KEYS_OF_A_STORED_RECIPE and isinstance(splits, dict):
        return {**recipe, "splits": {"keep_groups_apart": False} | splits}
    return recipe


def predates_own_checksum(manifest: Mapping[str, Any]) -> bool:
    return manifest["format"] == 1 and "checksum" not in manifest


def check_classes_against_run(detector: Path, settings: Mapping[str, Any]) -> None:
    """Check a format 1 detector's classes against its run's recipe, since no checksum protects its manifest."""
    run = detector.resolve().parent
    if detector.resolve().name == "detector" and (run / "metrics.json").is_file() and (run / "recipe.toml").is_file():
        recipe = tomli.loads((run / "recipe.toml").read_text(encoding="utf-8-sig"))
        if settings["classes"] != {"names": recipe["classes"], "human": recipe["human"]}:
            raise InputError("it is damaged: the classes in detector.json are not those in its run's recipe.toml.")
