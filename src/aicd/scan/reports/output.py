"""Check and open the files that a scan's results are written to."""

import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from aicd.core.errors import InputError
from aicd.core.plugin_calls import PluginError, call
from aicd.output.files import is_stream
from aicd.output.targets import check_target, writing_result
from aicd.scan.read.entries import archive_suffix, is_code
from aicd.scan.reports.formats import Format
from aicd.scan.results import Scan

STANDARD_OUTPUT = Path("-")


def check_targets(
    targets: Iterable[Path], inputs: Iterable[str | Path], *, overwrite: bool = False, merged: Path | None = None
) -> None:
    """Raise an error, before the scan starts, if a target can't be written.

    Not even `overwrite` allows replacing source code or an input. `merged` is a sheet whose edits will be kept.
    """
    files = [target for target in targets if target != STANDARD_OUTPUT and not is_stream(target)]
    if len({os.path.realpath(target).casefold() for target in files}) < len(files):
        raise InputError("-o and --sheet name the same file.")
    named = [name for name in inputs if Path(name).is_file()]
    for target in files:
        if target.suffix.lower() in (".xlsx", ".xls", ".ods", ".pdf"):
            raise InputError(f"aicd can't write {target.suffix} files. Use .csv for a spreadsheet, or .html.")
        name = Path(os.path.realpath(target)).name
        if target.is_file() and (is_code(name) or archive_suffix(name) or any(map(target.samefile, named))):
            raise InputError(f"Writing {target} would destroy a source file or one of the inputs. Choose another name.")
        check_target(target, overwrite=overwrite or target == merged)


def write_scan(scan: Scan, output_format: Format, out: Path = STANDARD_OUTPUT, *, overwrite: bool = False) -> None:
    with writing(out, for_terminal=output_format.is_for_terminal, overwrite=overwrite) as file:
        try:
            call(output_format.write, scan, file)
        except PluginError as error:
            # A full disk or a closed pipe is no fault of the format's.
            if isinstance(error.__cause__, OSError):
                raise error.__cause__ from None
            raise


@contextmanager
def writing(out: Path, *, for_terminal: bool = False, overwrite: bool = False) -> Iterator[TextIO]:
    """Yield the file or standard output, open for UTF-8 unless the text is meant for a terminal."""
    if out == STANDARD_OUTPUT:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding=None if for_terminal else "utf-8", errors="backslashreplace")
        yield sys.stdout
        sys.stdout.flush()
    else:
        with writing_result(out, overwrite=overwrite) as file:
            yield file
