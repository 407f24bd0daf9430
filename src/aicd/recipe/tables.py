"""A data file named in a command, opened with the default source."""

import os
from collections.abc import Mapping, Sequence

from aicd.core.errors import InputError, unknown
from aicd.core.interfaces import Source
from aicd.recipe.convert import default_name, structure


def open_table(
    data: str | os.PathLike[str],
    split: str | None,
    **settings: Mapping[str, str | Sequence[str]] | str | None,
) -> tuple[Source, str]:
    """Return the source and the name of the split to read. Without `split`, the data must have only one."""
    given = {name: value for name, value in settings.items() if value}
    source = structure({"type": default_name("source"), "path": os.fspath(data), **given}, Source)  # type: ignore[type-abstract]
    splits = source.splits()
    if split is None and len(splits) > 1:
        raise InputError(f"{data} holds several splits: {', '.join(splits)}. Choose one with --split.")
    if split is not None and split not in splits:
        raise InputError(f"{data} has an {unknown('split', split, splits)}")
    return source, split or splits[0]
