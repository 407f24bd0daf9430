"""Measure matches and closest pairs, beside compare50 and copydetect.

    python benchmarks/findings_copies.py COURSES SETS [--peers PYTHON] [--only public planted ...]

COURSES is what term_courses.py wrote. SETS holds these, each from a GitHub repository:
    IR-Plag-Dataset/                      oscarkarnalim/sourcecodeplagiarismdataset, unzipped
    fire14-source-code-training-dataset/  SOCO, from JR-espacial/BERTPlagarismDetectionCNN
    conplag/*.csv                         dataset/version_2 of FahadEbrahim/SCPD_FSE
PYTHON is the interpreter of an environment that has both peers. Only counts are printed.
"""

import argparse
import csv
import json
import resource
import subprocess
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, cycle, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import attrs
import numpy as np
from course_data import SET_ASIDE, Task, Work, read_course, write_works
from findings_disguises import LEVELS, disguised
from sklearn.metrics import average_precision_score

import aicd
from aicd.scan import MODEL_ANSWER, Grade, KnownCode, Match, closest_pairs
from aicd.scan.find.finders import find_evidence
from aicd.scan.find.likeness import likeness_of
from aicd.testing import make_assignment

Scores = dict[frozenset[str], float]
Tasks = dict[str, Task]


def task_of(submissions: dict[str, Work], starter: dict[str, Work] | None = None) -> Task:
    return Task(submissions, starter or {}, {}, {}, {})


def assignment_of(task: Task) -> aicd.Assignment:
    def side(works: dict[str, Work]) -> tuple[aicd.Submission, ...]:
        files = {f"{name}/{path}": text for name, work in works.items() for path, text in work.items()}
        return make_assignment(files).submissions

    starter = KnownCode(it.lines for it in aicd.documents_of(side(task.starter)))
    return aicd.Assignment(side(task.submissions), side(task.answers), starter=starter)


def scores_by_tool(tasks: list[Task], peers: Path | None, only: list | None = None) -> dict[str, list[Scores]]:
    """Return each tool's pair scores for each task. A pair that aicd doesn't list has no score."""
    started = time.process_time()
    listed = (closest_pairs(assignment_of(task)) for task in tasks)
    scores = {"aicd": [{frozenset((it.first, it.second)): it.similarity for it in pairs} for pairs in listed]}
    seconds = {"aicd": time.process_time() - started}
    with TemporaryDirectory() as top:
        folders = [Path(top, str(number)) for number in range(len(tasks) if peers else 0)]
        for folder, task in zip(folders, tasks, strict=False):
            (folder / "starter").mkdir(parents=True)
            write_works(folder / "submissions", task.submissions)
            write_works(folder, task.starter)
            if only:
                (folder / "pairs.json").write_text(json.dumps(only))
        command = [peers, Path(__file__).with_name("findings_peers.py"), *folders]
        for tool, result in json.loads(subprocess.check_output(command)).items() if peers else ():
            scores[tool] = [{frozenset(it[:2]): it[2] for it in pairs} for pairs in result["pairs"]]
            seconds[tool] = result["seconds"]
    print("  CPU seconds:", {tool: round(it, 1) for tool, it in seconds.items()})
    return scores


def read(path: Path) -> Work:
    return {f"main{path.suffix}": path.read_text(errors="replace")}


def measure_ir_plag(top: Path, cases: list[int], peers: Path | None) -> None:
    """Measure IR-Plag, with each copy in a class of its own beside the original and 15 independent solutions."""
    tasks = []
    for folder in (top / f"case-0{case}" for case in cases):
        others = {it.parent.name: read(it) for it in sorted(folder.glob("non-plagiarized/*/*.java"))}
        others["original"] = read(next(folder.glob("original/*.java")))
        tasks += [task_of(others | {"copy": read(it)}) for it in sorted(folder.glob("plagiarized/*/*/*.java"))]
    print(f"IR-Plag, tasks {cases}, {len(tasks)} copies")
    true = frozenset(("original", "copy"))
    for tool, classes in scores_by_tool(tasks, peers).items():
        top_five = sum(true in it and sum(score >= it[true] for score in it.values()) <= 5 for it in classes)
        closest = sum(max((pair for pair in it if "copy" in pair), key=it.get, default=None) == true for it in classes)
        print(f"  {tool}: {top_five} among the five closest pairs, and {closest} closest to the original")
    pairs = (it for task in tasks for it in closest_pairs(assignment_of(task)))
    print("  grades:", dict(Counter(it.grade.value for it in pairs if {it.first, it.second} == true)))


