"""The command's entry point."""

import atexit
import gc
import os
import sys
from typing import Annotated

import typer

from aicd.cli import (
    answers,
    audit,
    check,
    compare,
    course,
    evaluate,
    export,
    history,
    new_plugin,
    plugins,
    predict,
    reproduce,
    run,
    scan,
    serve,
    sweep,
)
from aicd.cli.exiting import FAILURE, report_failure, reporting_failures, stopping_on_signals
from aicd.core.errors import InputError
from aicd.output.streams import guard_standard_streams

app = typer.Typer(
    help="Tell who wrote source code: a person, a model, or both.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    serve.serve,
    course.course,
    scan.scan,
    answers.answers,
    history.history,
    run.run,
    sweep.sweep,
    reproduce.reproduce,
    check.check,
    predict.predict,
    evaluate.evaluate,
    compare.compare,
    audit.audit,
    export.export,
    plugins.plugins,
    new_plugin.new_plugin,
):
    app.command()(reporting_failures(command))


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"aicd {version('aicd-detect')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass


def main() -> None:
    # Without these, `datasets` imports torch only to read a table, and logs errors that we explain ourselves.
    os.environ.setdefault("USE_TORCH", "0")
    os.environ.setdefault("DATASETS_VERBOSITY", "critical")
    # At exit, Python would spend half a second searching the objects of torch and Transformers for garbage.
    atexit.register(gc.freeze)
    guard_standard_streams()
    with stopping_on_signals():
        try:
            try:
                scan.check_hook_arguments(sys.argv[1:])
                app()
            finally:
                sys.stdout.flush()  # A full disk may show only now.
        except (InputError, OSError) as error:
            report_failure(error)
            sys.exit(FAILURE)
