"""Print classification metrics as tables in the terminal."""

from collections.abc import Mapping
from typing import Any

from aicd.output.terminal import print_table, say
from aicd.output.text import counted, estimate, figure

_MAX_SLICES = 12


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


def print_span_scores(scores: Mapping[str, Any]) -> None:
    names = {"precision": "precision", "recall": "recall", "human_lines_marked": "human lines in spans"}
    print_table(["lines", "rate [95% interval]"], [[name, estimate(scores[key], ".1%")] for key, name in names.items()])
    say(f"F1 {figure(scores['f1'])}, where marking every line would give {figure(scores['f1_of_marking_all'])}", "bold")
    say(
        f"{scores['machine_lines']:,} machine lines and {scores['human_lines']:,} human lines, in "
        f"{counted(scores['files'], 'file')}. A scan skips {scores['skipped_files']:,}, and marks nothing there."
    )
