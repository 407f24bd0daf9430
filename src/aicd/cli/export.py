from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def export(
    run: Annotated[str, Argument(metavar="RUN", help="A run's or a detector's folder, or a checkpoint's.")],
    out: Annotated[Path, Option("--out", "-o", metavar="DIR", help="A new folder to write.")],
    member: Annotated[str | None, Option(help="The member or checkpoint to export, if there are several.")] = None,
) -> None:
    """Export a fine-tuned member in the Transformers format, with a model card."""
    from aicd.core.errors import needing_extra

    with needing_extra("neural", "aicd export"):
        from aicd.neural.export import exporting

    print(exporting.export(run, out, member=member))
