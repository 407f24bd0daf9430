"""Lay out real courses, in which the same students handed in several assignments, as `aicd course` reads them.

Usage: python term_courses.py TERMS_CSV CLONES OUT [COURSE...]

CLONES holds a clone of each repository, with its `refs/pull/*/head`, named `owner+name`. Paths are made anonymous, but
files keep their bytes, so a comment may still name its author.
"""

import argparse
import csv
import random
import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from pathlib import Path, PurePosixPath

from aicd.code.git import Repository

CUT_OFF = datetime(2022, 6, 1, tzinfo=UTC)
FEWEST_TASKS = 3
MOST_STUDENTS = 150
FEWEST_USERS_OF_A_WORD = 3
SEED = 0

VENDORED = re.compile(r"(^|/)(node_modules|site-packages|__MACOSX|\.history|\.ipynb_checkpoints)/")
NOBODYS_ADDRESS = re.compile(r"^[^@]*$|@example\.|^(you|your_?email)@")
NOBODYS_FOLDER = re.compile(r"template|example|instructor", re.IGNORECASE)
WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\x00-\x7f]+")
EXERCISE = re.compile(r"year-(\d+)/lab(\d+)/(ex\d+)/.*(stu_\d+)")

Files = dict[str, bytes]


@dataclass(frozen=True)
class Task:
    """An assignment: its folder's name, a pattern for its files, and its repository if it has one."""

    name: str
    pattern: str
    repository: str


@dataclass(frozen=True)
class Submission:
    """A student's files for one task, and the files that the student started from."""

    files: Files
    starter: Files = field(default_factory=dict)


Course = dict[str, dict[str, Submission]]
"""The submissions by student, and then by task."""


class Clones(ExitStack):
    """The repositories in a folder, each opened once."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.open = cache(lambda name: self.enter_context(Repository(folder / name.replace("/", "+"))))


def read(repository: Repository, blobs: dict[str, str], pattern: str) -> Files:
    """Return the files that match a pattern, without libraries, blank files and duplicates."""
    paths: dict[str, str] = {}
    for path, blob in sorted(blobs.items()):
        if re.search(pattern, path) and not VENDORED.search(path):
            paths.setdefault(blob, path)
    return {path: data for blob, path in paths.items() if (data := repository.blob(blob)) and data.strip()}


def files_at_cut_off(repository: Repository) -> dict[str, str]:
    """Return the blob at each path of the default branch's last commit before the cut-off."""
    commit = repository.answer("rev-list", "-1", "--first-parent", f"--before={CUT_OFF.isoformat()}", "HEAD")
    return repository.files(commit) if commit else {}


def log(repository: Repository, layout: str, *revisions: str) -> list[list[str]]:
    """Return the tab-separated fields of each commit, parents first."""
    text = repository.output("log", "--topo-order", "--reverse", f"--format={layout}", *revisions, "--")
    return [line.split("\t") for line in text.decode(errors="replace").lower().split("\n") if line]


def pull_requests(repository: Repository) -> dict[str, list[tuple[str, str]]]:
    """Return the head and fork point of each single-author pull request before the cut-off.

    They are listed by the author's address, newest first.
    """
    upstream = {commit: place for place, (commit,) in enumerate(log(repository, "%H", "HEAD"))}
    authors: defaultdict[str, set[str]] = defaultdict(set)
    times: defaultdict[str, int] = defaultdict(int)
    forks = {commit: commit for commit in upstream}
    commits = log(repository, "%H%x09%P%x09%at %ct%x09%ae", "--glob=refs/pull/*/head", "^HEAD")
    for commit, parent_list, stamps, address in commits:
        parents = parent_list.split()
        authors[commit] = ({address} if len(parents) < 2 else set()).union(*(authors[each] for each in parents))
        times[commit] = max([*map(int, stamps.split()), *(times[each] for each in parents)])
        if bases := [forks[each] for each in parents if each in forks]:
            forks[commit] = max(bases, key=upstream.__getitem__)
    heads = set(repository.output("rev-parse", "--glob=refs/pull/*/head").decode().split())
    found = defaultdict(list)
    for head in sorted(heads, key=lambda head: (times[head], head), reverse=True):
        if len(authors[head]) == 1 and head in forks and times[head] < CUT_OFF.timestamp():
            found[min(authors[head])].append((head, forks[head]))
    return found


def last_submission(repository: Repository, requests: Iterable[tuple[str, str]], pattern: str) -> Submission | None:
    """Return the submission in the first of these pull requests that changes a file of the task."""
    for head, fork in requests:
        starter = read(repository, repository.files(fork), pattern)
        handed_in = read(repository, repository.files(head), pattern)
        given = {tuple(data.split()) for data in starter.values()}
        if files := {path: data for path, data in handed_in.items() if tuple(data.split()) not in given}:
            return Submission(files, starter)
    return None


def from_pull_requests(clones: Clones, tasks: list[Task]) -> Course:
    """Return a seeded sample of the students with enough tasks. Authors on a default branch count as teachers."""
    repositories = {task: clones.open(task.repository) for task in tasks}
    requests = {task: pull_requests(repository) for task, repository in repositories.items()}
    teachers = {address for each in repositories.values() for _, address in log(each, "%H%x09%ae", "HEAD")}
    needed = min(FEWEST_TASKS, len(tasks))
    counts = Counter(address for found in requests.values() for address in found if address not in teachers)
    students = sorted(each for each, count in counts.items() if count >= needed and not NOBODYS_ADDRESS.search(each))
    random.Random(SEED).shuffle(students)
    course: Course = {}
    for student in students:
        work = {
            task.name: submission
            for task, repository in repositories.items()
            if (submission := last_submission(repository, requests[task].get(student, []), task.pattern))
        }
        if len(work) >= needed:
            course[student] = work
        if len(course) == MOST_STUDENTS:
            break
    return course


