"""Measure found evidence: how often it falls on real students, and how many planted copies it finds.

    python benchmarks/findings_quality.py TABLE.parquet CLONES [--split test] [--only matches starter ...]

The table holds the rows of recipes/fast_repositories.csv, and CLONES the mirrors that they were read from.
It prints counts only, and no student's name or code.
"""

import argparse
import sysconfig
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np
import pyarrow.parquet
from findings_classes import Course, Files, entries_of, read_course

from aicd import Rows
from aicd.code.languages import EXTENSIONS, LANGUAGES, language_of_path
from aicd.code.lexing import is_comment, split_lines, split_regions
from aicd.scan.find.finders import find_evidence
from aicd.scan.pipeline import read_submissions
from aicd.scan.values.documents import Assignment, documents_of
from aicd.scan.values.findings import CLASSMATE, MODEL_ANSWER, Match
from aicd.scan.values.known import KnownCode
from aicd_plugins.augmenters.canonicalize.augmenter import Canonicalize
from aicd_plugins.augmenters.reformat.augmenter import Reformat
from aicd_plugins.finders.residue.finder import find_residue

CLASS_SIZE, SIZES, PLANTED = 60, (5, 15, 60), 8
ONE_TASK_SOURCES = ("gcj_java", "java_assignment")
LIBRARY = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
OWN_LINES, COMMENT_WORDS = 10, 5

Class = dict[str, Files]


def text(data: bytes) -> str:
    return data.decode(errors="replace")


def cut(submissions: Class, size: int) -> Iterator[Class]:
    names = iter(submissions)
    while len(chosen := list(islice(names, size))) >= min(size, len(submissions)):
        yield {name: submissions[name] for name in chosen}


def comments(files: Files) -> set[str]:
    found = set()
    for path, data in files.items():
        pieces = split_regions(text(data), language_of_path(path) or "")
        for before, piece in zip(pieces[::2], pieces[1::2], strict=False):
            lines = [line.strip("/*#'\" \t\r").split() for line in piece.split("\n") if is_comment(before, piece)]
            found.update(" ".join(words) for words in lines if len(words) >= COMMENT_WORDS)
    return found


def measure_matches(title: str, classes: list[Class]) -> None:
    """Matching ignores comments, so a rare comment that both sides hold is separate proof of a common source."""
    for size in SIZES:
        total = Counter()
        for whole in classes:
            said = {name: comments(files) for name, files in whole.items()}
            counts = Counter(comment for own in said.values() for comment in own)

            def is_confirmed(match: Match, said: dict = said, counts: Counter = counts) -> bool:
                rare = any(
                    counts[it] <= len(said) / 5 for it in said[match.place.document.submission] & said[match.other]
                )
                return rare or match.is_identical

            for submissions in cut(whole, size):
                matches = matches_among(submissions)
                total["students"] += len(submissions)
                total["matched"] += len({it.place.document.submission for it in matches})
                total["confirmed"] += len({it.place.document.submission for it in matches if is_confirmed(it)})
        print(f"{title}, classes of up to {size}: {dict(total)}")


def matches_among(submissions: dict[str, Files], answers: dict[str, Files] | None = None) -> list[Match]:
    assignment = Assignment(read_submissions(entries_of(submissions)), read_submissions(entries_of(answers or {})))
    return [it for it in find_evidence(assignment).findings if isinstance(it, Match)]


def disguised(files: Files) -> Files:
    """With new names and without comments, through the language's formatter if it is installed."""
    rows = Rows({"code": list(map(text, files.values())), "language": list(map(language_of_path, files))})
    for rewriter in (Canonicalize(names="plausible"), Reformat(styles=("formatter",)), Reformat()):
        rewritten = rewriter.rewrite(rows, np.random.default_rng(0))
        rows = rows.with_columns(code=[new or old for new, old in zip(rewritten, rows.code, strict=True)])
    return {f"copy/{path}": code.encode() for path, code in zip(files, rows.code, strict=True)}


def edited(files: Files) -> Files:
    """Disguised, and with a statement added after one line in ten."""
    random = Random(b"".join(files.values()))

    def padded(line: bytes) -> bytes:
        return line + b"\nsteps += %d;" % random.randrange(99) if random.random() < 0.1 else line

    return {path: b"\n".join(map(padded, data.splitlines())) for path, data in disguised(files).items()}


def own_lines(files: Files, starter: KnownCode) -> int:
    documents = [split_lines(text(data)) for data in files.values()]
    return sum(sum(map(bool, map(str.strip, lines))) - len(starter.find(lines)) for lines in documents)


def buried(files: Files) -> Files:
    """Disguised, beside as much unrelated code."""
    size, filler = sum(map(len, files.values())), {}
    for path in Random(size).sample(LIBRARY, len(LIBRARY)):
        if (missing := size - sum(map(len, filler.values()))) > 0:
            filler[f"own/{path.name}"] = path.read_bytes()[-missing:]
    return disguised(files) | filler


