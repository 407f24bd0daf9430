"""Resume an unfinished run, and reuse the identical members of finished runs."""

import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import attrs
import tomli

from aicd.core import processes
from aicd.core.errors import InputError
from aicd.core.events import note
from aicd.neural import cluster
from aicd.output.files import read_json, remove, replacing, write_json
from aicd.recipe.convert import flatten
from aicd.recipe.loading import as_toml, check
from aicd.recipe.schema import Recipe
from aicd.training.runs.folder import holds_training

_INPUTS = "checkpoints/inputs.json"


def with_rows_as_started(work: Path, recipe: Recipe) -> Recipe:
    """Return the recipe to resume with. A run that began with groups spanning its splits keeps that setting."""
    if holds_training(work) and not check(work / "recipe.toml").splits.keep_groups_apart:
        return attrs.evolve(recipe, splits=attrs.evolve(recipe.splits, keep_groups_apart=False))
    return recipe


def refuse_changed_recipe(work: Path, recipe: str) -> None:
    """Raise `InputError` if the settings differ from the unfinished run's, except for the micro-batch size."""
    if holds_training(work):
        # Checking the stored recipe fills in the settings that aicd has gained since.
        old, new = (flatten(tomli.loads(it)) for it in (as_toml(check(work / "recipe.toml")), recipe))
        for key in old | new:
            if old.get(key) != new.get(key) and not key.endswith(".micro_batch_size"):
                raise InputError(
                    f"Can't resume {work}: {key} was {old.get(key)!r}, and is now {new.get(key)!r}. "
                    "Change it back, or use --overwrite in place of --resume to start again."
                )


def prepare(work: Path, recipe: str, inputs: Mapping[str, Any], *, resume: bool, reuse: bool) -> None:
    """Set up the work folder, keeping any reusable checkpoints. `inputs` holds the data's and members' hashes."""
    if processes.rank() == 0:
        if resume and holds_training(work):
            earlier = read_json(work / _INPUTS)
            if earlier["data"] != inputs["data"]:
                raise InputError(f"Can't resume {work}: its data has changed. Use --overwrite to start again.")
            # A member whose code changed before resuming is a mix of old and new, so later runs must not reuse it.
            unchanged = {name: it for name, it in inputs["members"].items() if earlier["members"].get(name) == it}
            inputs = {**inputs, "members": unchanged}
            remove(work / "metrics.json")
            remove(work / "detector")
        else:
            shutil.rmtree(work)
            work.mkdir()
        with replacing(work / "recipe.toml") as draft:
            draft.write_text(recipe, encoding="utf-8")
        write_json(work / _INPUTS, inputs)
        if reuse and not holds_training(work):
            _copy_same_members(work, recipe, inputs["members"])
    _share_checkpoints(work)


def _copy_same_members(work: Path, recipe: str, wanted: Mapping[str, str]) -> None:
    """Copy identical members from the finished runs beside this one, except from a run of the same recipe.

    Someone who runs an unchanged recipe again means to train it again.
    """
    wanted = dict(wanted)
    for run in sorted(path.parent for path in work.parent.glob("*/metrics.json")):
        trained: dict[str, str] = {}
        with suppress(OSError, ValueError, KeyError):
            trained = read_json(run / _INPUTS)["members"] if (run / "recipe.toml").read_text("utf-8") != recipe else {}
        for member in [name for name in wanted if trained.get(name) == wanted[name]]:
            note(
                f"Reusing the member {member} of {run}, which was trained the same way. --retrain would train it anew."
            )
            # The logs mark a phase as finished, so they are copied last.
            for path in sorted(run.glob(f"checkpoints/{member}.*"), key=lambda it: it.suffix == ".json"):
                with replacing(work / "checkpoints" / path.name) as draft:
                    shutil.copytree(path, draft) if path.is_dir() else shutil.copyfile(path, draft)
            del wanted[member]


def _share_checkpoints(work: Path) -> None:
    """Copy rank 0's checkpoints to every other process."""
    first, has_some = cluster.gather((work, holds_training(work)))[0]
    if has_some and not all(cluster.gather(first.is_dir())):
        raise InputError(f"Every machine must see {first} to reuse its checkpoints. Share it, or add --retrain.")
    if has_some and processes.rank():
        shutil.copytree(first / "checkpoints", work / "checkpoints")
    cluster.gather(None)