def work_in(repository: Repository, blobs: dict[str, str], tasks: list[Task]) -> dict[str, Submission]:
    """Return one student's submissions by task, given all of that student's files."""
    return {task.name: Submission(files) for task in tasks if (files := read(repository, blobs, task.pattern))}


def from_folders(repository: Repository, tasks: list[Task]) -> Course:
    """Return a course in which each student has a folder `students/NAME/`. Paths within it start with a slash."""
    folders: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for path, blob in files_at_cut_off(repository).items():
        if (match := re.fullmatch(r"students/([^/]+)(/.+)", path)) and not NOBODYS_FOLDER.search(match[1]):
            folders[match[1]][match[2]] = blob
    return {student: work_in(repository, blobs, tasks) for student, blobs in folders.items()}


def from_data_set(repository: Repository, pattern: str) -> dict[str, Course]:
    """Return a course for each year, in which a lab holds a student's last correct submission of each exercise."""
    years: defaultdict[str, Course] = defaultdict(dict)
    for path, blob in sorted(files_at_cut_off(repository).items()):
        if re.search(pattern, path) and (match := EXERCISE.search(path)) and (data := repository.blob(blob)):
            year, lab, exercise, student = match.groups()
            work = years[year].setdefault(student, {})
            work.setdefault(f"{int(lab) - 1:02}-lab{lab}", Submission({})).files[f"{exercise}.c"] = data
    return years


def courses(name: str, rows: list[dict[str, str]], clones: Clones) -> Iterator[tuple[str, Course]]:
    """Yield the courses that one name's rows describe."""
    tasks = [Task(f"{row['order']:0>2}-{row['task']}", row["files"], row["repository"]) for row in rows if row["task"]]
    match rows[0]["layout"]:
        case "pull requests":
            yield name, from_pull_requests(clones, tasks)
        case "folders":
            yield name, from_folders(clones.open(tasks[0].repository), tasks)
        case "a repository each":
            owned = {row["repository"]: clones.open(row["repository"]) for row in rows if row["repository"]}
            yield name, {student: work_in(own, files_at_cut_off(own), tasks) for student, own in owned.items()}
        case "data set":
            for year, course in from_data_set(clones.open(tasks[0].repository), tasks[0].pattern).items():
                yield f"{name}-{year}", course
        case layout:
            raise SystemExit(f"{name} has an unknown layout: {layout}.")


def common_words(course: Course, patterns: str) -> set[str]:
    """Return the words that can't identify a student: those in the course's patterns or in several students' paths."""
    users: Counter[str] = Counter()
    for work in course.values():
        users.update({word.lower() for each in work.values() for path in each.files for word in WORD.findall(path)})
    common = {word for word, count in users.items() if count >= FEWEST_USERS_OF_A_WORD}
    return common | {word.lower() for word in WORD.findall(patterns)}


def anonymous(files: Files, common: set[str]) -> Files:
    """Return the files with each rare word of a path replaced by `x`, and a number added where paths then collide."""
    renamed: Files = {}
    for path, data in files.items():
        safe = PurePosixPath(WORD.sub(lambda word: word[0] if word[0].lower() in common else "x", path.lstrip("/")))
        renamed[str(safe.with_stem(f"{safe.stem}-{len(renamed)}") if str(safe) in renamed else safe)] = data
    return renamed


def write_files(folder: Path, files: Files) -> None:
    """Write files under a folder, and never outside it."""
    for path, data in files.items():
        if ".." not in path.split("/"):
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(data)


def write_starters(folder: Path, starters: Iterable[Files]) -> None:
    """Write the starter that most students had, and under `version-N/` the files in which the others differ."""
    seen: set[bytes] = set()
    for place, (starter, _) in enumerate(Counter(tuple(each.items()) for each in starters).most_common()):
        new = {path: data for path, data in starter if data not in seen}
        write_files(folder / f"version-{place + 1}" if place else folder, new)
        seen.update(new.values())


def write_course(folder: Path, course: Course, patterns: str) -> None:
    """Replace a course's folder. Students are numbered in a seeded order that says nothing of their names."""
    shutil.rmtree(folder, ignore_errors=True)
    students = sorted(student for student, work in course.items() if work)
    random.Random(SEED).shuffle(students)
    common = common_words(course, patterns)
    starters = defaultdict(list)
    for number, student in enumerate(students, 1):
        for task, submission in course[student].items():
            write_files(folder / task / "submissions" / f"s{number:03}", anonymous(submission.files, common))
            starters[task].append(submission.starter)
    for task, versions in starters.items():
        write_starters(folder / task / "starter", versions)
    print(f"{folder.name}: {len(students)} students, {len(starters)} tasks", flush=True)


def main() -> None:
    """Write the courses that are asked for, or all of them."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for argument in ("terms_csv", "clones", "out"):
        parser.add_argument(argument, type=Path)
    parser.add_argument("course", nargs="*")
    options = parser.parse_args()
    rows = defaultdict(list)
    for row in csv.DictReader(options.terms_csv.read_text(encoding="utf-8").splitlines()):
        rows[row["course"]].append(row)
    if unknown := set(options.course) - set(rows):
        parser.error(f"unknown course: {', '.join(sorted(unknown))}")
    for name in options.course or rows:
        with Clones(options.clones) as clones:
            for title, course in courses(name, rows[name], clones):
                write_course(options.out / title, course, " ".join(row["files"] for row in rows[name]))


if __name__ == "__main__":
    main()
