from pathlib import Path
from typing import Annotated

from typer import Option

from aicd.cli import options


def run(
    recipe: options.Recipe,
    overlays: options.Overlays = None,
    settings: options.Settings = None,
    out: Annotated[Path | None, Option(help="The run's folder. By default, runs/ and the files' names.")] = None,
    trial: Annotated[bool, Option("--trial", help="Run a few steps of every phase with the real models.")] = False,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace an earlier run, once this one has finished.")
    ] = False,
) -> None:
    """Train a recipe, evaluate it, and save the detector with a report."""
    from aicd import runs
    from aicd.report.progress import showing_progress
    from aicd.report.terminal import print_run

    with showing_progress():
        result = runs.run(recipe, *overlays or (), settings=settings or (), out=out, trial=trial, overwrite=overwrite)
    print_run(result.metrics, result.folder)
