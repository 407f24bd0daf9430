"""A finished run, as tables in the terminal."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from aicd.output.scores import print_scores
from aicd.output.terminal import print_table, say
from aicd.output.text import figure


def print_run(metrics: Mapping[str, Any], folder: Path) -> None:
    if len(metrics["voters"]) > 1:
        everyone = metrics["voters"] | {"ensemble": metrics}
        print_table(["checkpoint", "macro-F1"], [[name, figure(it["macro_f1"])] for name, it in everyone.items()])
    if metrics["rows"]:
        print_scores(metrics)
        say("No weight or threshold was fitted on those rows.")
    else:
        tuned = [epoch for epoch in metrics["history"] if "tune" in epoch]
        rows = [[f"{it['member']}.{it['phase']}", it["epoch"], figure(it["tune"]["macro_f1"])] for it in tuned]
        print_table(["phase", "epoch", "macro-F1 on the rows that were tuned on"], rows)
    if shift := metrics.get("shift"):
        if shift["report_rows"]:
            say(f"The run read the code of {shift['report_rows']:,} report rows, without their labels.")
        if shift["auroc"] is not None:
            say(f"Tokens tell unlabelled rows from train rows with AUROC {figure(shift['auroc'])}; 0.5 is no shift.")
    if metrics["notice"]:
        say(metrics["notice"], "yellow")
    say(f"Detector: {folder / 'detector'}")
    say(f"Report:   {folder / 'report.html'}")
