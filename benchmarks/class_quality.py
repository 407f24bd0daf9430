"""Measure `--model-answers` and `--reference` through whole scans.

    python benchmarks/class_quality.py classes TABLE.parquet CLONES [--split test]
    python benchmarks/class_quality.py corpus SOURCE TABLE.parquet... [--draws 8]

`classes` sets real students of the git source's table beside the model-written answers in class_answers/, and takes
their starter code from the bare repositories in CLONES/OWNER/NAME. `corpus` draws classes from one labelled source.
"""

import argparse
import re
import subprocess
import tomllib
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from random import Random
from statistics import mean, median
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pyarrow.parquet

import aicd
from aicd.code.languages import EXTENSIONS
from aicd.scan import Rollup, by_submission, scan_paths
from aicd.scan.compare.features import part_comments
from aicd.scan.compare.ridge import auroc

CLASS_SIZE, REFERENCE_SIZE, ANSWERS = 31, 150, 10
Work = dict[str, str]
"""Each file's name and text."""


def scanned(detector: aicd.Detector, **folders: dict[str, Work]) -> dict[str, Rollup]:
    """The judged submissions of `students`. The other folders are the scan's options of the same names."""
    with TemporaryDirectory() as top:
        for folder, works in folders.items():
            for name, files in works.items():
                Path(top, folder, name).mkdir(parents=True)
                for file, text in files.items():
                    Path(top, folder, name, file).write_text(text, encoding="utf-8", newline="")
        options = {name: Path(top, name) for name, works in folders.items() if works and name != "students"}
        scan = scan_paths(Path(top, "students"), detector, group="files", **options)
    return {it.name: it for it in by_submission(scan) if it.rank}


def flagged(results: dict[str, Rollup], names: dict[str, Work]) -> list[bool]:
    return [results[name].verdict == aicd.LIKELY_MACHINE for name in names if name in results]


def some(works: dict[str, Work], rng: Random, *counts: int) -> list[dict[str, Work]]:
    """Random samples of these sizes that share nothing."""
    names = iter(rng.sample(sorted(works), len(works)))
    return [{name: works[name] for _, name in zip(range(count), names, strict=False)} for count in counts]


def edited(works: dict[str, Work], change: Callable[[str, str], str]) -> dict[str, Work]:
    languages = {suffix: language for language, suffixes in EXTENSIONS.items() for suffix in suffixes}
    return {
        name: {file: change(text, languages[Path(file).suffix]) for file, text in files.items()}
        for name, files in works.items()
    }


def with_header_and_comment(text: str) -> Callable[[str, str], str]:
    def change(code: str, language: str) -> str:
        comment = f"{'#' if language == 'python' else '//'} {text}\n"
        return f"{comment * 3}{code.rstrip()}\n{comment}"

    return change


EDITS = {
    "a header and a comment in a model's style": with_header_and_comment("Read the input and compute the result"),
    "a header and a comment in Chinese": with_header_and_comment("\u8bfb\u53d6\u8f93\u5165\u5e76\u8ba1\u7b97"),
    "no comments": lambda code, language: part_comments(code, language).code,
}


def share(flags: list[bool]) -> str:
    return f"{mean(flags):.1%} ({sum(flags)}/{len(flags)})" if flags else "-"


def students_of(course: dict[str, Any], rows: list[dict[str, Any]]) -> dict[str, Work]:
    students: dict[str, Work] = defaultdict(dict)
    for row in rows:
        name, own = row["path"].rpartition("/")[2], students[row["author"]]
        if row["repository"] == course["course"] and re.fullmatch(course["files"], name):
            own[f"{len(own)}_{name}" if name in own else name] = row["code"]
    return {name: files for name, files in students.items() if files}


def measure_classes(detector: aicd.Detector, table: Path, clones: Path, split: str) -> None:
    """Each answer in turn is handed in among real students, and the other seven are the model answers."""
    rows = pyarrow.parquet.read_table(table, filters=[("source", "=", "students"), ("split", "=", split)]).to_pylist()
    for path in sorted(Path(__file__).with_name("class_answers").glob("*.toml")):
        course = tomllib.loads(path.read_text(encoding="utf-8"))
        if not (students := students_of(course, rows)):
            continue
        show = ["git", "-C", str(clones / course["course"]), "show"]
        starter = {Path(it).name: subprocess.check_output([*show, f"HEAD:{it}"], text=True) for it in course["starter"]}
        templates, rng = {"starter": starter} if starter else {}, Random(0)
        ranks: dict[str, list[int]] = defaultdict(list)
        flags: dict[str, list[bool]] = defaultdict(list)
        for name, work in course["answers"].items():
            others = {other: it for other, it in course["answers"].items() if other != name}
            people, reference = some(students, rng, CLASS_SIZE, REFERENCE_SIZE)
            given = {"alone": {}, "answers": {"model_answers": others}}
            if len(reference) >= 99:
                given["both"] = {"model_answers": others, "reference": reference}
            for how, options in given.items():
                results = scanned(detector, students=people | {name: work}, templates=templates, **options)
                ranks[how] += [results[name].rank] if name in results else [0]
                flags[f"{how}: caught"] += flagged(results, {name: work})
                flags[f"{how}: people flagged"] += flagged(results, people)
        print(f"{path.stem}, {len(students)} students; ranks of {', '.join(course['answers'])} (0 is not judged)")
        print(*(f"  {how}: {it}, median {median(it):g}" for how, it in ranks.items()), sep="\n")
        print(*(f"  {what} {share(it)}" for what, it in flags.items()), sep="\n", flush=True)