def measure_soco(top: Path, peers: Path | None) -> None:
    works = {it.name: read(it) for it in sorted((top / "java").iterdir())}
    true = {frozenset(line.split()) for line in (top / "SOCO14-java.qrel").read_text().splitlines() if line.strip()}
    every = list({frozenset((a, b)) for a in works for b in works if a != b})
    print(f"SOCO Java, {len(works)} programs, {len(true)} copied pairs")
    for tool, (scores,) in scores_by_tool([task_of(works)], peers).items():
        precision = average_precision_score([it in true for it in every], [scores.get(it, 0) for it in every])
        print(f"  {tool}: average precision {precision:.3f}")


def measure_conplag(top: Path, peers: Path | None) -> None:
    """Measure ConPlag's labelled pairs. All the programs form one class, since their tasks are not labelled."""
    rows = [row for path in sorted(top.glob("*.csv")) for row in csv.DictReader(path.open(newline=""))]
    task = task_of({row[f"filename_{n}"]: {"main.java": row[f"code_{n}"]} for row in rows for n in (1, 2)})
    pairs = [(row["filename_1"], row["filename_2"]) for row in rows]
    print(f"ConPlag, {len(task.submissions)} programs, {len(pairs)} labelled pairs")
    scores = {
        tool: [it.get(frozenset(pair), 0) for pair in pairs]
        for tool, (it,) in scores_by_tool([task], peers, pairs).items()
    }
    likeness = likeness_of(assignment_of(task))
    numbers = {work.name: number for number, work in enumerate(likeness.works)}
    every = likeness.traits.between([(numbers[a], numbers[b]) for a, b in pairs])
    scores["aicd, with the pairs that it doesn't list"] = [it.similarity for it in every]
    for tool, own in scores.items():
        print(f"  {tool}: average precision {average_precision_score([it['labels'] == '1' for it in rows], own):.3f}")


def measure_planted(courses: dict[str, Tasks], peers: Path | None) -> None:
    """Measure recall on planted copies, at the 95th percentile of real students' similarity to their closest peer."""
    tasks, planted = [], []
    for course, (name, task) in ((course, it) for course, own in courses.items() for it in list(own.items())[-3:]):
        works, starter = dict(islice(task.submissions.items(), 40)), task.starter.get("starter", {})
        given = {line for text in starter.values() for line in text.splitlines()}
        usable = [it for it, work in works.items() if len(set("\n".join(work.values()).splitlines()) - given) >= 10]
        chosen = dict(zip(Random(name).sample(usable, 6), cycle(LEVELS)))
        copies = {f"copy-{it}": disguised(works[it], starter, level, it) for it, level in chosen.items()}
        tasks.append(task_of(works | copies, task.starter))
        planted.append((course, works, chosen))
    print(f"Planted copies, {6 * len(tasks)} in {len(tasks)} classes")
    for tool, classes in scores_by_tool(tasks, peers).items():
        found = defaultdict(list)
        for scores, (course, works, chosen) in zip(classes, planted, strict=True):
            real = {pair: score for pair, score in scores.items() if pair <= works.keys()}
            bar = np.quantile([max((real[it] for it in real if name in it), default=0) for name in works], 0.95)
            for name, level in chosen.items():
                for key in ("all", level, course):
                    found[key].append(scores.get(frozenset((name, f"copy-{name}")), 0) > bar)
        print(f"  {tool}:", {key: f"{np.mean(it):.0%}" for key, it in found.items()})
    grades = Counter(
        (chosen[it.first], it.grade.value)
        for task, (*_, chosen) in zip(tasks, planted, strict=True)
        for it in closest_pairs(assignment_of(task))
        if it.second == f"copy-{it.first}"
    )
    print("  grades:", sorted(grades.items()))


def classes_of(task: Task, size: int) -> Iterator[Task]:
    """Yield up to three classes of this size, or the whole class if it is smaller."""
    works = list(task.submissions.items())
    for start in range(0, max(len(works) - size + 1, 1), size)[:3]:
        yield task._replace(submissions=dict(works[start : start + size]))


def measure_grades(courses: dict[str, Tasks]) -> None:
    for size in (5, 15, 150):
        counts = defaultdict(Counter)
        for course, tasks in courses.items():
            for task in chain(*(classes_of(it._replace(answers={}), size) for it in tasks.values())):
                pairs = sorted(closest_pairs(assignment_of(task)), key=lambda it: -list(Grade).index(it.grade))
                grades = {name: it.grade.value for it in pairs for name in (it.first, it.second)}
                for key in ("all", course):
                    counts[key].update([*grades.values(), *["students"] * len(task.submissions)])
        print(f"Real students by their strongest grade, in classes of up to {size}")
        for key, own in counts.items():
            print(f"  {key}, {own['students']}:", {it.value: f"{own[it] / own['students']:.1%}" for it in Grade})


