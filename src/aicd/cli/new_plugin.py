from pathlib import Path
from typing import Annotated

from typer import Argument, Option

_KINDS = (
    "encoder, token-encoder, head, objective, chunker, sampler, augmenter, postprocessor, ensembler, source, "
    "listener, platform, finder or format."
)


def new_plugin(
    kind: Annotated[str, Argument(metavar="KIND", help=_KINDS)],
    name: Annotated[str, Argument(metavar="NAME", help="Its name in recipes, such as line_lengths.")],
    folder: Annotated[Path, Option("--in", help="The folder to put the package in.")] = Path(),
) -> None:
    """Create an installable plugin package, with working code and tests."""
    import shlex

    from aicd.cli import scaffold

    written = shlex.quote(str(scaffold.new_plugin(kind, name, folder)))
    steps = [f"cd {written}", "pip install -e '.[test]'", "pytest", scaffold.trial(kind, name)]
    print(f"Wrote {written}. Next:", *steps, sep="\n  ")