def read_source(tables: list[Path], source: str) -> dict[str, dict[str, Work]]:
    """The works that are long enough to judge, by generator."""
    works: dict[str, dict[str, Work]] = defaultdict(dict)
    rows = [
        it
        for table in tables
        for it in pyarrow.parquet.read_table(table, filters=[("source", "=", source)]).to_pylist()
    ]
    for number, row in enumerate(rows):
        origin = row.get("origin") or row["label"]
        if origin in ("human", "machine") and not aicd.skip_reason(row["code"], row["language"]):
            generator = "human" if origin == "human" else row["generator"]
            works[generator][f"w{number}"] = {f"main{EXTENSIONS[row['language']][0]}": row["code"]}
    return works


def measure_corpus(detector: aicd.Detector, tables: list[Path], source: str, draws: int) -> None:
    """A class has 15% of models' work. The answers come from the same generators as that, or from the others."""
    works = read_source(tables, source)
    humans, generators = works.pop("human"), sorted(works)
    every = {name: work for own in works.values() for name, work in own.items()}
    reference_size = min(REFERENCE_SIZE, max(len(humans) - 2 * CLASS_SIZE, len(humans) * 2 // 3))
    flags: dict[str, list[bool]] = defaultdict(list)
    aurocs: dict[str, list[float]] = defaultdict(list)
    for draw in range(draws):
        rng, generator = Random(draw), generators[draw % len(generators)]
        reference, people = some(humans, rng, reference_size, 200)
        cheat_count = round(len(people) * 15 / 85)
        answers, cheats = some(every, rng, ANSWERS, cheat_count)
        trials = {
            "detector alone": (cheats, {}, {}),
            "answers alone": (cheats, answers, {}),
            "reference alone": (cheats, {}, reference),
            "both": (cheats, answers, reference),
        }
        if len(generators) > 1:
            own, of_one = some(works[generator], rng, min(ANSWERS, len(works[generator]) // 2), cheat_count)
            (others,) = some({name: it for name, it in every.items() if name not in works[generator]}, rng, ANSWERS)
            trials |= {"both, one generator": (of_one, own, reference), "both, others'": (of_one, others, reference)}
        for how, (models, given, known) in trials.items():
            results = scanned(detector, students=people | models, model_answers=given, reference=known)
            flags[f"{how}: caught"] += flagged(results, models)
            flags[f"{how}: people"] += flagged(results, people)
            ranks = np.array([-it.rank for it in results.values()])
            aurocs[how].append(auroc(ranks, np.array([name in models for name in results])))
            for edit, change in EDITS.items() if how == "both" else ():
                students = edited(people | models, change)
                after = scanned(detector, students=students, model_answers=given, reference=known)
                for side, names in {"models'": models, "people's": people}.items():
                    turned = [(results[it].verdict, after[it].verdict) for it in names if it in after and it in results]
                    flags[f"{edit}: {side} flags turned"] += [pair.count(aicd.LIKELY_MACHINE) == 1 for pair in turned]
    print(f"{source}: {draws} draws, {reference_size} in the reference, generators {', '.join(generators)}")
    for how, values in aurocs.items():
        caught, people_flagged = share(flags[f"{how}: caught"]), share(flags[f"{how}: people"])
        print(f"  {how}: caught {caught}, people flagged {people_flagged}, AUROC {mean(values):.3f}")
    print(*(f"  {what} {share(it)}" for what, it in flags.items() if what.endswith("turned")), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--detector", default="fast")
    commands = parser.add_subparsers(dest="command", required=True)
    classes, corpus = commands.add_parser("classes"), commands.add_parser("corpus")
    classes.add_argument("table", type=Path)
    classes.add_argument("clones", type=Path)
    classes.add_argument("--split", default="test")
    corpus.add_argument("source")
    corpus.add_argument("tables", type=Path, nargs="+")
    corpus.add_argument("--draws", type=int, default=8)
    given = parser.parse_args()
    if given.command == "classes":
        measure_classes(aicd.load(given.detector), given.table, given.clones, given.split)
    else:
        measure_corpus(aicd.load(given.detector), given.tables, given.source, given.draws)


if __name__ == "__main__":
    main()
