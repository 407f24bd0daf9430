from pathlib import Path
from typing import Annotated

from typer import Option

from aicd.cli import options


def run(
    recipe: options.Recipe,
    overlays: options.Overlays = None,
    settings: options.Settings = None,
    out: Annotated[Path | None, Option(help="The run's folder. Default: under runs/, by the files' names.")] = None,
    trial: Annotated[bool, Option("--trial", help="Run a few steps of every phase with the real models.")] = False,
    resume: Annotated[bool, Option("--resume", help="Resume an unfinished run, if there is one.")] = False,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace an earlier run, once this one is done.")] = False,
    retrain: Annotated[bool, Option("--retrain", help="Train every member, even if another run has it.")] = False,
    save_every: Annotated[float, Option(min=0, metavar="SECONDS", help="How often to save progress.")] = 300,
) -> None:
    """Train a recipe, evaluate it, and save the detector and a report."""
    from aicd.output.progress import showing_progress
    from aicd.training.runs import running
    from aicd.training.runs.terminal import print_run

    with showing_progress():
        result = running.run(
            recipe,
            *overlays or (),
            settings=settings or (),
            out=out,
            trial=trial,
            overwrite=overwrite,
            resume=resume,
            retrain=retrain,
            save_every=save_every,
        )
    print_run(result.metrics, result.folder, result.verdicts_command)
