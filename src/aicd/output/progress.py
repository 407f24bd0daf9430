"""Progress bars and notes, on standard error."""

import logging
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from datetime import timedelta
from typing import Any

from rich.console import Console
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TaskID,
    TextColumn,
    TimeElapsedColumn,
    TimeRemainingColumn,
)

from aicd.core import processes
from aicd.core.events import Task, hookimpl, listening
from aicd.output.text import figure, named_values, printable

_SECONDS_BETWEEN_LOG_LINES = 30


@contextmanager
def showing_progress() -> Iterator[None]:
    # Notes reach the terminal through the listener, so `logging.lastResort` must not repeat them.
    logging.getLogger("aicd").addHandler(logging.NullHandler())
    console = Console(
        stderr=True, quiet=processes.rank() > 0, markup=False, highlight=False, emoji=False, soft_wrap=True
    )
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        TimeRemainingColumn(),
    )
    bars = Progress(
        *columns,
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
        speed_estimate_period=3600,  # One step can take longer than the default period, which then gives no estimate.
    )
    with bars if console.is_terminal else nullcontext(), listening(_Terminal(bars)):
        yield


class _Terminal:
    def __init__(self, bars: Progress) -> None:
        self.bars = bars
        self.tasks: dict[Task, tuple[TaskID, float]] = {}
        self.last_line = time.monotonic()
        self.warnings: set[str] = set()

    @hookimpl
    def aicd_progress(self, task: Task) -> None:
        now = time.monotonic()
        if task not in self.tasks:
            self.tasks[task] = self.bars.add_task(task.description, total=task.total), now
        bar, started = self.tasks[task]
        self.bars.update(bar, completed=task.done)
        # A log file can't show a bar, so it gets a line now and then.
        if self.bars.disable and task.done and now - self.last_line > _SECONDS_BETWEEN_LOG_LINES:
            left = task.total and timedelta(seconds=round((now - started) * (task.total / task.done - 1)))
            self._say(f"{task.description}: {task.done:,}" + (f" of {task.total:,}, {left} left" if task.total else ""))

    @hookimpl
    def aicd_task_finished(self, task: Task) -> None:
        self.bars.remove_task(self.tasks.pop(task)[0])

    @hookimpl
    def aicd_note(self, message: str, warning: bool) -> None:
        if not warning:
            self._say(message)
        elif message not in self.warnings:  # Each batch of a table may give the same warning.
            self.warnings.add(message)
            self._say(f"Warning: {message}", "yellow")

    @hookimpl
    def aicd_epoch_finished(self, epoch: Mapping[str, Any]) -> None:
        facts = [f"{epoch['rows']:,} rows", f"{epoch['seconds']:.0f} s"]
        facts += [f"loss {figure(epoch['loss'])}"] if epoch["loss"] is not None else []
        facts += [f"tune macro-F1 {figure(epoch['tune']['macro_f1'])}"] if "tune" in epoch else []
        facts += [named_values(fitted) for fitted in epoch.get("postprocessors", {}).values() if fitted]
        self._say(f"{epoch['member']}.{epoch['phase']}, epoch {epoch['epoch']}: {', '.join(facts)}")

    def _say(self, message: str, style: str | None = None) -> None:
        self.last_line = time.monotonic()
        self.bars.console.print(printable(message, lines=True), style=style)