def answer_shares(task: Task) -> dict[str, float]:
    found = [it for it in find_evidence(assignment_of(task)).findings if isinstance(it, Match)]
    matches = sorted((it for it in found if it.kind == MODEL_ANSWER), key=lambda it: it.share)
    return {str(it.place.document.submission): it.share for it in matches}


def measure_answers(courses: dict[str, Tasks]) -> None:
    """Measure matches with AI answers. The starter code is put back into the answers, since an AI repeats it."""
    tasks = []
    for task in (it for tasks in courses.values() for it in tasks.values() if it.answers):
        given = {Path(path).name: text for path, text in task.starter.get("starter", {}).items()}
        answers = {
            name: {path: f"{given.get(Path(path).name, '')}\n{text}" for path, text in work.items()}
            for name, work in task.answers.items()
        }
        tasks.append(task._replace(answers=answers))
    for size, is_named in ((150, True), (150, False), (6, False)):
        classes = [it if is_named else it._replace(starter={}) for task in tasks for it in classes_of(task, size)]
        shares = [share for task in classes for share in answer_shares(task).values()]
        print(
            f"Of {sum(len(it.submissions) for it in classes)} real students in classes of up to {size}, starter code "
            f"{'named' if is_named else 'unnamed'}, these match an answer, by least share:",
            {least: sum(it >= least for it in shares) for least in (0, 0.3, 0.5, 0.8)},
        )
    for level in ("unchanged", *LEVELS[:2]):
        found = defaultdict(list)
        for task, pasters in ((task, count) for task in tasks for count in (1, 4, 12)):
            answer, starter = next(iter(task.answers.values())), task.starter.get("starter", {})
            names = [f"paster-{number}" for number in range(pasters)]
            pastes = {it: disguised(answer, starter, level, it) if level in LEVELS else answer for it in names}
            works = dict(islice(task.submissions.items(), 12 - pasters)) | pastes
            shares = answer_shares(task._replace(submissions=works, starter={}))
            found[pasters] += [name in shares for name in names]
        print(f"Pastes found, {level}, by pasters among 12:", {key: f"{np.mean(it):.0%}" for key, it in found.items()})


def measure_starter(courses: dict[str, Tasks]) -> None:
    counts = Counter()
    for task in (it for tasks in courses.values() for it in tasks.values() if it.starter):
        assignment = assignment_of(next(classes_of(task, 30))._replace(answers={}))
        found = find_evidence(attrs.evolve(assignment, starter=KnownCode(()))).starter
        for lines in (it.lines for it in aicd.documents_of(assignment.submissions)):
            given, left_out = assignment.starter.find(lines), found.find(lines)
            counts.update((at in given, at in left_out) for at, line in enumerate(lines) if line.strip())
    for is_given, title in ((True, "starter"), (False, "other")):
        total = counts[is_given, True] + counts[is_given, False]
        print(f"Of {total:,} {title} lines, {counts[is_given, True] / total:.1%} were left out")


def measure_speed(courses: dict[str, Tasks]) -> None:
    """Time a real class that is enlarged with edited copies, so that many students share each piece of code."""
    works = list(courses["uw-py210"]["07-mailroom"].submissions.values())
    for size in (300, 3000):
        made = {str(n): disguised(work, {}, LEVELS[2], str(n)) for n, work in zip(range(size), cycle(works))}
        assignment, started = assignment_of(task_of(made)), time.process_time()
        find_evidence(assignment), closest_pairs(assignment)
        seconds, peak = time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        lines = sum(len(it.lines) for it in aicd.documents_of(assignment.submissions))
        print(f"{size} students, {lines:,} lines: {seconds:.1f} CPU seconds, and the process's peak is {peak} MB")


def main() -> None:
    parts = ["speed", "public", "planted", "grades", "answers", "starter"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("courses", type=Path)
    parser.add_argument("sets", type=Path)
    parser.add_argument("--peers", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    arguments = parser.parse_args()
    courses, sets, peers = {it: read_course(arguments.courses, it) for it in SET_ASIDE}, arguments.sets, arguments.peers
    for part in arguments.only:
        if part == "public":
            # The other tasks of IR-Plag, and SOCO's C programs, were used for tuning.
            measure_ir_plag(sets / "IR-Plag-Dataset", [2, 4, 6], peers)
            measure_soco(sets / "fire14-source-code-training-dataset", peers)
            measure_conplag(sets / "conplag", peers)
        elif part == "planted":
            measure_planted(courses, peers)
        else:
            globals()[f"measure_{part}"](courses)


if __name__ == "__main__":
    main()
