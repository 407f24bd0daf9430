from pathlib import Path
from typing import Annotated

from typer import Option

from aicd.cli import options


def predict(
    data: options.Data,
    out: Annotated[Path, Option("--out", "-o", help="The CSV file to write.")],
    detector: options.DetectorName = "fast",
    scores: Annotated[bool, Option("--scores", help="Add each class's probability, as p_<class>.")] = False,
    id_header: Annotated[
        str | None,
        Option(
            metavar="NAME", help="The id column's header: ID for Kaggle, id for the task's checker. Default: DATA's."
        ),
    ] = None,
    overwrite: options.Overwrite = False,
    int8: options.Int8 = False,
    fp32: options.Fp32 = False,
    columns: options.Columns = None,
    split: options.Split = None,
    subset: options.Subset = None,
    encoding: options.Encoding = None,
) -> None:
    """Write a CSV file with the id and predicted label of every row of a table, in order."""
    from aicd.core.events import note
    from aicd.detector import prediction
    from aicd.output.progress import showing_progress

    with showing_progress():
        count = prediction.predict(
            data,
            out,
            options.open_detector(detector, int8=int8, fp32=fp32),
            scores=scores,
            id_header=id_header,
            overwrite=overwrite,
            split=split,
            subset=subset,
            columns=options.pairs("--column", columns),
            encoding=encoding,
        )
        note(f"Wrote {count:,} predictions to {out}.")
