from pathlib import Path
from typing import Annotated

from typer import Argument

from aicd.cli import options


def compare(
    runs: Annotated[list[Path], Argument(metavar="RUN", help="Finished runs' folders. The first is the baseline.")],
    as_json: options.AsJson = False,
) -> None:
    """Compare runs side by side, with a paired confidence interval for each difference."""
    from aicd.evaluation import comparison
    from aicd.evaluation.comparison_tables import print_comparison
    from aicd.output.terminal import print_json

    result = comparison.compare(*runs)
    if as_json:
        print_json(result)
    else:
        print_comparison(result)
