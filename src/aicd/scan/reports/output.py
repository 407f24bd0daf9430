"""Where a scan's results go, and in which format."""

import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TextIO

from aicd.core.errors import InputError
from aicd.output.files import is_stream
from aicd.output.targets import check_target, writing_result
from aicd.scan.read.entries import archive_suffix, is_code
from aicd.scan.reports.markdown import write_markdown
from aicd.scan.reports.records import write_csv, write_jsonl, write_sheet
from aicd.scan.reports.sarif import write_sarif
from aicd.scan.reports.terminal import print_scan
from aicd.scan.results import Scan

SHEET = "sheet"
STANDARD_OUTPUT = Path("-")
FORMAT_OF_SUFFIX = {
    **{".html": "html", ".htm": "html", ".csv": "csv", ".txt": "table", ".md": "markdown"},
    **{".sarif": "sarif", ".sarif.json": "sarif", ".jsonl": "jsonl", ".json": "jsonl"},
}


def format_of(out: Path | None) -> str:
    name = out.name.lower() if out else ""
    return next((kind for suffix, kind in FORMAT_OF_SUFFIX.items() if name.endswith(suffix)), "table")


def check_targets(targets: Iterable[Path], inputs: Iterable[str | Path], *, overwrite: bool = False) -> None:
    """Refuse, before the scan, a target that can't be written. Not even `overwrite` replaces code or an input."""
    files = [target for target in targets if target != STANDARD_OUTPUT and not is_stream(target)]
    if len({os.path.realpath(target).casefold() for target in files}) < len(files):
        raise InputError("-o and --sheet name the same file.")
    named = [name for name in inputs if Path(name).is_file()]
    for target in files:
        if target.suffix.lower() in (".xlsx", ".xls", ".ods", ".pdf"):
            raise InputError(f"aicd can't write {target.suffix} files. A spreadsheet opens .csv, a browser .html.")
        name = Path(os.path.realpath(target)).name
        if target.is_file() and (is_code(name) or archive_suffix(name) or any(map(target.samefile, named))):
            raise InputError(f"Writing {target} would destroy a source file or one of the inputs. Choose another name.")
        check_target(target, overwrite=overwrite)


def write_scan(scan: Scan, output_format: str, out: Path = STANDARD_OUTPUT, *, overwrite: bool = False) -> None:
    with writing(out, output_format, overwrite=overwrite) as file:
        _WRITERS[output_format](scan, file)


@contextmanager
def writing(out: Path, output_format: str, *, overwrite: bool = False) -> Iterator[TextIO]:
    """Give the file or standard output. Only a table is written in the terminal's own encoding."""
    if out == STANDARD_OUTPUT:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding=None if output_format == "table" else "utf-8", errors="backslashreplace")
        yield sys.stdout
        sys.stdout.flush()
    else:
        with writing_result(out, overwrite=overwrite) as file:
            yield file


def _write_table(scan: Scan, out: TextIO) -> None:
    with redirect_stdout(out):
        print_scan(scan)


def _write_html(scan: Scan, out: TextIO) -> None:
    from aicd.scan.reports.page import write_scan_page

    write_scan_page(scan, out)


_WRITERS: dict[str, Callable[[Scan, TextIO], None]] = {
    "table": _write_table,
    "jsonl": write_jsonl,
    "csv": write_csv,
    "html": _write_html,
    "sarif": write_sarif,
    "markdown": write_markdown,
    SHEET: write_sheet,
}
