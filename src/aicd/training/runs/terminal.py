"""A finished run or sweep, as tables in the terminal."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from aicd.output.scores import print_scores
from aicd.output.terminal import print_table, say
from aicd.output.text import figure


def print_run(metrics: Mapping[str, Any], folder: Path, verdicts_command: str | None) -> None:
    if len(metrics["voters"]) > 1:
        everyone = metrics["voters"] | {"ensemble": metrics}
        print_table(["checkpoint", "macro-F1"], [[name, figure(it["macro_f1"])] for name, it in everyone.items()])
    if metrics["rows"]:
        print_scores(metrics)
        if read := metrics.get("shift", {}).get("report_rows"):
            say(f"The run read the code of {read:,} of those rows, but nothing was fitted on their labels.")
        else:
            say("No weight or threshold was fitted on those rows.")
    else:
        tuned = [epoch for epoch in metrics["history"] if "tune" in epoch]
        rows = [[f"{it['member']}.{it['phase']}", it["epoch"], figure(it["tune"]["macro_f1"])] for it in tuned]
        print_table(["phase", "epoch", "macro-F1 on the rows that were tuned on"], rows)
    if (auroc := metrics.get("shift", {}).get("auroc")) is not None:
        say(f"A classifier tells the unlabelled rows from the train rows with AUROC {figure(auroc)} (0.5: no shift).")
    if metrics["notice"]:
        say(metrics["notice"], "yellow")
    say(f"Detector: {folder / 'detector'}")
    say(f"Report:   {folder / 'report.html'}")
    if verdicts_command:
        source = ", from a table ROWS of labelled code that it has not seen" if "=ROWS" in verdicts_command else ""
        say(f"A scan with this detector gives scores but no verdicts. This adds them{source}, and trains nothing:")
        say(f"  {verdicts_command}")


def print_sweep(sweep: Mapping[str, Any]) -> None:
    keys = list(sweep["points"][0]["settings"])
    rows = [
        [
            *(it if isinstance(it, str) else json.dumps(it) for it in point["settings"].values()),
            _with_spread(point["macro_f1"], ".3f"),
            f"{figure(point['macro_f1']['min'])} to {figure(point['macro_f1']['max'])}",
            _with_spread(point["gain"], "+.3f") if point["gain"] else "-",
            _with_spread(point["accuracy"], ".3f"),
        ]
        for point in sweep["points"]
    ]
    print_table([*keys, "macro-F1", "range", "gain over the first", "accuracy"], rows, text_columns=len(keys))
    seeds = ", ".join(map(str, sweep["seeds"]))
    say(f"Means and standard deviations over the seeds {seeds}, on the same {sweep['report_rows']:,} report rows.")
    if all(point["macro_f1"]["std"] == 0 for point in sweep["points"]):
        say("The seed changed no score. For the uncertainty due to the rows, run `aicd compare` on two of the runs.")
    if len(rows) > 1:
        say("The best of several scores is optimistic, so confirm its settings on rows that this sweep didn't see.")
    say(f"Runs and sweep.json: {sweep['folder']}")


def print_reproduced(table: Mapping[str, Any]) -> None:
    rows = [
        [
            row["name"],
            _with_spread(row["ours"], ".3f") if row["ours"] else "-",
            *(it or "-" for it in row["published"].values()),
        ]
        for row in table["rows"]
    ]
    print_table(["", "ours", *table["rows"][0]["published"]], rows)
    say(table["caption"])
    seeds = f"seed{'s' * (len(table['seeds']) > 1)} {', '.join(map(str, table['seeds']))}"
    say(f"Our runs have the {seeds}, and share {table['report_rows']:,} report rows that nothing was fitted on.")
    say("With other data, models or caps than the paper's, the figures can't be compared.")
    say(f"Runs: {table['folder']}")


def _with_spread(spread: Mapping[str, float | None], style: str) -> str:
    return f"{spread['mean']:{style}}" + ("" if spread["std"] is None else f" +/- {spread['std']:.3f}")
