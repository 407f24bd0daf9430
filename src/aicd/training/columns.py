"""Checks that the columns and values that settings refer to exist in the data."""

from collections.abc import Iterable, Iterator, Sequence

from aicd.code.languages import EXTENSIONS
from aicd.core.component import ColumnUse
from aicd.core.errors import InputError, unknown
from aicd.core.events import note
from aicd.core.interfaces import PhaseComponent
from aicd.core.rows import Rows
from aicd.recipe.schema import Phase, Recipe, components
from aicd.training.augmenting import AUGMENTER


def check_against_data(recipe: Recipe, splits: Sequence[Rows]) -> None:
    """Check every setting against whole splits, since a fold or a sample may lack a value by chance."""
    columns = dict.fromkeys(name for rows in splits for name in rows.columns)
    problems = []
    for use in column_uses(recipe):
        if use.column in columns or use.column == AUGMENTER:
            known = _known_values(recipe, splits, use.column) if use.values else []
            strays = [value for value in use.values if value not in known]
            problems += [f"{use.setting}: {unknown(f'`{use.column}` value', value, known)}" for value in strays]
        elif use.column != "language" and not _may_add_columns(recipe):
            problems.append(f"{use.setting}: {unknown('column', use.column, columns)}")
    if problems:
        raise InputError("\n".join(problems))


def check_calibration_columns(recipe: Recipe, train: Rows, tune: Rows) -> None:
    """Check the final post-processors' columns once the augmenters have added theirs, before any member trains."""
    columns = tune.columns | (train.columns if recipe.ensemble.folds else {})
    for use in _component_uses({"postprocessors": recipe.postprocessors}):
        if use.column not in columns:
            advice = " Only train rows have it, so set `ensemble.folds`." if use.column in train else ""
            raise InputError(f"{use.setting}: {unknown('column', use.column, columns)}{advice}")


def check_added_values(uses: Iterable[ColumnUse], rows: Rows, before: Rows, *, whole: bool) -> None:
    """Check the values named in columns that `rows` has and `before` lacks, since a component added them.

    Unless the rows are the `whole` train split, a value may be missing by chance, which gives only a warning.
    """
    for use in uses:
        if use.values and use.column in rows and use.column not in before and use.column != AUGMENTER:
            is_flag = rows[use.column].dtype == bool
            known = ["True", "False"] if is_flag else sorted(set(map(str, rows[use.column].tolist())))
            for value in (value for value in use.values if value not in known):
                problem = f"{use.setting}: {unknown(f'`{use.column}` value', value, known)}"
                if whole or is_flag:
                    raise InputError(problem)
                note(problem, warning=True)


def filter_uses(member: str, name: str, phase: Phase) -> Iterator[ColumnUse]:
    """Yield the columns and values in a phase's `where` and `without`."""
    filters = {"where": phase.where} | {f"without.{rule}": it for rule, it in phase.without.items()}
    for key, wanted in filters.items():
        yield from (ColumnUse(f"members.{member}.phases.{name}.{key}", *pair) for pair in wanted.items())


def column_uses(recipe: Recipe) -> Iterator[ColumnUse]:
    yield from _component_uses(recipe)
    if recipe.ensemble.folds:
        yield ColumnUse("ensemble.fold_by", recipe.ensemble.fold_by)
    for name, wanted in recipe.recall_on.items():
        yield from (ColumnUse(f"recall_on.{name}", column, values) for column, values in wanted.items())
    for member_name, member in recipe.members.items():
        for name, phase in member.phases.items():
            yield from filter_uses(member_name, name, phase)


def _component_uses(settings: object) -> Iterator[ColumnUse]:
    for key, component in components(settings):
        yield from (use._replace(setting=".".join([*key, use.setting])) for use in component.column_uses())


def _known_values(recipe: Recipe, splits: Sequence[Rows], column: str) -> list[str]:
    if column == "label":
        return list(recipe.classes)
    values = {str(value) for rows in splits if column in rows for value in rows[column].tolist()}
    # Any known language is valid, even if this data has none of its code.
    others = {"language": EXTENSIONS, AUGMENTER: ["", *(key[-1] for key, _ in _phase_components(recipe))]}
    return sorted(values.union(others.get(column, ())))


def _phase_components(recipe: Recipe) -> list[tuple[tuple[str, ...], PhaseComponent]]:
    return [(key, it) for key, it in components(recipe) if isinstance(it, PhaseComponent)]


def _may_add_columns(recipe: Recipe) -> bool:
    """Return whether a component may add columns, in which case unknown ones can't be rejected before training."""
    return any(
        it.kind == "augmenter" or type(it).annotate is not PhaseComponent.annotate
        for _, it in _phase_components(recipe)
    )
