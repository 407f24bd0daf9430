"""Time `aicd scan`, and measure its memory, workers included.

    python benchmarks/scan_speed.py [--files 1 10000 100000] [--format jsonl] [--table TABLE.parquet]

Files are drawn from a table's repositories, or else are pieces of Python's standard library, 4.5 KB on average.
"""

import argparse
import os
import resource
import subprocess
import sys
import sysconfig
import time
from contextlib import suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import psutil

from aicd.code.languages import EXTENSIONS

FILES_IN_FOLDER = 100
MEAN_BYTES = 4500


def library_pieces() -> list[tuple[str, str]]:
    random, pieces = Random(0), []
    for path in sorted(Path(sysconfig.get_path("stdlib")).glob("*.py")):
        piece, size = "", 0.0
        for paragraph in path.read_text(encoding="utf-8").split("\n\n"):
            size = size or random.expovariate(1 / MEAN_BYTES)
            piece += f"{paragraph}\n\n"
            if len(piece) >= size and piece.count('"""') % 2 == 0:
                pieces.append((piece, "python"))
                piece, size = "", 0.0
    return pieces


def table_files(table: Path) -> list[tuple[str, str]]:
    import pyarrow.parquet

    rows = pyarrow.parquet.read_table(table, columns=["code", "language"], filters=[("source", "=", "repositories")])
    return [(row["code"], row["language"]) for row in rows.to_pylist()]


def write_project(folder: Path, count: int, samples: list[tuple[str, str]]) -> int:
    """Returns its size in bytes."""
    typical = min(samples, key=lambda sample: abs(len(sample[0]) - MEAN_BYTES))
    size = 0
    for number, (code, language) in enumerate([typical, *Random(0).choices(samples, k=count - 1)]):
        path = folder / "src" / f"part{number // FILES_IN_FOLDER}" / f"file{number}{EXTENSIONS[language][0]}"
        path.parent.mkdir(parents=True, exist_ok=True)
        size += path.write_bytes(code.encode())
    return size


def measure(command: list[str]) -> tuple[float, float, int]:
    """Wall seconds, CPU seconds, and the peak of the memory that the process and its workers hold together."""
    before, started, peak = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter(), 0
    process = psutil.Popen(command, stderr=subprocess.DEVNULL)
    while True:
        with suppress(psutil.Error):
            peak = max(peak, sum(it.memory_info().rss for it in (process, *process.children(recursive=True))))
        with suppress(psutil.TimeoutExpired):
            if process.wait(0.05):
                sys.exit(f"Failed: {' '.join(command)}")
            break
    wall, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    return wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--files", type=int, nargs="+", default=[1, 10_000, 100_000])
    parser.add_argument("--format", default="jsonl")
    parser.add_argument("--detector", default="fast")
    parser.add_argument("--table", type=Path)
    arguments = parser.parse_args()
    samples = table_files(arguments.table) if arguments.table else library_pieces()
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}, format {arguments.format}\n")
    print("| files | code | wall time | CPU time | peak memory |\n|---|---|---|---|---|")
    for count in arguments.files:
        with TemporaryDirectory() as folder:
            size = write_project(Path(folder, "project"), count, samples)
            options = ["--detector", arguments.detector, "--format", arguments.format, "-o", f"{folder}/results"]
            wall, cpu, peak = measure([sys.executable, "-m", "aicd", "scan", f"{folder}/project", *options])
        print(f"| {count:,} | {size / 1e6:.3g} MB | {wall:.2f} s | {cpu:.2f} s | {peak / 1e6:.0f} MB |", flush=True)


if __name__ == "__main__":
    main()
