"""Projects, classes and repositories of any size, made of real code. Each is written in the current folder."""

import json
import shutil
import subprocess
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from random import Random

from aicd.code.languages import EXTENSIONS

MEAN_BYTES = 4500
FILES_IN_FOLDER = 100
FILES_IN_SUBMISSION = 3
COPYING_SHARE = 0.3
RULES = ["name{}.py", "*.e{}", "/src/part{}/old.py", "out{}/", "**/gen{}/**", "*tmp{}*", "draft{}*", "!keep{}.py"]
AGENT = "\n\nCo-authored-by: Claude <noreply@anthropic.com>"
FIRST_COMMIT, YEARS_IN_SECONDS = 1_600_000_000, 150_000_000

Sample = tuple[str, str]
"""Code and its language."""


def library_pieces() -> list[Sample]:
    """Return pieces of Python's standard library, of random sizes."""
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


def table_files(table: Path, label: str) -> list[Sample]:
    """Return the repositories' files that have this label in a table of the git source's rows."""
    import pyarrow.parquet

    wanted = [("source", "=", "repositories"), ("label", "=", label)]
    rows = pyarrow.parquet.read_table(table, columns=["code", "language"], filters=wanted)
    return [(row["code"], row["language"]) for row in rows.to_pylist()]


class Inputs:
    def __init__(self, human: list[Sample], machine: list[Sample]) -> None:
        self._human, self._machine = human, machine

    def project(self, count: int, *, flagged: bool = False) -> None:
        for path, code in _named(self._machine if flagged else self._human, count):
            _write(f"project/{path}", code)

    def project_with_rules(self, count: int) -> None:
        """Write a project with a rule for every ten files, in `.gitignore` and again in `.gitattributes`."""
        self.project(count)
        rules = [RULES[number % len(RULES)].format(number) for number in range(count // 10)]
        _write("project/.gitignore", "\n".join(rules))
        _write("project/.gitattributes", "\n".join(f"{rule} linguist-vendored" for rule in rules))

    def archive(self, count: int) -> None:
        self.project(count)
        shutil.make_archive("project", "zip", "project")

    def notebooks(self, count: int) -> None:
        """Write notebooks, each with a cell for each paragraph and a picture of 100 kB."""
        picture = {"output_type": "display_data", "data": {"image/png": Random(0).randbytes(50_000).hex()}}
        for path, code in _named([it for it in self._human if it[1] == "python"], count):
            cells = [{"cell_type": "code", "source": it, "outputs": []} for it in code.split("\n\n")]
            cells[0]["outputs"] = [picture]
            notebook = {"cells": cells, "metadata": {"kernelspec": {"language": "python"}}, "nbformat": 4}
            _write(f"project/{path.removesuffix('.py')}.ipynb", json.dumps(notebook))

    def course(self, count: int) -> None:
        """Write a class. Each student has three files and the starter code, and 30% copy an earlier student."""
        random, (starter, language) = Random(0), _typical(self._human)
        human, machine = ([it for it in side if len(it[0]) < 2 * MEAN_BYTES] for side in (self._human, self._machine))
        files, works = _drawn(human, (count + 100) * FILES_IN_SUBMISSION), []
        for number in range(count + 100):
            own = files[number * FILES_IN_SUBMISSION :][:FILES_IN_SUBMISSION]
            if 0 < number < count and random.random() < COPYING_SHARE:
                own = [own[0], *random.choice(works)[1:]]
            works.append(own)
            folder = f"class/s{number}" if number < count else f"reference/r{number}"
            for at, (code, its_language) in enumerate([(starter, language), *own]):
                _write(f"{folder}/part{at}{EXTENSIONS[its_language][0]}", code)
        for number, (code, its_language) in enumerate(_drawn(machine, 30)):
            _write(f"answers/a{number}/main{EXTENSIONS[its_language][0]}", code)
        _write("roster.csv", "id,name\n" + "".join(f"s{number},Student {number}\n" for number in range(count)))

    def term(self, count: int) -> None:
        """Write twelve assignments with five answers each. A submission is about 3 kB of lines from many files."""
        random = Random(0)
        lines = [line for code, language in self._human if language == "python" for line in code.splitlines(True)]
        lines = [line for line in lines if '"""' not in line]
        for task in range(12):
            for folder in [*(f"submissions/s{it}" for it in range(count)), *(f"answers/a{it}" for it in range(5))]:
                starts = (random.randrange(len(lines)) for _ in range(20))
                _write(f"term/{task}/{folder}/main.py", "".join(line for at in starts for line in lines[at : at + 4]))

    def late_hand_in(self) -> None:
        _write("term/5/submissions/s7/late.py", Random().choice(self._human)[0])

    def change(self, count: int) -> None:
        """Write a repository whose last commit adds the second half of each file, and re-indents the first."""
        files = dict(_named(self._human, count))
        halves = {path: code[: code.find("\n", len(code) // 2)].replace("    ", "\t") for path, code in files.items()}
        _import_commits([("Begin", halves), ("Finish", files)])

    def history(self, count: int) -> None:
        """Write a history in which each commit adds a quarter of two files. An agent signs every tenth later commit."""
        files, commits = list(_named(self._human, count // 2 + 2)), []
        for number in range(count):
            growing = files[number // 4 * 2 :][:2]
            texts = {it: "\n".join(_first_quarters(code.split("\n"), number % 4 + 1)) for it, code in growing}
            commits.append((f"Step {number}" + AGENT * (number % 10 == 0 and number > count // 2), texts))
        _import_commits(commits)


def _first_quarters(lines: list[str], quarters: int) -> list[str]:
    return lines[: len(lines) * quarters // 4]


def _typical(samples: list[Sample]) -> Sample:
    return min(samples, key=lambda sample: abs(len(sample[0]) - MEAN_BYTES))


def _drawn(samples: list[Sample], count: int) -> list[Sample]:
    """Return `count` samples in random order. Any that must repeat gets a distinct last line."""
    order = Random(0).sample(samples, len(samples))
    places = (divmod(number, len(order)) for number in range(count))
    return [(order[at][0] + f"\ncopy{copy};\n" * bool(copy), order[at][1]) for copy, at in places]


def _named(samples: list[Sample], count: int) -> Iterator[tuple[str, str]]:
    for number, (code, language) in enumerate([_typical(samples), *_drawn(samples, count - 1)]):
        yield f"src/part{number // FILES_IN_FOLDER}/file{number}{EXTENSIONS[language][0]}", code


def _write(path: str, text: str) -> None:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(text.encode())


def _import_commits(commits: list[tuple[str, dict[str, str]]]) -> None:
    """Make the current folder a repository, from each commit's message and changed files."""

    def data(text: str) -> str:
        return f"data {len(text.encode())}\n{text}\n"

    script = []
    for number, (message, files) in enumerate(commits):
        time = FIRST_COMMIT + YEARS_IN_SECONDS * number // len(commits)
        script.append(f"commit refs/heads/main\ncommitter Author <author@example.com> {time} +0000\n{data(message)}")
        script += [f"M 644 inline {path}\n{data(text)}" for path, text in files.items()]
    subprocess.run(["git", "init", "--quiet", "--initial-branch=main"], check=True)
    subprocess.run(["git", "fast-import", "--quiet"], input="".join(script).encode(), check=True)
