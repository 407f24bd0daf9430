"""Measure the verdicts on one assignment, through whole scans.

    python benchmarks/class_quality.py courses COURSES [NAME...]
    python benchmarks/class_quality.py corpus SOURCE TABLE.parquet... [--draws 8]

`courses` scans the real classes that term_courses.py wrote, as they are and with model-written answers planted in them.
By default it takes the held-out courses. `corpus` draws classes from one labelled source.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from statistics import mean
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow.parquet
from course_data import SET_ASIDE, Work, read_course, write_works
from sklearn.metrics import roc_auc_score

import aicd
from aicd.code.languages import EXTENSIONS
from aicd.scan import Rollup, by_submission, scan_paths
from aicd.scan.compare.comments import without_comments

CLASS_SIZE, REFERENCE_SIZE, ANSWERS = 30, 150, 10


def scanned(detector: aicd.Detector, group: str = "files", **folders: dict[str, Work]) -> dict[str, Rollup]:
    """Scan `students`, and return the ranked submissions. The other folders are the scan's options of those names."""
    with TemporaryDirectory() as top:
        for folder, works in folders.items():
            write_works(Path(top, folder), works)
        options = {name: Path(top, name) for name, works in folders.items() if works and name != "students"}
        scan = scan_paths(Path(top, "students"), detector, group=group, **options)
    return {it.name: it for it in by_submission(scan) if it.rank}


def flagged(results: dict[str, Rollup], names: dict[str, Work]) -> list[bool]:
    return [results[name].verdict == aicd.LIKELY_MACHINE for name in names if name in results]


def flagged_alone(detector: aicd.Detector, works: dict[str, Work]) -> list[bool]:
    """Scan each submission alone, so that only the detector's threshold decides, and return which are flagged."""
    scans = (scanned(detector, "1", students={name: work}) for name, work in works.items())
    return [it for results in scans for it in flagged(results, works)]


def some(works: dict[str, Work], rng: Random, *counts: int) -> list[dict[str, Work]]:
    """Return disjoint random samples of these sizes."""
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
    "no comments": without_comments,
}


def share(flags: list[bool]) -> str:
    return f"{mean(flags):.1%} ({sum(flags)}/{len(flags)})" if flags else "-"


def measure_courses(detector: aicd.Detector, top: Path, names: list[str]) -> None:
    """Scan each assignment in classes of about 30, and then with some of the work replaced by planted answers."""
    verdicts: dict[tuple[str, str], list[str]] = defaultdict(list)
    worst: Counter[str] = Counter()
    alone: list[bool] = []
    for course in names:
        for name, task in read_course(top, course).items():
            rng, parts = Random(name), max(round(len(task.submissions) / CLASS_SIZE), 1)
            classes = some(task.submissions, rng, *[-(-len(task.submissions) // parts)] * parts)
            alone += flagged_alone(detector, task.planted)
            for how, answers in {"no answers": {}, **({"answers": task.answers} if task.answers else {})}.items():
                scan = partial(scanned, detector, templates=task.starter, model_answers=answers)
                for people in classes:
                    own = [it.verdict for it in scan(students=people).values()]
                    verdicts[how, "honest"] += own
                    verdicts[how, f"honest, {course}"] += own
                    worst[how] = max(worst[how], own.count(aicd.LIKELY_MACHINE))
                planted = [(5, 19, {key: work}) for key, work in task.planted.items()]
                for percent, size, pasted in (
                    [*planted, (30, 14, task.planted), (70, 3, task.planted)] if planted else ()
                ):
                    for key, it in scan(students=some(task.submissions, rng, size)[0] | pasted).items():
                        verdicts[how, f"{percent:2}% paste, {'pasters' if key in pasted else 'others'}"] += [it.verdict]
    for (how, who), own in sorted(verdicts.items()):
        rates = (f"{it} {share([one == it for one in own])}" for it in (aicd.LIKELY_MACHINE, aicd.UNCERTAIN))
        print(f"{how}; {who}:", ", ".join(rates))
    print(f"Planted answers that the detector flags with no class around them: {share(alone)}")
    print(f"The most flagged in one honest class: {dict(worst)}")


def read_source(tables: list[Path], source: str) -> dict[str, dict[str, Work]]:
    """Return the submissions that are long enough to judge, by generator."""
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
    """Measure classes in which 15% is model-written, with AI answers from the same generators or from others."""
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
            trials["answers alone, others'"] = (of_one, others, {})
        for percent, count in {5: 1, 30: 6, 70: 14}.items():
            honest, pasted = some(people, rng, 20 - count)[0], some(every, rng, count)[0]
            flags[f"{percent}% of 20 paste: caught"] += flagged(scanned(detector, students=honest | pasted), pasted)
        flags["each scanned by itself: caught"] += flagged_alone(detector, cheats)
        for how, (models, given, known) in trials.items():
            results = scanned(detector, students=people | models, model_answers=given, reference=known)
            flags[f"{how}: caught"] += flagged(results, models)
            flags[f"{how}: people"] += flagged(results, people)
            ranks = np.array([-it.rank for it in results.values()])
            aurocs[how].append(roc_auc_score([name in models for name in results], ranks))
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
    print(
        *(
            f"  {what} {share(it)}"
            for what, it in flags.items()
            if what.endswith("turned") or what.partition(":")[0] not in aurocs
        ),
        sep="\n",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--detector", default="fast")
    commands = parser.add_subparsers(dest="command", required=True)
    courses, corpus = commands.add_parser("courses"), commands.add_parser("corpus")
    courses.add_argument("top", metavar="COURSES", type=Path)
    courses.add_argument("names", nargs="*", default=SET_ASIDE)
    corpus.add_argument("source")
    corpus.add_argument("tables", type=Path, nargs="+")
    corpus.add_argument("--draws", type=int, default=8)
    given = parser.parse_args()
    if given.command == "courses":
        measure_courses(aicd.load(given.detector), given.top, given.names)
    else:
        measure_corpus(aicd.load(given.detector), given.tables, given.source, given.draws)


if __name__ == "__main__":
    main()
