"""`aicd predict`: a label for every row of a table, in order."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self, TextIO

from aicd.core import processes
from aicd.core.decisions import Decisions
from aicd.core.errors import InputError
from aicd.core.events import progress
from aicd.core.rows import Rows
from aicd.detector.saved import DEFAULT, Detector, load
from aicd.output.cells import write_rows
from aicd.output.targets import check_target, writing_result
from aicd.recipe.tables import open_table


def predict(
    data: Any,
    out: str | os.PathLike[str],
    detector: Detector | str | os.PathLike[str] = DEFAULT,
    *,
    scores: bool = False,
    id_header: str | None = None,
    overwrite: bool = False,
    split: str | None = None,
    subset: str | None = None,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
) -> int:
    """Write `id,label` to the CSV file `out`, a batch at a time, and return the number of rows.

    The ids keep the data's own header, unless `id_header` gives another. A file that aicd didn't write is
    replaced only with `overwrite`.
    """
    out = Path(out).expanduser()
    is_on_disk = isinstance(data, str | os.PathLike) and (data_path := Path(data).expanduser()).exists()
    if is_on_disk and out.is_file() and (data_path.samefile(out) or data_path.samefile(out.parent)):
        raise InputError(f"Writing to {out} would overwrite the data. Choose another file.")
    check_target(out, overwrite=overwrite)
    detector = detector if isinstance(detector, Detector) else load(detector)
    source, split = open_table(data, split, subset=subset, columns=columns, encoding=encoding)
    id_header = id_header or (columns or {}).get("id")
    if id_header == "label":
        raise InputError("The ids can't be headed `label`, as the predictions are. Give another --id-header.")
    with (
        PredictionWriter.open(out, detector.classes, scores=scores, id_header=id_header, overwrite=overwrite) as writer,
        progress("Predicting") as advance,
    ):
        for rows in source.read(split):
            writer.write(rows, detector.decide(rows))
            advance(len(rows))
    return writer.count


class PredictionWriter:
    """Writes each row's id, its label, and any scores and extra columns. Rows without ids are numbered from 0."""

    def __init__(self, file: TextIO, id_header: str | None, score_headers: Sequence[str], extra: Sequence[str]) -> None:
        self._file = file
        self._id_header = id_header
        self._score_headers = score_headers
        self._extra = extra
        self._has_header = False
        self.count = 0

    @classmethod
    @contextmanager
    def open(
        cls,
        path: Path,
        classes: Sequence[str],
        *,
        scores: bool,
        extra: Sequence[str] = (),
        id_header: str | None = None,
        overwrite: bool = True,
    ) -> Iterator[Self]:
        with writing_result(Path(os.devnull) if processes.rank() else path, overwrite=overwrite) as file:
            writer = cls(file, id_header, [f"p_{name}" for name in classes] if scores else [], extra)
            yield writer
            writer._write_header("id")

    def write(self, rows: Rows, decisions: Decisions) -> None:
        id_column = "id" if "id" in rows else next((name for name in rows.columns if name.lower() == "id"), None)
        self._write_header(id_column or "id")
        ids = rows[id_column].tolist() if id_column else range(self.count, self.count + len(rows))
        columns = [ids, decisions.labels.tolist()]
        if self._score_headers:
            columns += [[f"{value:.6g}" for value in column] for column in decisions.probabilities.T.tolist()]
        columns += [rows[name].tolist() for name in self._extra]
        write_rows(self._file, zip(*columns, strict=True))
        self.count += len(rows)

    def _write_header(self, id_column: str) -> None:
        if not self._has_header:
            write_rows(self._file, [[self._id_header or id_column, "label", *self._score_headers, *self._extra]])
            self._has_header = True
