"""Times each command, and the API, at a usual size and at ten times that. Prints a JSON line per case.

`growth` is the larger input's time over the smaller's, so anything over 10 grows faster than its input.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from library_code import functions

RECIPE = "codebert_baseline ngrams --set data.path={n}.parquet"
COMMANDS = {
    "help": "--help",
    "check": f"check {RECIPE}",
    "plugins": "plugins",
    "run": f"run {RECIPE} --out run{{n}} --retrain",
    "compare": "compare run{n} run{n}",
    "predict": "predict {n}.parquet -o out.csv",
    "evaluate": "evaluate {n}.parquet",
    "audit": "audit {n}.parquet",
}
API = "import aicd, pyarrow.parquet as pq; aicd.load().predict_proba(pq.read_table('{n}.parquet')['code'].to_pylist())"


def write_rows(path, count):
    import pyarrow as pa
    import pyarrow.parquet as pq

    code = functions()
    with pq.ParquetWriter(
        path, pa.schema({"code": pa.string(), "label": pa.int64(), "language": pa.string()})
    ) as writer:
        for start in range(0, count, 10_000):
            numbers = range(start, min(start + 10_000, count))
            texts = [f"{code[number % len(code)]}\nrow = {number}\n" for number in numbers]
            labels = [int("self" in text) for text in texts]
            writer.write_table(pa.table({"code": texts, "label": labels, "language": ["python"] * len(texts)}))


def measure(arguments):
    """Seconds, and the largest process's peak memory in MB."""
    started = time.perf_counter()
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen([sys.executable, *arguments], stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            log.seek(0)
            raise SystemExit(log.read().decode())
    return round(time.perf_counter() - started, 2), usage.ru_maxrss // (2**20 if sys.platform == "darwin" else 2**10)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=5000, help="the smaller size")
    parser.add_argument("--only", choices=[*COMMANDS, "api"], action="append")
    options = parser.parse_args()
    sizes = (options.rows, 10 * options.rows)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        # A child's peak memory starts from its parent's, so this process stays small.
        with ProcessPoolExecutor(1) as writer:
            list(writer.map(write_rows, [Path(scratch, f"{size}.parquet") for size in sizes], sizes))
        for name in options.only or [*COMMANDS, "api"]:
            calls = [
                ["-c", API.format(n=n)] if name == "api" else ["-m", "aicd", *COMMANDS[name].format(n=n).split()]
                for n in sizes
            ]
            seconds, megabytes = zip(*map(measure, calls), strict=True)
            facts = {"rows": sizes, "seconds": seconds, "megabytes": megabytes}
            print(json.dumps({"name": name, "growth": round(seconds[1] / seconds[0], 1)} | facts), flush=True)


if __name__ == "__main__":
    main()
