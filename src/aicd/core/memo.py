"""A cache for per-row work, such as tokenizing, so that a run does it once for the same code and settings."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

import numpy as np

from aicd.core.rows import Rows

Result = TypeVar("Result")

MEMORY_BYTES = 600 * 2**20
_ENTRY_BYTES = 120


class _Store:
    def __init__(self) -> None:
        self.tables: dict[object, dict[tuple[str, str], Any]] = {}
        self.bytes_left = MEMORY_BYTES


_store: ContextVar[_Store | None] = ContextVar("memo", default=None)


@contextmanager
def remembering() -> Iterator[None]:
    """Cache the results of `once` within the block."""
    token = _store.set(_store.get() or _Store())
    try:
        yield
    finally:
        _store.reset(token)


def once(settings: object, rows: Rows, work: Callable[[Rows], Sequence[Result]]) -> list[Result]:
    """Return the result of `work` for each row, and cache it for the rest of the run.

    A row's result must depend only on its code, its language and `settings`, which must be hashable.
    """
    store = _store.get() or _Store()
    known, keys = store.tables.setdefault(settings, {}), list(zip(rows.code, rows.languages, strict=True))
    missing = {key: position for position, key in enumerate(keys) if key not in known}
    found = dict(zip(missing, work(rows.take(np.array(list(missing.values())))), strict=True)) if missing else {}
    for key, result in found.items():
        if store.bytes_left > 0:
            store.bytes_left -= sys.getsizeof(result) + _ENTRY_BYTES
            known[key] = result
    return [found[key] if key in found else known[key] for key in keys]
