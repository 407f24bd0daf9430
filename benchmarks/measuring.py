"""Time and memory of a job at a usual size and at ten times that, through the command and through the Python API."""

import argparse
import os
import resource
import shlex
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import chdir, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NamedTuple

import psutil

COLUMNS = ("case", "size", "wall time", "CPU time", "memory", "API: CPU time", "API: memory", "page")


class Case(NamedTuple):
    name: str
    sizes: Sequence[int]
    write: Callable[[int], object]
    """Writes an input of this size in the current folder."""
    command: str
    api: str
    """The same job as Python statements, which can use `aicd` and `scan`."""
    is_repeated: bool = False
    """Whether the command has run once before, so that it finds its earlier results."""
    prepare: Callable[[], object] = lambda: None
    """Runs before each timed run, to change the input or to remove earlier results."""


class Usage(NamedTuple):
    wall: float
    cpu: float
    megabytes: float
    """The peak memory of the process and its workers together."""


def measure(*arguments: str) -> Usage:
    before, started, peak = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter(), 0
    with TemporaryFile() as log:
        process = psutil.Popen([sys.executable, *arguments], stdout=log, stderr=log)
        while True:
            with suppress(psutil.Error):
                peak = max(peak, sum(it.memory_info().rss for it in (process, *process.children(recursive=True))))
            with suppress(psutil.TimeoutExpired):
                if process.wait(0.05):
                    log.seek(0)
                    sys.exit(f"Failed: {shlex.join(arguments)}\n{log.read().decode()}")
                break
    wall, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    return Usage(wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, peak / 1e6)


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--only", nargs="+", metavar="CASE", help="the cases to run")
    parser.add_argument("--sizes", nargs="+", type=int, help="sizes in place of each case's own")


def print_table(cases: Sequence[Case], options: argparse.Namespace) -> None:
    if unknown := set(options.only or ()) - {case.name for case in cases}:
        sys.exit(f"There is no case {min(unknown)}. The cases are {', '.join(case.name for case in cases)}.")
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}\n")
    print(f"| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|")
    for case in cases:
        if not options.only or case.name in options.only:
            for size in options.sizes or case.sizes:
                print(f"| `{case.name}` | {size:,} | {' | '.join(_figures(case, size))} |", flush=True)


def _figures(case: Case, size: int) -> list[str]:
    arguments = ["-m", "aicd", *shlex.split(case.command)]
    imports = "import aicd" + "; from aicd import scan" * ("scan." in case.api)
    with TemporaryDirectory() as folder, chdir(folder):
        os.environ["XDG_CACHE_HOME"] = f"{folder}/cache"
        case.write(size)
        if case.is_repeated:
            measure(*arguments)
        case.prepare()
        command = measure(*arguments)
        case.prepare()
        api = measure("-c", f"{imports}; {case.api}")
        page = "".join(f"{it.stat().st_size / 1e6:.1f} MB" for it in Path().glob("*.html"))
    spent = [text for it in (command, api) for text in (f"{it.cpu:.1f} s", f"{it.megabytes:,.0f} MB")]
    return [f"{command.wall:.1f} s", *spent, page]
