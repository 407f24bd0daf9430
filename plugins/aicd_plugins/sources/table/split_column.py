"""A column that tells which split each row of a table belongs to."""

from collections.abc import Iterable

from aicd import InputError
from aicd_plugins.sources.table.readers import Columns

USUAL_NAMES = {"train", "validation", "valid", "val", "dev", "test"}

_SPELLINGS = {"training": "train", "testing": "test"}


def splits_in(columns: Columns, column: str) -> list[str] | None:
    """Return each row's split, or None if there is no such column. The column's name is case-insensitive."""
    values = next((it for name, it in columns.items() if column and name.strip().lower() == column.lower()), None)
    return None if values is None else [_SPELLINGS.get(name := it.strip().lower(), name) for it in values]


def refuse_mixed(splits: Iterable[str], file: str, column: str) -> None:
    """Raise `InputError` if a file that should be one split has both train and test rows in its split column."""
    if {"train", "test"} <= set(splits):
        raise InputError(
            f"{file} is one split among several, but its column `{column}` holds both train and test rows. Give that "
            "file alone, so that the column divides it. Or ignore the column with --column split= or, in a recipe, "
            "--set data.columns.split="
        )
