"""The table that every component reads and writes."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import attrs
import numpy as np
from numpy.typing import NDArray

from aicd.code.languages import guess_language
from aicd.core.errors import InputError, SettingError, unknown

Array: TypeAlias = NDArray[Any]


def _as_names(names: Sequence[str]) -> tuple[str, ...]:
    return tuple(names)


@attrs.frozen
class Classes:
    """A task's class names, in the order of their integer labels, and the name of the human class."""

    names: tuple[str, ...] = attrs.field(default=("human", "machine"), converter=_as_names)
    human: str = "human"

    def __len__(self) -> int:
        return len(self.names)

    @property
    def human_id(self) -> int:
        return self.names.index(self.human)

    def ids(self, labels: Array) -> Array:
        """Return the class id of each label, which is an id or a case-insensitive name. Others raise `KeyError`."""
        ids = {spelling: index for index in range(len(self)) for spelling in (str(index), f"{index}.0")}
        ids |= {name.lower(): index for index, name in enumerate(self.names)}
        return np.array([ids[str(label).strip().lower()] for label in labels.tolist()], dtype=np.int64)

    def require(self, key: str, names: Sequence[str]) -> None:
        """Raise `SettingError` for the setting `key` if any of `names` is not a class of the task."""
        for name in names:
            if name not in self.names:
                raise SettingError(key, unknown("class", name, self.names))


class Rows:
    """A table of NumPy columns of equal length. Methods return new tables, without copying the strings.

    `code` is always present. In training, so are `label` (a class id), `group` (rows that must stay on one side of a
    split) and `key` (a hash of the original code). `language` is "" where unknown, and `weight` scales a row's loss.
    Other columns, from the data or from a component, are carried along.
    """

    def __init__(self, columns: Mapping[str, Any], classes: Classes | None = None) -> None:
        self.columns = {name: _as_column(values) for name, values in columns.items()}
        self.classes = classes or Classes()
        if len({len(values) for values in self.columns.values()}) > 1:
            lengths = ", ".join(f"{name} has {len(values)}" for name, values in self.columns.items())
            raise InputError(f"Columns differ in length: {lengths}.")

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def __contains__(self, name: str) -> bool:
        return name in self.columns

    def __getitem__(self, name: str) -> Array:
        if name not in self.columns:
            raise InputError(f"The data has an {unknown('column', name, self.columns)}")
        return self.columns[name]

    def __repr__(self) -> str:
        return f"Rows({len(self)} x {', '.join(self.columns)})"

    @property
    def code(self) -> Array:
        return self["code"]

    @property
    def labels(self) -> Array:
        """Each row's class id, even where the column `label` holds the classes' names."""
        labels = self["label"]
        try:
            return self.classes.ids(labels) if labels.dtype.hasobject else labels
        except KeyError as error:
            advice = 'Give the rows their `Classes`, or read the labels as they are written from rows["label"].'
            raise InputError(
                f"The rows have an {unknown('label', error.args[0], self.classes.names)} {advice}"
            ) from None

    @property
    def languages(self) -> Array:
        return self.get("language", "")

    @property
    def weights(self) -> Array:
        return self.get("weight", 1.0).astype(np.float64)

    def get(self, name: str, default: Any) -> Array:
        """Return the named column or, if there is none, an array that holds `default` for every row."""
        if name in self.columns:
            return self.columns[name]
        return np.full(len(self), default, dtype=object if isinstance(default, str) else None)

    def take(self, selection: Array | Sequence[int] | slice) -> Rows:
        """Return the rows that the positions, slice or mask select."""
        return Rows({name: values[selection] for name, values in self.columns.items()}, self.classes)

    def matches(self, wanted: Mapping[str, Sequence[str]]) -> Array:
        """Return a mask of the rows that hold a wanted value in every named column. Give labels as class names."""
        mask = np.ones(len(self), dtype=bool)
        for name, values in wanted.items():
            allowed, column = set(values), self[name]
            if name == "label" and not column.dtype.hasobject:
                column = np.array(self.classes.names, dtype=object)[column]
            elif column.dtype == bool and (strays := sorted(allowed - {"True", "False"})):
                raise InputError(f"A setting names an {unknown(f'`{name}` value', strays[0], ['True', 'False'])}")
            mask &= np.array([str(value) in allowed for value in column.tolist()], dtype=bool)
        return mask

    def where(self, wanted: Mapping[str, Sequence[str]]) -> Rows:
        return self.take(self.matches(wanted))

    def with_columns(self, **columns: Any) -> Rows:
        return Rows(self.columns | columns, self.classes)

    def with_languages(self) -> Rows:
        """Return the rows with a guess in `language` wherever it is unknown."""
        pairs = zip(self.code, self.languages, strict=True)
        return self.with_columns(language=[language or guess_language(code) for code, language in pairs])

    def cleaned(self) -> Rows:
        """Return the rows with their code in Unicode's NFC form, without a byte-order mark or lone surrogates."""
        return self.with_columns(code=[code if code.isascii() else _cleaned(code) for code in self.code])

    def batches(self, size: int) -> Iterator[Rows]:
        for start in range(0, len(self), size):
            yield self.take(slice(start, start + size))

    def cells(self, columns: Sequence[str]) -> Array:
        """Return each row's group number. Rows that are equal in these columns share one, counted from 0 in order."""
        numbers: dict[tuple[Any, ...], int] = {}
        values = zip(*(self[name].tolist() for name in columns), strict=True) if columns else [()] * len(self)
        return np.array([numbers.setdefault(value, len(numbers)) for value in values], dtype=np.int64)

    @staticmethod
    def concat(parts: Sequence[Rows]) -> Rows:
        """Concatenate tables. A column that a part lacks is filled with "", zero or, for `weight`, one."""
        parts = [part for part in parts if len(part)] or parts[:1]
        kinds = {name: values.dtype for part in parts for name, values in part.columns.items()}
        columns = {}
        for name, kind in kinds.items():
            blank = 1.0 if name == "weight" else "" if kind.hasobject else kind.type(0)
            columns[name] = np.concatenate([part.get(name, blank) for part in parts])
        return Rows(columns, parts[0].classes)


def positions_by_cell(cells: Array) -> list[Array]:
    """Return the positions of each group number 0, 1, ... in `cells`, which `Rows.cells` returns."""
    return np.split(np.argsort(cells, kind="stable"), np.cumsum(np.bincount(cells))[:-1]) if len(cells) else []


def _cleaned(code: str) -> str:
    return unicodedata.normalize("NFC", code.removeprefix("\ufeff").encode(errors="replace").decode())


def _as_column(values: Any) -> Array:
    if isinstance(values, np.ndarray):
        return values.astype(object) if values.dtype.kind == "U" else values
    values = list(values)
    if values and all(isinstance(value, int | float | np.number | np.bool_) for value in values):
        return np.array(values)
    # NumPy's own text type would pad every row to the longest.
    return np.fromiter(values, dtype=object, count=len(values))
