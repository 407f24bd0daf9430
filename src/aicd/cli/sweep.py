from pathlib import Path
from typing import Annotated

from typer import Option

from aicd.cli import options
from aicd.core.errors import InputError


def sweep(
    recipe: options.Recipe,
    overlays: options.Overlays = None,
    grid: Annotated[
        list[str] | None,
        Option(metavar="KEY=A,B", help="Values to try for a setting, or overlay=none,A,B. It can be repeated."),
    ] = None,
    seeds: options.Seeds = "3",
    settings: options.Settings = None,
    out: Annotated[Path | None, Option(help="The folder for the runs. By default, runs/NAME-sweep.")] = None,
    as_json: options.AsJson = False,
) -> None:
    """Run a recipe over several seeds and settings, on the same report rows. Repeat the command to resume."""
    from aicd.output.progress import showing_progress
    from aicd.output.terminal import print_json
    from aicd.recipe.merging import parse_axis
    from aicd.training import sweeps
    from aicd.training.runs.terminal import print_sweep

    axes = dict(map(parse_axis, grid or ()))
    if len(axes) < len(grid or ()):
        raise InputError("--grid names a setting twice. List its values in one, as key=a,b.")
    with showing_progress():
        result = sweeps.sweep(
            recipe, *overlays or (), grid=axes, seeds=options.parse_seeds(seeds), settings=settings or (), out=out
        )
    if as_json:
        print_json(result)
    else:
        print_sweep(result)
