"""Count the chat residue in labelled files.

    python benchmarks/findings_quality.py TABLE.parquet

The table holds the report rows of recipes/fast.toml.
"""

import argparse
from collections import Counter
from pathlib import Path

import pyarrow.parquet

from aicd import Document, split_lines
from aicd.scan import KnownCode
from aicd_plugins.finders.residue.finder import find_residue


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("table", type=Path)
    rows = pyarrow.parquet.read_table(parser.parse_args().table).to_pylist()
    for label in ("human", "machine"):
        files = [Document(row["language"], split_lines(row["code"])) for row in rows if row["label"] == label]
        kinds = Counter(kind for file in files for kind in {it.kind for it in find_residue(file, KnownCode(()))})
        print(f"Residue in {len(files):,} {label} files: {dict(kinds)}")


if __name__ == "__main__":
    main()
