"""`aicd reproduce`: rerun a paper's table, and show the results beside the published figures.

A table is a CSV file. Its lines that start with # are its caption. Each row has a `name`, the `recipe` with any
overlays, and the `figure` to show, as a path within metrics.json. Any other column holds a published figure.
"""

import csv
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from aicd.core import processes
from aicd.core.errors import InputError, choices
from aicd.output.files import read_json, write_json
from aicd.recipe.loading import Layer, name_of
from aicd.recipe.merging import SHIPPED, Overrides
from aicd.training.sweeps import Variant, run_variants, spread

_OWN_COLUMNS = ("name", "recipe", "figure")


def reproduce(
    table: str | os.PathLike[str],
    *overlays: Layer,
    seeds: int | Iterable[int] = 1,
    settings: Overrides = (),
    data: Any = None,
    out: str | os.PathLike[str] | None = None,
) -> dict[str, Any]:
    """Run each recipe that the table names, on the same report rows, and return the table with the results.

    `overlays` and `settings` go between each row's recipe and that row's own overlays. A run that is already in `out`
    is not repeated.
    """
    caption, rows = _read(_find(table))
    systems = list(dict.fromkeys(tuple(row["recipe"].split()) for row in rows))
    variants = [Variant({"recipe": name_of(*it)}, (it[0], *overlays), it[1:], {}) for it in systems]
    # Tables share a folder, so that one can reuse the runs of another.
    folder = Path(out or Path("runs", "tables")).expanduser()
    sweep = run_variants(variants, seeds, settings, data, folder)
    results = []
    for row in rows:
        runs = sweep["points"][systems.index(tuple(row["recipe"].split()))]["runs"]
        values = [_metric_at(read_json(Path(run["folder"], "metrics.json")), row["figure"]) for run in runs]
        found = [value for value in values if value is not None]
        published = {column: text for column, text in row.items() if column not in _OWN_COLUMNS}
        ours = {"ours": spread(found) if found else None, "runs": [run["folder"] for run in runs]}
        results.append({"name": row["name"], "published": published} | ours)
    result = {key: sweep[key] for key in ("folder", "seeds", "report_rows")} | {"caption": caption, "rows": results}
    if processes.rank() == 0:
        write_json(folder / f"{Path(table).stem}.json", result)
    return result


def _find(name: str | os.PathLike[str]) -> Path:
    shipped = {file.stem: file for file in sorted(SHIPPED.glob("tables/*.csv"))}
    if (path := Path(name).expanduser()).is_file():
        return path
    if os.fspath(name) not in shipped:
        raise InputError(f"There is no file or shipped table called {name}. {choices(os.fspath(name), shipped)}")
    return shipped[os.fspath(name)]


def _read(path: Path) -> tuple[str, list[dict[str, str]]]:
    lines = path.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    rows = list(csv.DictReader((line for line in lines if not line.startswith("#")), restval=""))
    if not (rows and all(None not in row and all(row.get(it, "").strip() for it in _OWN_COLUMNS) for row in rows)):
        raise InputError(f"{path} is not a table of results. Each row needs a name, a recipe and a figure, in CSV.")
    return " ".join(line.lstrip("# ") for line in lines if line.startswith("#")), rows


def _metric_at(metrics: Any, path: str) -> float | None:
    """Return the number at a path such as history/0/loss, or None if the run lacks it, as after early stopping."""
    for key in path.strip().split("/"):
        entries = {str(number): it for number, it in enumerate(metrics)} if isinstance(metrics, list) else metrics
        metrics = entries.get(key) if isinstance(entries, dict) else None
    return metrics if isinstance(metrics, int | float) else None
