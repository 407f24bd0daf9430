"""Look up components by name in entry points. A plugin is imported only when it is needed."""

import importlib.metadata
from collections.abc import Iterable
from functools import cache
from importlib.metadata import EntryPoint
from typing import Any

import attrs

from aicd.core.component import Component
from aicd.core.errors import InputError, needing_extra, unknown

DISTRIBUTION = "aicd-detect"
KINDS = ("source", "encoder", "head", "objective", "chunker", "sampler", "augmenter", "postprocessor", "ensembler")
"""The kinds of component that a recipe can name."""
SCAN_KINDS = ("platform", "finder", "format")

_all_entry_points = cache(importlib.metadata.entry_points)
_names: dict[type[Component], EntryPoint] = {}


@cache
def entry_points(kind: str) -> tuple[EntryPoint, ...]:
    return tuple(sorted(_all_entry_points().select(group=f"aicd.{kind}s"), key=lambda entry: entry.name))


def distribution(entry: EntryPoint) -> str:
    return entry.dist.name if entry.dist else entry.module


def versions(entries: Iterable[EntryPoint]) -> dict[str, str]:
    """Return the installed version of aicd, and of each distribution that these entry points come from."""
    found = {entry.dist.name: entry.dist.version for entry in entries if entry.dist}
    return {DISTRIBUTION: importlib.metadata.version(DISTRIBUTION)} | found


def find(kind: str, name: str) -> type[Component]:
    """Return the class registered under `name`."""
    matches = [entry for entry in entry_points(kind) if entry.name == name]
    if not matches:
        raise InputError(unknown(kind, name, (entry.name for entry in entry_points(kind))))
    if len(matches) > 1:
        owners = " and ".join(sorted(map(distribution, matches)))
        raise InputError(f"the {kind} {name!r} is registered by {owners}. Uninstall one of them.")
    return load(kind, matches[0])


def load(kind: str, entry: EntryPoint) -> type[Component]:
    plugin = f"the {kind} {entry.name!r} of {distribution(entry)}"
    try:
        with needing_extra("neural", plugin):
            component = entry.load()
    except InputError:
        raise
    except Exception as error:  # A plugin's import can raise anything.
        raise InputError(f"{plugin} failed to load: {type(error).__name__}: {error}") from error
    if not (isinstance(component, type) and issubclass(component, Component) and component.kind == kind):
        raise InputError(f"{plugin} is not a subclass of aicd's {kind} interface.")
    if missing := sorted(getattr(component, "__abstractmethods__", ())):
        raise InputError(f"{plugin} lacks the method {' and '.join(missing)}.")
    attrs.resolve_types(component)
    _names[component] = entry
    return component


def default(role: str) -> Any:
    """Return the default class for a role, such as the sampler of a phase that names none.

    The group `aicd.defaults` lists them, so that the core needs neither to import nor to name them.
    """
    (entry,) = (it for it in entry_points("default") if it.name == role and distribution(it) == DISTRIBUTION)
    return entry.load()


def entry_point_of(cls: type[Component]) -> EntryPoint:
    """Return the entry point that names this class."""
    if cls not in _names:
        for entry in entry_points(cls.kind):
            if entry.attr == cls.__name__ and cls.__module__.startswith(entry.module):
                load(cls.kind, entry)
    if cls not in _names:
        raise InputError(f"{cls.__name__} has no entry point in the group aicd.{cls.kind}s.")
    return _names[cls]
