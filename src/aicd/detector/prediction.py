"""`aicd predict`: a label for every row of a table, in order."""

import csv
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self, TextIO

from aicd.core import processes
from aicd.core.decisions import Decisions
from aicd.core.errors import InputError
from aicd.core.events import progress
from aicd.core.rows import Rows
from aicd.detector.saved import DEFAULT, Detector, load
from aicd.output.files import replacing, spreadsheet_text
from aicd.recipe.tables import open_table


def predict(
    data: str | os.PathLike[str],
    out: str | os.PathLike[str],
    detector: Detector | str | os.PathLike[str] = DEFAULT,
    *,
    scores: bool = False,
    split: str | None = None,
    subset: str | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
) -> int:
    """Write `id,label` to the CSV file `out`, a batch at a time, and give the number of rows."""
    if Path(out).is_dir():
        raise InputError(f"{out} is a folder. Name the CSV file to write.")
    if (
        Path(out).exists()
        and Path(data).exists()
        and (Path(data).samefile(out) or Path(data).samefile(Path(out).parent))
    ):
        raise InputError(f"Writing to {out} would overwrite the data. Choose another file.")
    detector = detector if isinstance(detector, Detector) else load(detector)
    source, split = open_table(data, split, subset=subset, columns=columns, encoding=encoding)
    with (
        PredictionWriter.open(Path(out), detector.classes, scores=scores) as writer,
        progress("Predicting") as advance,
    ):
        writer.id_header = (columns or {}).get("id")
        for rows in source.read(split):
            writer.write(rows, detector.decide(rows))
            advance(len(rows))
    return writer.count


class PredictionWriter:
    """Rows without an id column are numbered from 0."""

    def __init__(self, file: TextIO, classes: Sequence[str], scores: bool, extra: Sequence[str]) -> None:
        self._csv = csv.writer(file, lineterminator="\n")
        self._score_headers = [f"p_{name}" for name in classes] if scores else []
        self._extra = extra
        self._started = False
        self.id_header: str | None = None
        self.count = 0

    @classmethod
    @contextmanager
    def open(cls, path: Path, classes: Sequence[str], *, scores: bool, extra: Sequence[str] = ()) -> Iterator[Self]:
        with (
            replacing(Path(os.devnull) if processes.rank() else path) as draft,
            draft.open("w", encoding="utf-8", newline="") as file,
        ):
            writer = cls(file, classes, scores, extra)
            yield writer
            writer._start("id")

    def write(self, rows: Rows, decisions: Decisions) -> None:
        id_column = "id" if "id" in rows else next((name for name in rows.columns if name.lower() == "id"), None)
        self._start(id_column or "id")
        ids = rows[id_column].tolist() if id_column else range(self.count, self.count + len(rows))
        columns = [[spreadsheet_text(str(value)) for value in ids], decisions.labels.tolist()]
        if self._score_headers:
            columns += [[f"{value:.6g}" for value in column] for column in decisions.probabilities.T.tolist()]
        columns += [[spreadsheet_text(str(value)) for value in rows[name].tolist()] for name in self._extra]
        self._csv.writerows(zip(*columns, strict=True))
        self.count += len(rows)

    def _start(self, id_column: str) -> None:
        if not self._started:
            self._csv.writerow(
                [spreadsheet_text(self.id_header or id_column), "label", *self._score_headers, *self._extra]
            )
            self._started = True
