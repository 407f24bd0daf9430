"""Run long work in a background thread, so that a page can show its progress."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from threading import Event, Thread
from typing import NamedTuple

from aicd.core.events import Task, Warnings, hookimpl, listening


class Done(NamedTuple):
    url: str
    """The page to show next."""
    message: str = ""


class Job(Warnings):
    def __init__(self, title: str, work: Callable[[], Done], lock: AbstractContextManager[object]) -> None:
        """Start a thread that runs `work` once it holds the lock."""
        super().__init__()
        self.title = title
        self.tasks: list[Task] = []
        self.outcome: Done | Exception | None = None
        self.finished = Event()
        Thread(target=self._run, args=(work, lock), daemon=True).start()

    def _run(self, work: Callable[[], Done], lock: AbstractContextManager[object]) -> None:
        try:
            with lock, listening(self):
                self.outcome = work()
        except Exception as error:
            self.outcome = error
        finally:
            self.finished.set()

    @hookimpl
    def aicd_progress(self, task: Task) -> None:
        if task not in self.tasks:
            self.tasks = [*self.tasks, task]

    @hookimpl
    def aicd_task_finished(self, task: Task) -> None:
        self.tasks = [it for it in self.tasks if it is not task]
