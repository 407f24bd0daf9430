"""`aicd sweep`: a recipe under several seeds and settings, all scored on the same report rows."""

import json
import math
import os
import re
import statistics
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from itertools import product, starmap
from pathlib import Path
from typing import Any, NamedTuple

from aicd.core import processes
from aicd.core.errors import InputError
from aicd.core.events import note
from aicd.output.files import read_json, write_json
from aicd.recipe.convert import unstructure
from aicd.recipe.loading import Layer, as_toml, check, name_of
from aicd.recipe.merging import Overrides, as_layer, setting_pairs
from aicd.recipe.objects import as_settings
from aicd.recipe.schema import Recipe
from aicd.training.columns import column_uses
from aicd.training.roles import load_roles
from aicd.training.runs.provenance import code_fingerprint, provenance
from aicd.training.runs.running import run
from aicd.training.starting import seen_before

DEFAULT_SEEDS = 3
MAX_RUNS = 1000
SUMMARY = "sweep.json"

OVERLAY, NO_OVERLAY = "overlay", "none"

_NAME_CHARACTERS = 60


class Variant(NamedTuple):
    """One version of a recipe among those that are compared."""

    shown: Mapping[str, Any]
    """The settings that distinguish it, for the results and for its folders' names."""
    shared: Sequence[Layer]
    """The recipe, and the overlays that every variant has."""
    overlays: Sequence[Layer]
    changes: Mapping[str, Any]

    def inputs(self, fixed: Sequence[tuple[str, Any]], seed: int) -> tuple[list[Layer], list[tuple[str, Any]]]:
        """Return one run's layers and settings. What varies comes last, so that no fixed setting overrides it."""
        own = [*self.changes.items(), ("seed", seed)]
        if not self.overlays:
            return [*self.shared], [*fixed, *own]
        return [*self.shared, *starmap(as_layer, fixed), *self.overlays], own


def sweep(
    recipe: Layer,
    *overlays: Layer,
    grid: Mapping[str, Iterable[Any]] | None = None,
    seeds: int | Iterable[int] = DEFAULT_SEEDS,
    settings: Overrides = (),
    data: Any = None,
    out: str | os.PathLike[str] | None = None,
) -> dict[str, Any]:
    """Run each combination of the `grid`'s values with each seed, and return the content of `sweep.json`.

    The grid's key "overlay" takes overlays, each alone or in a list, and "none". They override `settings`. `seeds` is a
    list, or a number of seeds counted up from the recipe's own. A run that is already in `out` is not repeated.
    """
    variants = []
    for point in _points(grid or {}):
        changes = {key: value for key, value in point.items() if key != OVERLAY}
        variants.append(Variant(point, (recipe, *overlays), _overlays_in(point.get(OVERLAY)), changes))
    folder = Path(out or Path("runs", f"{name_of(recipe, *overlays)}-sweep")).expanduser()
    return run_variants(variants, seeds, settings, data, folder)


def run_variants(
    variants: Sequence[Variant], seeds: int | Iterable[int], settings: Overrides, data: Any, folder: Path
) -> dict[str, Any]:
    """Run each variant with each seed, on the first one's report rows. Write `sweep.json`, and return its content."""
    fixed = setting_pairs(settings)
    base = check(*variants[0].shared, settings=fixed, data=data)
    fixed.append(("splits.seed", base.seed if base.splits.seed is None else base.splits.seed))
    seeds = _seeds(base, seeds, len(variants))
    plans = [[variant.inputs(fixed, seed) for seed in seeds] for variant in variants]
    # Every recipe is checked before the first one trains, so that a mistake doesn't show hours later.
    recipes = [[check(*layers, settings=changed, data=data) for layers, changed in row] for row in plans]
    inputs = _input_fingerprints([row[0] for row in recipes])
    _refuse_other_use(folder)
    results: list[dict[str, Any]] = []
    for index, variant in enumerate(variants):
        shown = unstructure(as_settings(variant.shown))
        runs: list[dict[str, Any]] = []
        for checked, (layers, changed) in zip(recipes[index], plans[index], strict=True):
            place = folder / _folder_name(shown, checked, inputs[index])
            is_done = (place / "metrics.json").is_file()
            position = f"Run {index * len(seeds) + len(runs) + 1} of {len(variants) * len(seeds)}"
            note(f"{position}, {place.name}{', is done already' if is_done else ''}.")
            if is_done:
                metrics = read_json(place / "metrics.json")
            else:
                metrics = run(*layers, settings=changed, data=data, out=place, resume=True).metrics
            runs.append({"folder": str(place)} | {key: metrics[key] for key in ("seed", "macro_f1", "accuracy")})
        results.append({"settings": shown, "runs": runs} | _figures(runs, results[0]["runs"] if results else None))
    summary = {"folder": str(folder), "seeds": seeds, "report_rows": metrics["rows"], "points": results}
    if processes.rank() == 0:
        write_json(folder / SUMMARY, summary)
    return summary


