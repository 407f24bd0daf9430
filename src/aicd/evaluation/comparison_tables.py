"""A comparison of runs, as tables in the terminal."""

from collections.abc import Mapping
from typing import Any

from aicd.output.terminal import print_table, say
from aicd.output.text import estimate, figure, printable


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
    if runs[-1]["gain"]:
        say(
            f"The gain in macro-F1 over the first run is on the {comparison['shared_rows']:,} rows that all report on. "
            "Its 95% interval resamples whole groups, and doesn't cover a change of seed."
        )
    elif "classes" in comparison["settings"]:
        say("The runs have different classes, so their scores can't be paired.", "yellow")
    elif comparison["shared_rows"]:
        say(
            f"The runs have {comparison['shared_rows']:,} of their report rows in common, which is too few, or too "
            "alike, to measure a gain. The seed chooses those rows, so give the runs one seed or one `splits.report`.",
            "yellow",
        )
    else:
        say("The runs report on no common rows, so their scores can't be paired.", "yellow")
