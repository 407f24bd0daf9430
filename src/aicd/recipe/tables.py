"""Open a data file or in-memory data with the default source."""

from collections.abc import Mapping, Sequence
from typing import Any

from aicd.core.errors import InputError, unknown
from aicd.core.interfaces import Source
from aicd.recipe.convert import structure
from aicd.recipe.objects import as_settings, data_settings


def open_table(
    data: Any,
    split: str | None,
    **settings: Mapping[str, str | Sequence[str]] | str | None,
) -> tuple[Source, str]:
    """Return the source and the name of the split to read.

    Without `split`, the data must be stored as one table, which is then read whole even if a column divides it.
    """
    given: dict[str, Any] = {name: value for name, value in settings.items() if value}
    if split is None and not isinstance(data, Source):
        given["columns"] = {"split": ""} | dict(given.get("columns", {}))
    table = {name: value for name, value in data_settings(data).items() if value is not None} | as_settings(given)
    source = structure(table, Source)  # type: ignore[type-abstract]
    name = table.get("path", "The data")
    splits = source.splits()
    if split is None and len(splits) > 1:
        raise InputError(f"{name} holds several splits: {', '.join(splits)}. Choose one with --split.")
    if split is not None and split not in splits:
        raise InputError(f"{name} has an {unknown('split', split, splits)}")
    return source, split or splits[0]
