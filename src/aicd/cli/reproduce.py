from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from aicd.cli import options


def reproduce(
    table: Annotated[
        str, Argument(metavar="TABLE", help="A shipped table's name, such as a_ablations, or a CSV file.")
    ],
    overlays: options.Overlays = None,
    seeds: options.Seeds = "1",
    settings: options.Settings = None,
    out: Annotated[Path | None, Option(help="The folder for the runs. By default, runs/tables.")] = None,
    as_json: options.AsJson = False,
) -> None:
    """Reproduce a paper's table, and show its figures beside ours. Repeat the command to resume."""
    from aicd.output.progress import showing_progress
    from aicd.output.terminal import print_json
    from aicd.training import reproducing
    from aicd.training.runs.terminal import print_reproduced

    with showing_progress():
        result = reproducing.reproduce(
            table, *overlays or (), seeds=options.parse_seeds(seeds), settings=settings or (), out=out
        )
    if as_json:
        print_json(result)
    else:
        print_reproduced(result)
