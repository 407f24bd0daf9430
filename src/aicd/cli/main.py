"""The command's entry point."""

import os
import sys
from typing import Annotated

import typer

from aicd.cli import audit, check, compare, evaluate, new_plugin, plugins, predict, run, scan
from aicd.core.errors import InputError

app = typer.Typer(
    help="Tell who wrote source code: a person, a model, or both.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    scan.scan,
    run.run,
    check.check,
    predict.predict,
    evaluate.evaluate,
    compare.compare,
    audit.audit,
    plugins.plugins,
    new_plugin.new_plugin,
):
    app.command()(command)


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
    # Worker processes would otherwise import from the current folder, which may hold a stranger's code.
    os.environ.setdefault("PYTHONSAFEPATH", "1")
    try:
        app()
    except (InputError, OSError) as error:
        from aicd.output.text import printable

        print(f"aicd: {printable(str(error), lines=True)}", file=sys.stderr)
        sys.exit(2)
