"""Listeners that other packages register, in the entry-point group `aicd.listeners`."""

from collections.abc import Callable
from functools import wraps
from types import SimpleNamespace
from typing import Any

from aicd.core import processes, registry
from aicd.core.events import listening, note


def installed_listeners() -> list[object]:
    """Return a new instance of each installed listener. One that fails gives a warning, and never stops the run."""
    listeners: list[object] = []
    for entry in registry.entry_points("listener") if processes.rank() == 0 else ():
        name = f"The listener {entry.name!r} of {registry.distribution(entry)}"
        try:
            listener = entry.load()()
            with listening(listener) as manager:
                manager.check_pending()
        except Exception as error:  # A plugin can raise anything.
            note(f"{name} failed to load: {type(error).__name__}: {error}", warning=True)
        else:
            listeners.append(_guarded(listener, name))
    return listeners


class _Hooks(SimpleNamespace):
    __hash__ = object.__hash__  # type: ignore[assignment]


def _guarded(listener: object, name: str) -> object:
    failed: list[Exception] = []

    def guard(hook: Callable[..., None]) -> Callable[..., None]:
        @wraps(hook)
        def call(*arguments: Any) -> None:
            try:
                if not failed:
                    hook(*arguments)
            except Exception as error:
                failed.append(error)
                note(f"{name} failed, and gets no more events: {type(error).__name__}: {error}", warning=True)

        return call

    return _Hooks(**{key: guard(getattr(listener, key)) for key in dir(listener) if key.startswith("aicd_")})
