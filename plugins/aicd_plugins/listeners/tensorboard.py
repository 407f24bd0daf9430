"""The `tensorboard` listener. It writes to a run's `logs/tensorboard` if TensorBoard is installed."""

from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from aicd import hookimpl


class TensorBoard:
    def __init__(self) -> None:
        self._writer: Any = None

    @hookimpl
    def aicd_run_started(self, log_folder: Path) -> None:
        if find_spec("tensorboard"):
            from tensorboard.summary import Writer

            self._writer = Writer(str(log_folder / "tensorboard"))

    @hookimpl
    def aicd_steps_done(self, description: str, step: int, loss: float) -> None:
        self._add(f"steps/{description.replace('/', ' of ')}", loss, step)

    @hookimpl
    def aicd_epoch_finished(self, epoch: Mapping[str, Any]) -> None:
        figures = {"loss": epoch["loss"]} | {f"tune_{name}": value for name, value in epoch.get("tune", {}).items()}
        for name, value in figures.items():
            self._add(f"{epoch['member']}.{epoch['phase']}/{name}", value, epoch["epoch"])

    @hookimpl
    def aicd_run_finished(self, metrics: Mapping[str, Any]) -> None:
        self._add("report/macro_f1", metrics["macro_f1"], 0)
        if self._writer:
            self._writer.close()

    def _add(self, tag: str, value: float | None, step: int) -> None:
        if self._writer and value is not None:
            self._writer.add_scalar(tag, value, step)
            self._writer.flush()
