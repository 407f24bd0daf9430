"""Results as tables, on standard output."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column, Table

from aicd import cluster
from aicd.report.text import estimate, figure, printable

_MAX_SLICES = 12


def say(text: str = "", style: str | None = None) -> None:
    _console().print(printable(text), style=style, soft_wrap=True)


def print_json(value: object) -> None:
    if cluster.rank() == 0:
        print(json.dumps(value, indent=2))


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]], *, text_columns: int = 1) -> None:
    """The first `text_columns` columns align left, and the others right."""
    columns = [
        Column(header, justify="left" if index < text_columns else "right", overflow="fold")
        for index, header in enumerate(headers)
    ]
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*(printable(str(cell)) for cell in row))
    _console().print(table)
    say()


def print_scores(scores: Mapping[str, Any], *, slices: bool = False) -> None:
    print_table(
        ["class", "precision", "recall", "F1", "rows"],
        [
            [name, figure(it["precision"]), figure(it["recall"]), figure(it["f1"]), f"{it['rows']:,}"]
            for name, it in scores["per_class"].items()
        ],
    )
    for column, values in scores["slices"].items() if slices else ():
        rows = [
            [name, figure(it["macro_f1"]), figure(it["accuracy"]), f"{it['rows']:,}"] for name, it in values.items()
        ]
        more = [[f"({len(rows) - _MAX_SLICES} more in --json)", "", "", ""]] if len(rows) > _MAX_SLICES else []
        print_table([column, "macro-F1", "accuracy", "rows"], rows[:_MAX_SLICES] + more)
    say(
        f"macro-F1 {figure(scores['macro_f1'])}, accuracy {figure(scores['accuracy'])}, on {scores['rows']:,} rows",
        "bold",
    )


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
    if metrics["notice"]:
        say(metrics["notice"], "yellow")
    say(f"Detector: {folder / 'detector'}")
    say(f"Report:   {folder / 'report.html'}")


def print_comparison(comparison: Mapping[str, Any]) -> None:
    runs = comparison["runs"]
    names = [printable(run["folder"]) for run in runs]
    if comparison["settings"]:
        rows = [[key, *("-" if it is None else it for it in values)] for key, values in comparison["settings"].items()]
        print_table(["setting", *names], rows, text_columns=len(runs) + 1)
    else:
        say("The runs have the same settings.")
    classes = dict.fromkeys(name for run in runs for name in run["per_class"] or ())
    print_table(
        ["score", *names],
        [
            ["rows", *(f"{run['rows']:,}" for run in runs)],
            ["macro-F1", *(figure(run["macro_f1"]) for run in runs)],
            ["gain", *(estimate(run["gain"], "+.3f") if run["gain"] else "-" for run in runs)],
            ["accuracy", *(figure(run["accuracy"]) for run in runs)],
            *(
                [f"F1 {name}", *(figure((run["per_class"] or {}).get(name, {}).get("f1")) for run in runs)]
                for name in classes
            ),
            ["seconds", *(f"{run['seconds']:,.0f}" for run in runs)],
        ],
    )
    if comparison["shared_rows"]:
        say(
            f"The gain in macro-F1 over the first run is on the {comparison['shared_rows']:,} rows that all report on. "
            "Its 95% interval resamples whole groups, and doesn't cover a change of seed."
        )
    else:
        say("The runs report on no common rows, so their scores can't be paired.", "yellow")


def print_catalogue(records: Sequence[Mapping[str, Any]]) -> None:
    for record in records:
        say(f"{record['kind']} {record['name']} ({record['distribution']})", "bold")
        say(f"  {record['error'] or record['summary']}", "yellow" if record["error"] else None)
        for name, setting in record["settings"].items():
            default = "unset" if setting["default"] is None else json.dumps(setting["default"])
            say(f"    {name}: {setting['type']} ({'required' if setting['required'] else default})", "dim")


def _console() -> Console:
    # A file or a pipe has no width, and a folded path could not be searched for.
    width = None if sys.stdout.isatty() else 400
    return Console(width=width, quiet=cluster.rank() > 0, markup=False, highlight=False, emoji=False)
