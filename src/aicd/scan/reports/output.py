"""Where a scan's results go, and in which format."""

import io
import os
import shutil
import sys
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TextIO

from aicd.core.errors import InputError
from aicd.output.files import replacing
from aicd.scan.reading.earlier_reports import FORMAT_OF_SUFFIX, is_report
from aicd.scan.reading.entries import archive_suffix, is_code
from aicd.scan.reports.records import write_csv, write_jsonl, write_sheet
from aicd.scan.reports.sarif import write_sarif
from aicd.scan.reports.terminal import print_scan
from aicd.scan.results import Scan

SHEET = "sheet"
STANDARD_OUTPUT = Path("-")


def format_of(out: Path | None) -> str:
    name = out.name.lower() if out else ""
    return next((kind for suffix, kind in FORMAT_OF_SUFFIX.items() if name.endswith(suffix)), "table")


def check_targets(targets: Iterable[Path | None], inputs: Iterable[str]) -> None:
    """Refuse to write over anything that may be an input. A scan's earlier results may be replaced."""
    wanted = [target for target in targets if target and target != STANDARD_OUTPUT]
    places = [Path(os.path.realpath(name)) for name in inputs]
    if len(set(map(os.path.realpath, wanted))) < len(wanted):
        raise InputError("-o and --sheet name the same file.")
    for target in wanted:
        real = Path(os.path.realpath(target))
        if target.is_dir():
            raise InputError(f"{target} is a folder. Name a file to write.")
        if target.suffix.lower() in (".xlsx", ".xls", ".ods", ".pdf"):
            raise InputError(f"A scan can't write {target.suffix} files. A spreadsheet opens .csv, a browser .html.")
        if not (target.is_file() and target.stat().st_size):
            continue
        is_source = is_code(real.name) or archive_suffix(real.name) or any(map(real.__eq__, places))
        if is_source or (any(map(real.is_relative_to, places)) and not is_report(target)):
            raise InputError(f"Writing {target} would destroy a source file or one of the inputs. Choose another name.")


def write_scan(scan: Scan, output_format: str, out: Path | None = None) -> None:
    """Write to a file, or to standard output."""
    write = _WRITERS[output_format]
    if out is None or out == STANDARD_OUTPUT:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding=None if output_format == "table" else "utf-8", errors="backslashreplace")
        write(scan, sys.stdout)
        return
    with replacing(out) as draft, draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        write(scan, file)


def _write_table(scan: Scan, out: TextIO) -> None:
    with redirect_stdout(out):
        print_scan(scan)


def _write_html(scan: Scan, out: TextIO) -> None:
    from aicd.scan.reports.page import write_scan_page

    with TemporaryDirectory(prefix="aicd-") as folder:
        write_scan_page(scan, page := Path(folder, "report.html"))
        with page.open(encoding="utf-8") as file:
            shutil.copyfileobj(file, out)


_WRITERS: dict[str, Callable[[Scan, TextIO], None]] = {
    "table": _write_table,
    "jsonl": write_jsonl,
    "csv": write_csv,
    "html": _write_html,
    "sarif": write_sarif,
    SHEET: write_sheet,
}
