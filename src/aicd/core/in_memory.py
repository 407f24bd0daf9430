"""In-memory data: a DataFrame, a `datasets` object, an Arrow table, columns, records, or a dict of those by split."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np

from aicd.core.errors import InputError, unknown
from aicd.core.rows import Classes, Rows

Columns = dict[str, list[Any]]

_BATCH_ROWS = 8192


class InMemory:
    """In-memory tables by split. A single table is the split "train". A missing value is read as None."""

    NAME = "<data in memory>"
    """What a saved recipe holds in place of a path."""

    def __init__(self, data: Any) -> None:
        self.splits: dict[str, Any] = dict(data) if _holds_splits(data) else {"train": data}
        if not all(map(is_table, self.splits.values())):
            raise InputError(
                "Data must be a path, a DataFrame, a `datasets` object, a list of records, a dict of columns with "
                f"`code` among them, or a dict of those by split. This {type(data).__name__} is none of them."
            )

    def __repr__(self) -> str:
        return self.NAME

    def __deepcopy__(self, _: object) -> "InMemory":
        return self

    def batches(self, split: str) -> Iterator[Columns]:
        return _batches(self.splits[split])


def is_table(value: Any) -> bool:
    """Return whether the value is a single table of a kind that `InMemory` reads."""
    if isinstance(value, Mapping):
        return bool(value) and all(_is_column(it) and not is_table(it) for it in value.values())
    if isinstance(value, list | tuple):
        return bool(value) and isinstance(value[0], Mapping)
    is_frame = hasattr(value, "columns") and (hasattr(value, "iloc") or hasattr(value, "__arrow_c_stream__"))
    return is_frame or isinstance(value, Rows) or _is_dataset(value)


def is_data(value: Any) -> bool:
    return is_table(value) or _holds_splits(value)


def as_location(data: Any) -> str | InMemory:
    """Return a path as a string, and wrap anything else in `InMemory`."""
    if isinstance(data, str | os.PathLike):
        return str(os.fspath(data))
    return data if isinstance(data, InMemory) else InMemory(data)


def rows_to_score(code: Any, languages: Iterable[str | None] | None, classes: Classes) -> Rows:
    """Return rows with `code` and `language`, from a list of texts or a table that has those columns."""
    if isinstance(code, str | bytes):
        raise InputError("Give a list of texts, such as [code], not one text.")
    if is_table(code):
        code, own_languages = _code_and_languages(code)
        languages = own_languages if languages is None else languages
    elif isinstance(code, Mapping):
        raise InputError(f"Give texts or one table with a `code` column, not a dict of {', '.join(map(str, code))}.")
    elif hasattr(code, "iloc") and "code" in (str(name).lower() for name in code.index):
        raise InputError("This is one row of a table. Give a table, such as rows.iloc[[0]], or a list of texts.")
    elif isinstance(code, np.ndarray) and code.shape[1:] == (1,):
        code = code[:, 0]
    texts = list(code)
    for text in texts:
        if not isinstance(text, str):
            raise InputError(f"Each row of code must be a str, not {type(text).__name__}.")
    if languages is None or isinstance(languages, str):
        languages = [languages] * len(texts)
    return Rows({"code": texts, "language": [name if isinstance(name, str) else "" for name in languages]}, classes)


def _code_and_languages(table: Any) -> tuple[list[Any], list[Any]]:
    code, languages = [], []
    for batch in _batches(table):
        columns = {name.strip().lower(): values for name, values in reversed(batch.items())}
        if "code" not in columns:
            raise InputError(f"The table has an {unknown('column', 'code', batch)} Rename one, or pass only its texts.")
        code += columns["code"]
        languages += columns.get("language", [None] * len(columns["code"]))
    return code, languages


def _holds_splits(value: Any) -> bool:
    return isinstance(value, Mapping) and bool(value) and all(map(is_table, value.values()))


def _is_column(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping | Iterator)


def _is_dataset(value: Any) -> bool:
    return hasattr(value, "with_format") and hasattr(value, "iter")


def _batches(table: Any) -> Iterator[Columns]:
    if _is_dataset(table):
        batches = _dataset_batches(table)
    elif isinstance(table, list | tuple):
        batches = _record_batches(table)
    elif isinstance(table, Mapping | Rows):
        rows = table if isinstance(table, Rows) else Rows({name: _objects(values) for name, values in table.items()})
        batches = (batch.columns for batch in rows.batches(_BATCH_ROWS))
    elif hasattr(table, "iloc"):
        batches = _frame_batches(table)
    else:
        import pyarrow

        batches = (batch.to_pydict() for batch in pyarrow.table(table).to_batches(_BATCH_ROWS))
    for batch in batches:
        yield {str(name): list(map(_plain, values)) for name, values in batch.items()}


def _objects(values: Iterable[Any]) -> Any:
    return np.fromiter(values, dtype=object)


def _dataset_batches(dataset: Any) -> Iterator[Mapping[str, Any]]:
    # A ClassLabel column stores ids in the data set's own order, which need not be the recipe's.
    names = {column: it.names for column, it in (dataset.features or {}).items() if hasattr(it, "names")}
    for batch in dataset.with_format(None).iter(_BATCH_ROWS):
        for column in names.keys() & batch.keys():
            batch[column] = [None if it is None or it < 0 else names[column][it] for it in batch[column]]
        yield batch


def _record_batches(records: Sequence[Mapping[str, Any]]) -> Iterator[Mapping[str, Any]]:
    if not all(isinstance(record, Mapping) for record in records):
        raise InputError("A list of records must hold a dict for each row.")
    names, remaining = dict.fromkeys(name for record in records for name in record), iter(records)
    while batch := list(islice(remaining, _BATCH_ROWS)):
        yield {name: [record.get(name) for record in batch] for name in names}


def _frame_batches(frame: Any) -> Iterator[Mapping[str, Any]]:
    if frame.columns.has_duplicates:
        raise InputError(f"The data has two columns named {frame.columns[frame.columns.duplicated()][0]!r}.")
    for start in range(0, len(frame), _BATCH_ROWS):
        yield {name: values.tolist() for name, values in frame.iloc[start : start + _BATCH_ROWS].items()}


def _plain(value: Any) -> Any:
    value = value.tolist() if isinstance(value, np.generic | np.ndarray) else value
    # pandas' missing values are recognised by their type's name, to avoid importing pandas.
    is_missing = type(value).__name__ in ("NAType", "NaTType") or (isinstance(value, float) and value != value)
    return None if is_missing else value
