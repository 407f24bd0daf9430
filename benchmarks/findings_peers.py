"""Score every pair of a class with compare50 and copydetect, each with its default settings.

findings_copies.py runs this with the Python in which they are installed. Each argument is a folder with `submissions/`,
`starter/` and perhaps `pairs.json`, the only pairs that matter. It prints each tool's CPU seconds and scored pairs.
"""

import json
import logging
import sys
import time
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

import compare50
import copydetect
from compare50 import _api, passes
from compare50._data import Preprocessor

Scored = Iterator[tuple[str, str, float]]


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def by_compare50(folder: Path) -> Scored:
    """Yield compare50's scores from the pass `structure`, by which its command ranks pairs."""

    def submission(root: Path) -> compare50.Submission:
        names = [path.relative_to(root) for path in files_in(root)]
        return compare50.Submission(root, names, preprocessor=Preprocessor(passes.structure.preprocessors))

    students = [submission(root) for root in sorted((folder / "submissions").iterdir())]
    for it in compare50.rank(students, [], set(submission(folder / "starter").files), passes.structure, sys.maxsize):
        yield it.sub_a.path.name, it.sub_b.path.name, float(it.score)


def by_copydetect(folder: Path) -> Scored:
    """Yield copydetect's scores, as the mean of a pair's two shares. Each student's files are joined into one."""

    def fingerprint(root: Path, boilerplate: list[int]) -> copydetect.CodeFingerprint:
        paths = files_in(root)
        joined = folder / f"joined{max(paths, key=lambda it: it.stat().st_size).suffix}"
        joined.write_text("\n".join(path.read_text() for path in paths))
        return copydetect.CodeFingerprint(str(joined), 25, 1, boilerplate)

    starter = list(fingerprint(folder / "starter", []).hashes) if files_in(folder / "starter") else []
    students = {root.name: fingerprint(root, starter) for root in sorted((folder / "submissions").iterdir())}
    chosen = folder / "pairs.json"
    for first, second in json.loads(chosen.read_text()) if chosen.exists() else combinations(students, 2):
        yield first, second, float(sum(copydetect.compare_files(students[first], students[second])[1]) / 2)


def main() -> None:
    logging.disable()
    _api.Executor = _api.FauxExecutor
    _api.progress_bar(disable=True).__enter__()
    results = {}
    for name, tool in {"compare50": by_compare50, "copydetect": by_copydetect}.items():
        started = time.process_time()
        pairs = [list(tool(Path(folder))) for folder in sys.argv[1:]]
        results[name] = {"pairs": pairs, "seconds": time.process_time() - started}
    json.dump(results, sys.stdout)


if __name__ == "__main__":
    main()
