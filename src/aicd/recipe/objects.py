"""Convert Python objects, such as components, data, paths and NumPy numbers, to a recipe's plain values."""

import os
from collections.abc import Mapping
from typing import Any

import attrs
import numpy as np

from aicd.core import local
from aicd.core.component import Component
from aicd.core.errors import InputError
from aicd.core.in_memory import InMemory, as_location, is_data
from aicd.core.interfaces import Source
from aicd.recipe.convert import default_name, setting_fields
from aicd.recipe.overriding import Replacement


def as_settings(value: Any, key: tuple[str, ...] = ()) -> Any:
    """Return the value in a form that TOML can hold, except for in-memory data. `key` is its place in the recipe."""
    if key == ("data",) and _is_data_itself(value):
        return data_settings(value)
    if key[:1] == ("data",) and key[-1] == "path" and is_data(value):
        return InMemory(value)
    if isinstance(value, type) and issubclass(value, Component):
        return {"type": local.name_of(local.register(value))}
    if attrs.has(type(value)):
        table = as_settings(type(value)) if isinstance(value, Component) else {}
        table |= {field.alias: getattr(value, field.name) for field in setting_fields(type(value))}
        return Replacement(as_settings({name: it for name, it in table.items() if it is not None}, key))
    if isinstance(value, Mapping):
        return {str(name): as_settings(item, (*key, str(name))) for name, item in value.items()}
    if isinstance(value, list | tuple | range) or (isinstance(value, np.ndarray) and value.ndim):
        return [as_settings(item, (*key, "")) for item in value]
    return _as_scalar(value, key)


def data_settings(data: Any) -> Any:
    """Return the recipe's `data` table for a source, a path or in-memory data.

    A path or in-memory data keeps the recipe's column mapping.
    """
    if isinstance(data, Source):
        return as_settings(data, ("data",))
    return {"type": default_name("source"), "path": as_location(data), "subset": None}


def _is_data_itself(value: Any) -> bool:
    """Return whether the value is data rather than a source's settings, which can look like a table without `code`."""
    if not isinstance(value, Mapping):
        return isinstance(value, os.PathLike) or is_data(value)
    return "path" not in value and is_data(value) and ("code" in value or all(map(_is_data_itself, value.values())))


def _as_scalar(value: Any, key: tuple[str, ...]) -> Any:
    if isinstance(value, np.floating):
        return float(str(value))  # The shortest spelling, so that float32's 0.1 stays 0.1.
    if isinstance(value, np.generic | np.ndarray):
        return value.item()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if value is None or isinstance(value, str | int | float | InMemory):
        return value
    raise InputError(
        f"{'.'.join(filter(None, key))}: a recipe can't hold a {type(value).__name__}. A setting is a number, text, "
        "true or false, a component, or a list or a dict of those."
    )
