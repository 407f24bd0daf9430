"""`aicd audit`, of a detector on labelled data or of a recipe by retraining."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from typing import Any, ParamSpec

import numpy as np

from aicd.code.length import filled_lines
from aicd.core.errors import InputError, unknown
from aicd.core.events import Warnings, listening, note, progress
from aicd.core.rows import Rows, positions_by_cell
from aicd.detector.saved import DEFAULT, Detector, load
from aicd.evaluation.audit.figures import figures
from aicd.evaluation.audit.folds import left_out
from aicd.evaluation.audit.rewrites import RewriteTally, scored
from aicd.evaluation.audit.trivial import trivial_rules
from aicd.recipe.loading import Layer, check, name_of
from aicd.recipe.merging import Overrides
from aicd.recipe.tables import open_table
from aicd.training.labels import IN_COMMAND
from aicd.training.roles import load_roles, read_split
from aicd.training.splitting import cap

Arguments = ParamSpec("Arguments")

REWRITTEN_ROWS = 1000
_DEFAULT_COLUMNS = ("language", "source", "group")
_MAX_LISTED_VALUES = 40
_LENGTHS = {"under 10 lines": 10, "10 to 29 lines": 30, "30 to 99 lines": 100, "100 to 299 lines": 300}


def _keeping_warnings(audit: Callable[Arguments, dict[str, Any]]) -> Callable[Arguments, dict[str, Any]]:
    """Add the audit's `warnings` to its result, since whoever reads the page has not seen the terminal."""

    @wraps(audit)
    def run(*arguments: Arguments.args, **options: Arguments.kwargs) -> dict[str, Any]:
        with listening(warnings := Warnings()):
            return audit(*arguments, **options) | {"warnings": warnings.messages}

    return run


@_keeping_warnings
def audit_detector(
    data: Any,
    detector: Detector | str | os.PathLike[str] = DEFAULT,
    *,
    by: Sequence[str] = (),
    rewritten_rows: int = REWRITTEN_ROWS,
    split: str | None = None,
    **table_settings: Mapping[str, str | Sequence[str]] | str | None,
) -> dict[str, Any]:
    """Return a detector's metrics on a labelled table, by slice and after rewrites of the code.

    Rows that the detector was trained or tuned on are left out.
    """
    detector = detector if isinstance(detector, Detector) else load(detector)
    rows = read_split(*open_table(data, split, **table_settings), detector.task, IN_COMMAND)
    seen = detector.has_seen(rows)
    if seen.all():
        raise InputError("The detector was trained or tuned on every one of these rows. Audit it on others.")
    if seen.any():
        found = f"The detector was trained or tuned on {seen.sum():,} of the {len(rows):,} rows"
        note(f"{found}, which are left out.", warning=True)
    rows = scored(detector, rows.take(~seen))
    columns, tally = _columns(rows, by), RewriteTally()
    tally.add(detector, cap(rows, rewritten_rows, np.random.default_rng(0)))
    sections = [{"left_out": None} | _section(rows, columns)]
    return _result(detector.name, rows, sections, tally) | {"seen_rows": int(seen.sum())}


@_keeping_warnings
def audit_recipe(
    recipe: Layer,
    *overlays: Layer,
    settings: Overrides = (),
    data: Any = None,
    by: Sequence[str] = (),
    folds: int | None = None,
    rewritten_rows: int = REWRITTEN_ROWS,
) -> dict[str, Any]:
    """Cross-validate a recipe on its train and tune rows, and return the metrics.

    For each column in `by`, a row is scored by a detector that was trained without that row's value of the column.
    """
    checked = check(recipe, *overlays, settings=settings, data=data)
    roles = load_roles(checked)
    rows = Rows.concat([roles.train, roles.tune])
    columns, tally, sections = _columns(rows, by), RewriteTally(), []
    for column in columns:
        parts = []
        for detector, held in left_out(checked, rows, len(roles.tune) / len(rows), column, folds):
            parts.append(scored(detector, held))
            if column == columns[-1]:
                share = round(rewritten_rows * len(held) / len(rows))
                tally.add(detector, cap(parts[-1], share, np.random.default_rng(0)))
        if not parts:
            raise InputError(f"The recipe can't be trained with any {column} left out. Choose other columns with --by.")
        shown = [name for name in dict.fromkeys([column, "source", "language"]) if name in rows]
        sections.append({"left_out": column} | _section(Rows.concat(parts), shown))
    return _result(name_of(recipe), rows, sections, tally)


def _columns(rows: Rows, by: Sequence[str]) -> list[str]:
    columns = [
        "group" if name == "owner" and name not in rows else name for name in ([by] if isinstance(by, str) else by)
    ]
    for name in columns:
        if name not in rows:
            raise InputError(f"--by names an {unknown('column', name, rows.columns)}")
        if len(set(rows[name])) < 2:
            raise InputError(f"Every row has the same {name}, so none can be left out.")
    return columns or [name for name in _DEFAULT_COLUMNS if len(set(rows.get(name, ""))) > 1]


def _section(rows: Rows, columns: Sequence[str]) -> dict[str, Any]:
    lines = [filled_lines(code) for code in rows.code]
    lengths = np.searchsorted(list(_LENGTHS.values()), lines, side="right")
    names = np.array([*_LENGTHS, "300 lines or more"])
    slices = {"length": {str(names[at]): lengths == at for at in np.unique(lengths)}}
    for column in columns:
        cells = sorted(positions_by_cell(rows.cells([column])), key=lambda cell: str(rows[column][cell[0]]))
        if 1 < len(cells) <= _MAX_LISTED_VALUES:
            slices[column] = {str(rows[column][cell[0]]) or "(none)": cell for cell in cells}
    results: dict[str, dict[str, Any]] = {name: {} for name in (*columns, "length") if name in slices}
    with progress("Resampling groups", sum(map(len, slices.values()))) as advance:
        for name, values in slices.items():
            for value, chosen in values.items():
                results[name][value] = figures(rows.take(chosen))
                advance(1)
    return {"all": figures(rows), "slices": results}


def _result(name: str, rows: Rows, sections: list[dict[str, Any]], tally: RewriteTally) -> dict[str, Any]:
    can_flag = any(section["all"]["can_flag"] for section in sections)
    if not can_flag:
        note(
            "The detector has no threshold at which it calls code likely-machine, so it can flag nothing.", warning=True
        )
    return {
        "name": name,
        "can_flag": can_flag,
        "classes": list(rows.classes.names),
        "rows": len(rows),
        "sections": sections,
        "rewrites": tally.counts(),
        "trivial_rules": trivial_rules(rows),
    }
