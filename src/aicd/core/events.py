"""Events that report progress to listeners, such as the terminal and the run's report."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import attrs
import pluggy

hookimpl = pluggy.HookimplMarker("aicd")
_hookspec = pluggy.HookspecMarker("aicd")


@attrs.define(eq=False)
class Task:
    """Work in progress. `total` is None while its size is unknown."""

    description: str
    total: int | None
    done: int = 0


class Events:
    """The events that a listener can receive. It marks its methods of these names with `aicd.hookimpl`."""

    @_hookspec
    def aicd_run_started(self, name: str, recipe: str, log_folder: Path) -> None:
        """Training is about to begin, or to resume. What a listener writes to `log_folder` stays with the run."""

    @_hookspec
    def aicd_steps_done(self, description: str, step: int, loss: float) -> None:
        """The gradient loop has done `step` steps of an epoch, with this mean loss."""

    @_hookspec
    def aicd_run_finished(self, metrics: Mapping[str, Any]) -> None:
        """The run is scored. `metrics` is the content of `metrics.json`."""

    @_hookspec
    def aicd_progress(self, task: Task) -> None:
        """A task began or advanced."""

    @_hookspec
    def aicd_task_finished(self, task: Task) -> None:
        """A task ended, whether or not it succeeded."""

    @_hookspec
    def aicd_note(self, message: str, warning: bool) -> None:
        """There is a message or a warning for the user."""

    @_hookspec
    def aicd_epoch_finished(self, epoch: Mapping[str, Any]) -> None:
        """An epoch ended. The record is an entry of `history` in `metrics.json`."""


class Warnings:
    """A listener that collects the warnings, so that a report can repeat them."""

    def __init__(self) -> None:
        self.messages: list[str] = []

    @hookimpl
    def aicd_note(self, message: str, warning: bool) -> None:
        if warning and message not in self.messages:
            self.messages.append(message)


_listeners: ContextVar[pluggy.PluginManager | None] = ContextVar("listeners", default=None)


@contextmanager
def listening(*listeners: object) -> Iterator[pluggy.PluginManager]:
    """Send events to these listeners within the block, as well as to those that are already listening."""
    manager = pluggy.PluginManager("aicd")
    manager.add_hookspecs(Events)
    outer = _listeners.get()
    for listener in [*(outer.get_plugins() if outer else ()), *listeners]:
        manager.register(listener)
    token = _listeners.set(manager)
    try:
        yield manager
    finally:
        _listeners.reset(token)


def emit(event: str, **arguments: Any) -> None:
    if manager := _listeners.get():
        getattr(manager.hook, event)(**arguments)


def note(message: str, *, warning: bool = False) -> None:
    """Send a message for the user to the listeners and to the logger `aicd`."""
    logging.getLogger("aicd").log(logging.WARNING if warning else logging.INFO, message)
    emit("aicd_note", message=message, warning=warning)


@contextmanager
def progress(description: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Show a progress bar, and yield the function that advances it."""
    task = Task(description, total)

    def advance(count: int) -> None:
        task.done += count
        emit("aicd_progress", task=task)

    advance(0)
    try:
        yield advance
    finally:
        emit("aicd_task_finished", task=task)
