"""Real classes for findings_quality.py, from the pull requests of course repositories."""

import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from aicd.code.languages import language_of_path
from aicd.scan.read.entries import Entry
from aicd.scan.values.documents import Exemptions

HUMAN_BEFORE = "2021-06-01"
MAX_BYTES, MAX_FILES = 100_000, 80

Files = dict[str, bytes]


class Course(NamedTuple):
    submissions: dict[str, Files]
    """By a number that stands for the author."""
    starter: list[bytes]
    """The files of the default branch, as each student found them."""


def entries_of(submissions: dict[str, Files]) -> list[Entry]:
    return [
        Entry(f"{name}/{path}", path, data, size=len(data), submission=name, exemptions=Exemptions.CHECKED)
        for name, files in submissions.items()
        for path, data in files.items()
    ]


def read_course(clone: Path, size: int, skip: int) -> Course:
    """`size` authors from before the cut-off, latest first, each with the whole tree of their last pull request."""
    submissions, starter, seen = {}, {}, set()
    for commit, base in _pull_requests(clone):
        # Branches that share commits or authors are one student's, or a team's.
        marks = set(
            _git(clone, "log", "--format=%H%n%ae%n%an", f"{base}..{commit}").decode(errors="replace").split("\n")
        )
        is_new = seen.isdisjoint(marks - {""})
        seen |= marks
        blobs, handed_out = _blobs(clone, commit), _blobs(clone, base)
        if is_new and len(blobs) <= MAX_FILES and blobs.items() - handed_out.items():
            submissions[f"s{len(submissions)}"] = {
                path: _git(clone, "cat-file", "blob", it) for path, it in blobs.items()
            }
            starter |= {it: _git(clone, "cat-file", "blob", it) for it in handed_out.values() if it not in starter}
        if len(submissions) == skip + size:
            break
    return Course(dict(list(submissions.items())[skip:]), list(starter.values()))


def _pull_requests(clone: Path) -> Iterator[tuple[str, str]]:
    fields = "--format=%(objectname) %(committerdate:short)"
    for line in _git(clone, "for-each-ref", "--sort=-committerdate", fields, "refs/pull/*/head").decode().splitlines():
        commit, day = line.split()
        if day < HUMAN_BEFORE and (base := _git(clone, "merge-base", "HEAD", commit).decode().strip()):
            yield commit, base


def _blobs(clone: Path, commit: str) -> dict[str, str]:
    rows = [
        row.split(None, 4) for row in _git(clone, "ls-tree", "-rlz", commit).decode(errors="replace").split("\0")[:-1]
    ]
    return {
        path: blob
        for _, _, blob, size, path in rows
        if language_of_path(path) and size.isdigit() and int(size) <= MAX_BYTES
    }


def _git(clone: Path, *arguments: str) -> bytes:
    return subprocess.run(["git", "-C", clone, *arguments], capture_output=True, check=False).stdout
