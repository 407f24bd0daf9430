"""A listener that keeps a run's epochs as JSON lines."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import aicd


class EpochLog:
    @aicd.hookimpl
    def aicd_run_started(self, log_folder: Path) -> None:
        log_folder.mkdir(exist_ok=True)
        self.path = log_folder / "epochs.jsonl"

    @aicd.hookimpl
    def aicd_epoch_finished(self, epoch: Mapping[str, Any]) -> None:
        with self.path.open("a", encoding="utf-8") as file:
            print(json.dumps(epoch), file=file)
