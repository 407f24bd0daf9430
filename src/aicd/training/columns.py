"""Refusing settings that name a column or a value which the data lacks, and so would do nothing."""

from collections.abc import Iterator, Sequence

from aicd.code.languages import EXTENSIONS
from aicd.core.component import ColumnUse
from aicd.core.errors import InputError, unknown
from aicd.core.interfaces import PhaseComponent
from aicd.core.rows import Rows
from aicd.recipe.schema import Recipe, components
from aicd.training.augmenting import AUGMENTER


def check_against_data(recipe: Recipe, splits: Sequence[Rows]) -> None:
    """Check every setting against whole splits. A fold or a capped sample may well lack a value, and that is fine."""
    columns = dict.fromkeys(name for rows in splits for name in rows.columns)
    problems = []
    for use in _uses(recipe):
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


def _uses(recipe: Recipe) -> Iterator[ColumnUse]:
    yield from _component_uses(recipe)
    if recipe.ensemble.folds:
        yield ColumnUse("ensemble.fold_by", recipe.ensemble.fold_by)
    for name, wanted in recipe.recall_on.items():
        yield from (ColumnUse(f"recall_on.{name}", column, values) for column, values in wanted.items())
    for member_name, member in recipe.members.items():
        for name, phase in member.phases.items():
            filters = {"where": phase.where} | {f"without.{rule}": it for rule, it in phase.without.items()}
            for key, wanted in filters.items():
                setting = f"members.{member_name}.phases.{name}.{key}"
                yield from (ColumnUse(setting, column, values) for column, values in wanted.items())


def _component_uses(settings: object) -> Iterator[ColumnUse]:
    for key, component in components(settings):
        yield from (use._replace(setting=".".join([*key, use.setting])) for use in component.column_uses())


def _known_values(recipe: Recipe, splits: Sequence[Rows], column: str) -> list[str]:
    if column == "label":
        return list(recipe.classes)
    values = {str(value) for rows in splits if column in rows for value in rows[column].tolist()}
    # A language's name is no misspelling, even where this data has none of its code.
    others = {"language": EXTENSIONS, AUGMENTER: ["", *(key[-1] for key, _ in _phase_components(recipe))]}
    return sorted(values.union(others.get(column, ())))


def _phase_components(recipe: Recipe) -> list[tuple[tuple[str, ...], PhaseComponent]]:
    return [(key, it) for key, it in components(recipe) if isinstance(it, PhaseComponent)]


def _may_add_columns(recipe: Recipe) -> bool:
    """If so, an unknown column can only be refused later, where it is read."""
    return any(
        it.kind == "augmenter" or type(it).annotate is not PhaseComponent.annotate
        for _, it in _phase_components(recipe)
    )
