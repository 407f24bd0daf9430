"""Time the commands that read a table and need no torch, and measure their memory, workers included.

    python benchmarks/scale.py [--only CASE ...] [--sizes N ...]

The rows are functions of Python's standard library, each made distinct by a last line.
"""

import argparse
import re
from contextlib import chdir
from itertools import product
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from library_code import functions
from measuring import Case, add_options, measure, print_table
from scan_inputs import Inputs, library_pieces

ROWS, COMMITS = (5000, 50_000), (1000, 10_000)
DATA = 'format = 1\n[data]\ntype = "table"\npath = "data"\n'
GIT_DATA = 'format = 1\n[data]\ntype = "git"\npaths = ["0", "1", "2", "3", "4"]\n'
CANONICAL = '[members.ngrams.phases.main.augmenters]\ncanonical = { type = "canonicalize", probability = 1.0 }\n'
TRAIN = "data/train.parquet"


def write_rows(count: int, code: list[str] | None = None, **repeated: list) -> None:
    """Write a train split of this size, a test split of a fifth of it, and the recipes that read them.

    A column in `repeated` cycles through the given values.
    """
    code = code or functions()
    Path("data").mkdir()
    for split, numbers in {"train": range(count), "test": range(count, count + count // 5)}.items():
        texts = [f"{code[number % len(code)]}\nrow = {number}\n" for number in numbers]
        columns = {"code": texts, "label": [int("self" in text) for text in texts], "language": ["python"] * len(texts)}
        columns |= {name: [values[at % len(values)] for at in numbers] for name, values in repeated.items()}
        pq.write_table(pa.table(columns), f"data/{split}.parquet", row_group_size=10_000)
    Path("data.toml").write_text(DATA)
    Path("canonical.toml").write_text(CANONICAL)


def write_run(count: int) -> None:
    write_rows(count)
    measure("-m", "aicd", "run", "data.toml", "ngrams", "--out", "run")


def write_repositories(count: int) -> None:
    """Write five repositories, with this many commits in total."""
    # The source leaves out code that it has seen, so each copy of a piece has other lines.
    copies = product(library_pieces(), range(count // 1000 + 1))
    pieces = [(re.sub(r"(?<=\S)\n", f"  # {copy}\n", code), language) for (code, language), copy in copies]
    for number in range(5):
        Path(str(number)).mkdir()
        with chdir(str(number)):
            Inputs(pieces[number::5], []).history(count // 5)
    Path("git.toml").write_text(GIT_DATA)


def training(name: str, *recipes: str) -> Case:
    return Case(name, ROWS, write_rows, f"run {' '.join(recipes)} --out a", f"aicd.run(*{recipes}, out='b')")


CASES = [
    Case("help", [1], write_rows, "--help", "aicd.Rows"),
    Case("check", ROWS, write_rows, "check data.toml ngrams", "aicd.check('data.toml', 'ngrams')"),
    training("run", "data.toml", "ngrams"),
    training("self_training", "data.toml", "ngrams", "self_training"),
    training("canonicalize", "data.toml", "ngrams", "canonical.toml"),
    Case(
        "sweep",
        ROWS,
        write_rows,
        "sweep data.toml ngrams --seeds 2 --out a",
        "aicd.sweep('data.toml', 'ngrams', seeds=2, out='b')",
    ),
    Case("compare", ROWS, write_run, "compare run run", "aicd.compare('run', 'run')"),
    Case("predict", ROWS, write_rows, f"predict {TRAIN} -o a.csv", f"aicd.predict('{TRAIN}', 'b.csv')"),
    Case("evaluate", ROWS, write_rows, f"evaluate {TRAIN}", f"aicd.evaluate('{TRAIN}')"),
    Case("audit", ROWS, write_rows, f"audit {TRAIN}", f"aicd.audit_detector('{TRAIN}')"),
    training("git_source", "git.toml", "ngrams")._replace(sizes=COMMITS, write=write_repositories),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_options(parser)
    print_table(CASES, parser.parse_args())


if __name__ == "__main__":
    main()
