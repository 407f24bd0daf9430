"""Calls to components that report an error, or a result of the wrong size, with the component's name."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import attrs
import numpy as np

from aicd.core import local, registry
from aicd.core.component import Component
from aicd.core.errors import InputError
from aicd.core.rows import Array

Result = TypeVar("Result")


class PluginError(InputError):
    """A component raised an error, or broke its interface's contract. The cause is in `__cause__`."""


def fault(component: Component, problem: str) -> PluginError:
    """Return an error whose message starts with the component's kind, name and distribution, if it has one."""
    cls = type(component)
    name = cls.__name__
    if not local.is_local(cls):
        entry = registry.entry_point_of(cls)
        name = f"{entry.name!r} of {registry.distribution(entry)} {entry.dist.version if entry.dist else ''}".strip()
    return PluginError(f"The {cls.kind} {name} {problem}")


@contextmanager
def blaming(component: Component | None = None, method: str = "__init__") -> Iterator[None]:
    """Turn an unexpected error into a `PluginError` of the innermost component in its traceback, or of `component`."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # A plugin can raise anything.
        place = ""
        for frame, line in traceback.walk_tb(error.__traceback__):
            if isinstance(owner := frame.f_locals.get("self"), Component):
                component = owner
                method = frame.f_code.co_name if frame.f_code.co_name[0].isalpha() else method
                place = f" ({Path(frame.f_code.co_filename).name}, line {line})"
        if component is None:
            raise
        raise fault(component, f"failed in `{method}`{place}: {type(error).__name__}: {error}") from error


def call(method: Callable[..., Result], *arguments: Any, rows: int | None = None) -> Result:
    """Call a component's bound method and return its result. With `rows`, the result must have that length."""
    component, name = method.__self__, method.__name__  # type: ignore[attr-defined]
    with blaming(component, name):
        result = method(*arguments)
    if rows is not None:
        require_count(component, name, result, rows)
    return result


def call_fit(component: Any, *arguments: Any) -> None:
    """Call the component's `fit`, and check that what it learned can be saved."""
    before = dict(getattr(component, "__dict__", {}))
    call(component.fit, *arguments)
    require_savable(component)
    cls = type(component)
    if local.is_local(cls) and cls.save is Component.save:
        for name, value in getattr(component, "__dict__", {}).items():
            if name not in attrs.fields_dict(cls) and value is not before.get(name):
                advice = f"Declare `{name}: aicd.Array = aicd.learned()` under @attrs.define(kw_only=True, slots=False)"
                raise fault(component, f"sets `{name}` in `fit`, which is not saved. {advice}, or override `save`.")


def require_savable(component: Component) -> None:
    """Raise `PluginError` if the component, or one nested in it, has state that `save` can't write."""
    for problem in component.unsavable():
        raise fault(component, problem)
    for part in component.parts().values():
        require_savable(part)


def call_for_probabilities(method: Callable[..., Array], *arguments: Any, shape: tuple[int, int]) -> Array:
    """Call a component's bound method, and return its result, which must be finite and rows x classes."""
    component, name = method.__self__, method.__name__  # type: ignore[attr-defined]
    result = np.asarray(call(method, *arguments, rows=shape[0]))
    if result.shape != shape:
        raise fault(component, f"returned the shape {result.shape} from `{name}`, and rows x classes is {shape}.")
    if not np.isfinite(result).all():
        raise fault(component, f"returned probabilities from `{name}` that are not finite numbers.")
    return result


def require_count(component: Component, method: str, result: Any, rows: int) -> None:
    """Raise `PluginError` unless the result has one entry for each of `rows` rows."""
    try:
        count = result.shape[0] if hasattr(result, "shape") else len(result)
    except (TypeError, IndexError):
        raise fault(component, f"returned {type(result).__name__} from `{method}`, not a result per row.") from None
    if count != rows:
        raise fault(component, f"returned {count:,} results from `{method}` for {rows:,} rows.")