def _points(grid: Mapping[str, Iterable[Any]]) -> list[dict[str, Any]]:
    """Return each combination of the grid's values."""
    axes = {}
    for key, values in grid.items():
        if key == "seed":
            raise InputError("The grid can't hold `seed`. List the seeds with --seeds, such as --seeds 1,2,3.")
        axes[key] = list(values) if isinstance(values, Iterable) and not isinstance(values, str | Mapping) else []
        if not axes[key]:
            raise InputError(f"The grid's {key} needs a list of one or more values, not {values!r}.")
        if key == OVERLAY:
            axes[key] = [it or NO_OVERLAY for it in axes[key]]
    _refuse_too_many(math.prod(map(len, axes.values())))
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def _overlays_in(value: Any) -> list[Layer]:
    return [it for it in (value if isinstance(value, list | tuple) else [value]) if it and it != NO_OVERLAY]


def _seeds(base: Recipe, seeds: int | Iterable[int], variants: int) -> list[int]:
    chosen = list(dict.fromkeys(as_settings(list(seeds)))) if isinstance(seeds, Iterable) else None
    count = len(chosen) if chosen is not None else as_settings(seeds)
    if not isinstance(count, int) or count < 1:
        raise InputError("A sweep needs at least one seed.")
    _refuse_too_many(count * variants)
    return chosen or list(range(base.seed, base.seed + count))


def _refuse_too_many(runs: int) -> None:
    if runs > MAX_RUNS:
        raise InputError(f"That would be {runs:,} runs, and a sweep takes up to {MAX_RUNS:,}. Use fewer values.")


def _input_fingerprints(recipes: Sequence[Recipe]) -> list[list[Any]]:
    """Return the hashes of each recipe's data and code, and check that all have the same report rows."""
    read: list[tuple[tuple[Any, ...], Any]] = []
    inputs, first_report = [], None
    for recipe in recipes:
        seen = seen_before(recipe.members.values()).tobytes()
        # Reading the rows also checks the columns that settings name, so those are part of the key.
        key = (recipe.data, recipe.splits, recipe.task, list(column_uses(recipe)), recipe.trains, seen)
        data = next((found for earlier, found in read if earlier == key), None)
        if data is None:
            roles = load_roles(recipe)
            data, report = provenance(recipe, roles)["data"], roles.report["key"].tolist()
            first_report = first_report or report
            if not report:
                raise InputError("A sweep needs report rows, and the recipe keeps none. See its `splits`.")
            if report != first_report:
                raise InputError("The grid changes the report rows, so its scores could not be compared.")
            read.append((key, data))
        inputs.append([data, code_fingerprint(recipe)])
    return inputs


def _refuse_other_use(folder: Path) -> None:
    if folder.is_file() or (folder / "metrics.json").exists():
        raise InputError(f"{folder} is a file or a run, and a sweep needs a folder for its runs. Choose another --out.")


def _folder_name(point: Mapping[str, Any], recipe: Recipe, inputs: list[Any]) -> str:
    """Return a run's folder name. It ends in a hash of the recipe, data and code, so a stale run is never reused."""
    words = [f"{key.rpartition('.')[2]}={it['type'] if _is_component(it) else it}" for key, it in point.items()]
    label = re.sub(r"[^\w=.+-]+", "_", "-".join(words), flags=re.ASCII)[:_NAME_CHARACTERS]
    digest = sha256(json.dumps([as_toml(recipe), inputs]).encode()).hexdigest()[:8]
    return "-".join(filter(None, [label, f"seed{recipe.seed}", digest]))


def _is_component(value: Any) -> bool:
    return isinstance(value, dict) and "type" in value


def _figures(runs: list[dict[str, Any]], baseline: list[dict[str, Any]] | None) -> dict[str, Any]:
    """Return each metric's mean and spread over seeds. The gain over `baseline` is paired by seed."""
    figures: dict[str, Any] = {key: spread([it[key] for it in runs]) for key in ("macro_f1", "accuracy")}
    gains = [ours["macro_f1"] - theirs["macro_f1"] for ours, theirs in zip(runs, baseline or (), strict=False)]
    return figures | {"gain": spread(gains) if gains else None}


def spread(values: list[float]) -> dict[str, float | None]:
    deviation = statistics.stdev(values) if len(values) > 1 else None
    return {"mean": statistics.fmean(values), "std": deviation, "min": min(values), "max": max(values)}
