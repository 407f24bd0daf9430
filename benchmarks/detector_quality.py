"""Compare detectors on each kind of code, file by file, at the same false-positive rate.

    python benchmarks/detector_quality.py TABLE.parquet COURSES [DETECTOR...]

The table holds the report rows of recipes/fast.toml, and COURSES holds the courses that term_courses.py wrote.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow.parquet
from course_data import SET_ASIDE, read_course
from sklearn.metrics import roc_auc_score

import aicd
from aicd_plugins.augmenters.function_windows import FunctionWindows

FALSE_POSITIVE_RATE = 0.01
STYLES = ("plain", "terse", "beginner")


def course_records(top: Path) -> Iterator[dict[str, str]]:
    """Yield the files of the held-out courses and the answers written for them, all without their starter lines."""
    for course in SET_ASIDE:
        for task in read_course(top, course).values():
            given = {it.strip() for work in task.starter.values() for text in work.values() for it in text.splitlines()}
            given = {line for line in given if len(line) > len("return false;")}
            works = [("students", it) for it in task.submissions.values()]
            works += [("coursework_plain", it) for it in task.answers.values()]
            works += [(f"coursework_{key[:-2].replace('bare', 'terse')}", it) for key, it in task.planted.items()]
            for source, work in works:
                for path, text in work.items():
                    yield {
                        "code": "".join(it for it in text.splitlines(keepends=True) if it.strip() not in given),
                        "label": "human" if source == "students" else "machine",
                        "language": aicd.language_of_path(path) or "other",
                        "source": source,
                        "owner": course,
                        "era": "",
                    }


def read_rows(table: Path, courses: Path) -> aicd.Rows:
    """Return the rows that are long enough to judge, and a function cut from each repository's longer files."""
    records = [*pyarrow.parquet.read_table(table).to_pylist(), *course_records(courses)]
    records = [it for it in records if it["era"] != "unverified"]
    rows = aicd.Rows({name: [it[name] for it in records] for name in ("code", "label", "language", "source", "owner")})
    cutter = FunctionWindows(per_row=1, max_lines=45, where={"source": ("repositories",)})
    rows = cutter.augment(rows, np.random.default_rng(0))
    return rows.take([not aicd.skip_reason(*it) for it in zip(rows.code, rows.languages, strict=True)])


def figures(detector: aicd.Detector, rows: aicd.Rows) -> Iterator[tuple[str, str]]:
    """Yield each kind of code's name and its figures."""
    decisions = detector.decide(rows)
    scores, flagged = decisions.scores, decisions.verdicts == aicd.LIKELY_MACHINE
    sources, owners, is_function, is_human = rows["source"], rows["owner"], rows["window"], rows["label"] == "human"
    people = is_human & ~is_function
    caught = scores > np.quantile(scores[people], 1 - FALSE_POSITIVE_RATE)

    def mean_over(pairs: list[tuple[np.ndarray, np.ndarray]]) -> str:
        """Return the mean AUROC, share caught and share flagged over pairs of machine and human rows."""
        values = [
            (roc_auc_score(own[own | other], scores[own | other]), caught[own].mean(), flagged[own].mean())
            for own, other in pairs
        ]
        return "{:.3f} {:4.0%} {:4.0%}".format(*np.mean(values, axis=0))

    for name, shape in {"agents' files": ~is_function, "agents' functions": is_function}.items():
        own = (sources == "repositories") & shape
        yield f"{name} ({np.sum(own & ~is_human)})", mean_over([(own & ~is_human, own & is_human)])
    sets = [it for it in np.unique(sources[~is_human]) if not it.startswith(("repositories", "coursework"))]
    pairs = [(sources == it, is_human & np.isin(rows.languages, rows.languages[sources == it])) for it in sets]
    yield from ((f"  {name} ({pair[0].sum()})", mean_over([pair])) for name, pair in zip(sets, pairs, strict=True))
    yield "chat answers, mean of the sets", mean_over(pairs)
    for style in STYLES:
        answers = sources == f"coursework_{style}"
        pairs = [(answers & (owners == it), people & (owners == it)) for it in np.unique(owners[answers])]
        yield f"{style} coursework, mean of {len(pairs)} courses ({answers.sum()})", mean_over(pairs)
    groups = {"all people": people, "people in repositories": people & (sources == "repositories")}
    groups |= {"students": (students := people & (sources == "students"))}
    groups |= {f"  {it}": students & (owners == it) for it in np.unique(owners[students])}
    for name, own in groups.items():
        uncertain = np.mean(decisions.verdicts[own] == aicd.UNCERTAIN)
        yield f"{name} ({own.sum()})", f"{flagged[own].mean():5.1%} {uncertain:4.0%}     "


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("table", type=Path)
    parser.add_argument("courses", type=Path)
    parser.add_argument("detectors", nargs="*", default=["fast"])
    given = parser.parse_args()
    rows = read_rows(given.table, given.courses)
    columns = [dict(figures(aicd.load(it), rows)) for it in given.detectors]
    print(f"Machine code: AUROC, caught at {FALSE_POSITIVE_RATE:.0%} of people's files, and flagged as shipped.")
    print("People's code: flagged and uncertain as shipped.")
    print(f"{'':48}", *(f"{Path(it).name:15}" for it in given.detectors), sep=" | ")
    for name in columns[0]:
        print(f"{name:48}", *(it[name] for it in columns), sep=" | ")


if __name__ == "__main__":
    main()