def measure_copies(title: str, courses: list[Course], disguise: Callable[[Files], Files]) -> None:
    """Some students are copied, and then taken out of the class to stand for model answers."""
    total = Counter()
    for submissions, starter in courses:
        known = KnownCode(split_lines(text(data)) for data in starter)
        usable = [
            name
            for name, files in submissions.items()
            if set(map(language_of_path, files)) <= set(LANGUAGES) and own_lines(files, known) >= OWN_LINES
        ]
        chosen = Random(0).sample(usable, min(PLANTED, len(usable) // 4))
        copies = {f"copy of {name}": disguise(submissions[name]) for name in chosen}
        rest = {name: files for name, files in submissions.items() if name not in chosen}
        answers = {name: submissions[name] for name in chosen}
        total["copies"] += len(copies)
        for kind, findings in (
            (CLASSMATE, matches_among(submissions | copies)),
            (MODEL_ANSWER, matches_among(rest | copies, answers)),
        ):
            total[kind] += sum(
                it.kind == kind and it.place.document.submission == f"copy of {it.other}" for it in findings
            )
    print(f"{title}: {dict(total)}")


def measure_starter(title: str, courses: list[Course]) -> None:
    for size in SIZES:
        total = Counter()
        for whole, starter in courses:
            handed_out = KnownCode(split_lines(text(data)) for data in starter)
            for submissions in cut(whole, size):
                found = find_evidence(Assignment(read_submissions(entries_of(submissions)))).starter
                for lines in (split_lines(text(data)) for files in submissions.values() for data in files.values()):
                    true, left_out = handed_out.find(lines), found.find(lines)
                    total["starter lines"] += len(true)
                    total["of them left out"] += len(true & left_out)
                    total["other lines"] += sum(map(bool, map(str.strip, lines))) - len(true)
                    total["of these left out"] += len(left_out - true)
        print(f"{title}, classes of up to {size}: {dict(total)}")


def measure_residue(rows: list[dict]) -> None:
    for label in ("human", "machine"):
        files = {str(number): one_file(row) for number, row in enumerate(rows) if row["label"] == label}
        read = documents_of(read_submissions(entries_of(files)))
        found = {(file.path, it.kind) for file in read for it in find_residue(file, KnownCode(()))}
        print(f"Residue in {len(files):,} {label} files: {dict(Counter(kind for _, kind in found))}")


def measure_answers(tasks: dict[str, dict[str, Class]]) -> None:
    total = Counter()
    for sides in tasks.values():
        matches = matches_among(sides["human"], sides["machine"])
        total.update({side: len(own) for side, own in sides.items()})
        total["people who match an answer"] += sum(it.kind == MODEL_ANSWER for it in matches)
    print(f"People against real model answers: {dict(total)}")


def one_file(row: dict) -> Files:
    return {f"main{EXTENSIONS[row['language']][0]}": row["code"].encode(errors="replace")}


def tasks_of(rows: list[dict]) -> dict[str, dict[str, Class]]:
    """For each task that many people and models solved in one file, the answers by label."""
    tasks = defaultdict(lambda: {"human": {}, "machine": {}})
    for number, row in enumerate(rows):
        if row["source"] in ONE_TASK_SOURCES:
            tasks[row["group"]][row["label"]][str(number)] = one_file(row)
    return {task: sides for task, sides in tasks.items() if len(sides["human"]) >= SIZES[0]}


def classes_of(rows: list[dict]) -> list[Class]:
    """The table's own students. It holds no file that is a near copy of another."""
    courses = defaultdict(lambda: defaultdict(dict))
    for row in rows:
        if row["source"] == "students":
            courses[row["repository"]][row["author"]][row["path"]] = row["code"].encode(errors="replace")
    return [dict(islice(authors.items(), CLASS_SIZE)) for authors in courses.values()]


def main() -> None:
    parts = ["matches", "copies", "starter", "residue"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("table", type=Path)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--split", default="test")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--skip", type=int, default=0, help="Pass over this many students of each course.")
    arguments = parser.parse_args()
    rows = pyarrow.parquet.read_table(arguments.table, filters=[("split", "=", arguments.split)]).to_pylist()
    names = sorted({row["repository"] for row in rows if row["source"] == "students"})
    courses = [read_course(arguments.clones / name, CLASS_SIZE, arguments.skip) for name in names]
    report(rows, [it for it in courses if len(it.place.document.submissions) >= SIZES[0]], arguments.only)


def report(rows: list[dict], courses: list[Course], parts: list[str]) -> None:
    tasks = tasks_of(rows)
    one_task = [Course(sides["human"], []) for sides in tasks.values()]
    print(f"{len(courses)} courses, {len(tasks)} one-file tasks")
    for title, classes in (("Courses", courses), ("One-file tasks", one_task)):
        if "matches" in parts:
            measure_matches(title, [it.place.document.submissions for it in classes])
        for disguise in (disguised, edited, buried) if "copies" in parts else ():
            measure_copies(f"{title}, {disguise.__name__}", classes, disguise)
        if "starter" in parts:
            measure_starter(title, classes)
    if "matches" in parts:
        measure_matches("Courses without near copies", classes_of(rows))
        measure_answers(tasks)
    if "residue" in parts:
        measure_residue(rows)


if __name__ == "__main__":
    main()
