"""One file's rows, as columns of text."""

import csv
import glob
import sys
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

from aicd import InputError, text_encoding
from aicd_plugins.sources.table.json_records import json_records

Columns = dict[str, list[str]]

BATCH_ROWS = 8192
_SEPARATORS = ",;\t|"
_LINES_BEFORE_HEADER = 20
# With more candidates, the encoding of a short Western table would be guessed wrongly.
_CODE_PAGES = ("cp1252", "gb18030")
_ENCODING_SAMPLE_BYTES = 32 * 2**20


def read_file(path: Path, kind: str, code_column: str, encoding: str | None) -> Iterator[Columns]:
    if not path.stat().st_size:
        raise InputError(f"{path} is empty.")
    try:
        if kind == "csv":
            yield from _read_csv(path, code_column, encoding or _encoding_of(path))
        elif kind == "json":
            yield from _read_json(path, code_column, encoding or _encoding_of(path))
        else:
            yield from _read_parquet(path)
    except InputError:
        raise
    except (UnicodeError, LookupError) as error:
        raise InputError(f"Can't decode {path}: {error}. Save it as UTF-8, or name its `encoding`.") from error
    except (ValueError, OSError, TypeError, RuntimeError, csv.Error) as error:
        raise InputError(f"Can't read {path} as {kind.upper()}: {str(error).strip() or 'it has no rows'}") from error


def _read_parquet(path: Path) -> Iterator[Columns]:
    from pyarrow.parquet import ParquetFile

    # The Parquet reader of `datasets` runs ahead of a slow consumer, until it holds most of the file.
    with ParquetFile(path, buffer_size=2**20, pre_buffer=False) as file:
        yield from as_text(batch.to_pydict() for batch in file.iter_batches(BATCH_ROWS))


def _read_json(path: Path, code_column: str, encoding: str) -> Iterator[Columns]:
    records = json_records(path, encoding)
    names: dict[str, None] = {}  # A record may leave a field out, and so may a whole batch.
    while batch := list(islice(records, BATCH_ROWS)):
        names |= {name: None for record in batch for name in record}
        code_names = [name for name in names if name.strip().lower() == code_column.lower()]
        if any(isinstance(record.get(name), list | dict) for name in code_names for record in batch):
            raise ValueError(
                f"its {code_column!r} is a list or an object. Write one record for each row, with text there"
            )
        yield {name: [_text(record.get(name)) for record in batch] for name in names}
    if not names:
        raise ValueError("it has no rows")


def _read_csv(path: Path, code_column: str, encoding: str) -> Iterator[Columns]:
    from datasets import Features, IterableDataset, Value

    skipped, separator, header = _find_header(path, code_column, encoding)
    numbers = [str(index) for index in range(len(header))]
    # The header is read as a row: pandas would take a longer first row to hold an index, and shift it silently.
    table = IterableDataset.from_csv(
        glob.escape(str(path.absolute())),
        features=Features({number: Value("string") for number in numbers}),
        names=numbers,
        header=None,
        skiprows=skipped,
        sep=separator,
        encoding=encoding,
        keep_default_na=False,
    )
    for position, batch in enumerate(as_text(table.iter(BATCH_ROWS))):
        records = list(zip(*batch.values(), strict=True))[0 if position else 1 :]
        if len(header) > 1:
            records = [record for record in records if any(map(str.strip, record))]
        yield {name: [record[index] for record in records] for index, name in enumerate(header) if name}


def _find_header(path: Path, code_column: str, encoding: str) -> tuple[int, str, list[str]]:
    """Return the number of lines above the header, its separator and its column names."""
    with path.open(encoding=encoding) as file:
        lines = [line.removeprefix("\ufeff")[:10_000] for line in islice(file, _LINES_BEFORE_HEADER)]
    for skipped, line in enumerate(lines):
        for separator in _SEPARATORS:
            names = [name.strip() for name in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]
            folded = [name.lower() for name in names if name]
            if code_column.lower() in folded:
                if repeated := [name for name in folded if folded.count(name) > 1]:
                    raise InputError(f"{path} has two columns named {repeated[0]!r}. Rename one.")
                return skipped, separator, names
    raise missing_code(path, code_column, f"its first line is {''.join(lines[:1]).strip()[:200]!r}")


def missing_code(path: object, code_column: str, found: str) -> InputError:
    return InputError(
        f"{path} has no column {code_column!r}; {found}. "
        "Name the column of code with --column code=NAME or, in a recipe, data.columns.code."
    )


def _encoding_of(path: Path) -> str:
    with path.open("rb") as file:
        sample = file.read(_ENCODING_SAMPLE_BYTES)
    if len(sample) == _ENCODING_SAMPLE_BYTES:
        # A cut within a character would make valid text look broken.
        sample = sample[: sample.rfind(b"\n") + 1] + (b"\0" if sample.startswith(b"\xff\xfe") else b"")
    return text_encoding(sample, _CODE_PAGES) or "utf-8"


def as_text(batches: Iterable[dict[str, list[Any]]]) -> Iterator[Columns]:
    import pyarrow

    for batch in batches:
        yield {name: list(map(_text, values)) for name, values in batch.items()}
        # Otherwise Arrow keeps hundreds of megabytes of buffers that Python has already copied.
        pyarrow.default_memory_pool().release_unused()


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, datetime):
        return value.isoformat().removesuffix("T00:00:00")
    return sys.intern(str(int(value) if isinstance(value, bool) else value))
