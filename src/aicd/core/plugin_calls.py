"""Calling a component so that its error, or a result of the wrong size, is reported at once and with its name."""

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
    """An error that starts with the component's kind and name, and with its distribution if it has one."""
    cls = type(component)
    name = cls.__name__
    if not local.is_local(cls):
        entry = registry.entry_point_of(cls)
        name = f"{entry.name!r} of {registry.distribution(entry)} {entry.dist.version if entry.dist else ''}".strip()
    return PluginError(f"The {cls.kind} {name} {problem}")


@contextmanager
def blaming(component: Component | None = None, method: str = "__init__") -> Iterator[None]:
    """Report an unexpected error as that of the innermost component that it passed through, or else of `component`."""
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
    """The result of a component's bound method. With `rows`, it must have that many entries."""
    component, name = method.__self__, method.__name__  # type: ignore[attr-defined]
    with blaming(component, name):
        result = method(*arguments)
    if rows is not None:
        require_count(component, name, result, rows)
    return result


def call_fit(component: Any, *arguments: Any) -> None:
    """Call the component's `fit`. What it learns must be kept where saving finds it, in a form that can be saved."""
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
    """Refuse a component that has learned what `save` can't write, or that holds such a component."""
    for problem in component.unsavable():
        raise fault(component, problem)
    for part in component.parts().values():
        require_savable(part)


def call_for_probabilities(method: Callable[..., Array], *arguments: Any, shape: tuple[int, int]) -> Array:
    """The result of a component's bound method, which must be rows x classes and finite."""
    component, name = method.__self__, method.__name__  # type: ignore[attr-defined]
    result = np.asarray(call(method, *arguments, rows=shape[0]))
    if result.shape != shape:
        raise fault(component, f"returned the shape {result.shape} from `{name}`, and rows x classes is {shape}.")
    if not np.isfinite(result).all():
        raise fault(component, f"returned probabilities from `{name}` that are not finite numbers.")
    return result


def require_count(component: Component, method: str, result: Any, rows: int) -> None:
    """Refuse a result that doesn't have one entry for each of `rows` rows."""
    try:
        count = result.shape[0] if hasattr(result, "shape") else len(result)
    except (TypeError, IndexError):
        raise fault(component, f"returned {type(result).__name__} from `{method}`, not a result per row.") from None
    if count != rows:
        raise fault(component, f"returned {count:,} results from `{method}` for {rows:,} rows.")
