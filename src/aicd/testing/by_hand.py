"""Helpers for a plugin's own tests, which build a component's arguments from plain lists."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from aicd.code.languages import language_column
from aicd.core.decisions import Decisions
from aicd.core.errors import InputError
from aicd.core.examples import Examples, Features
from aicd.core.identity import keys_of
from aicd.core.rows import Classes, Rows
from aicd.training.splitting import with_groups

_BINARY = Classes().names


def make_rows(
    code: Sequence[str], labels: Sequence[str | int] | None = None, *, classes: Sequence[str] = _BINARY, **columns: Any
) -> Rows:
    """Return rows as training has them, with class ids in `label`, and with a `key` and a `group`.

    `labels` holds the classes' names or ids. Any other column is given by its name, as in `language=["go", "c"]`.
    """
    rows = Rows({"code": code, **columns} | ({} if labels is None else {"label": labels}), Classes(classes))
    rows = rows.with_columns(key=keys_of(rows.code), language=language_column(rows.languages))
    return with_groups(rows.with_columns(label=rows.labels) if "label" in rows else rows)


def make_decisions(probabilities: Any, *, classes: Sequence[str] = _BINARY) -> Decisions:
    """Return the decisions that an ensembler would pass on, with every class assumed to be equally common.

    `probabilities` is rows x classes. With two classes, it may be each row's probability of the second.
    """
    table = np.asarray(probabilities, dtype=float)
    table = np.column_stack([1 - table, table]) if table.ndim == 1 else table
    if table.shape[1:] != (len(classes),) or (table < 0).any() or not np.allclose(table.sum(axis=1), 1):
        raise InputError(f"Give each row a probability for each of {', '.join(classes)}. They must add up to 1.")
    return Decisions.most_likely(Classes(classes), table)


def make_examples(features: Features, labels: Sequence[str | int], *, classes: Sequence[str] = _BINARY) -> Examples:
    """Return a fitted head's training set. `features` is rows x features, as a sparse array or as nested lists."""
    rows = make_rows([f"row {number}" for number in range(len(labels))], labels, classes=classes)
    return Examples(rows, [features if hasattr(features, "tocsr") else np.asarray(features, dtype=np.float32)])
