"""Trace every file's lines to their commits at once, from the diffs that were already read.

`git blame` walks the history once for each file, which takes many minutes in a large project. This walks it once.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from aicd.code.git import Repository
from aicd.core.rows import Array
from aicd.scan.history.log import Commit
from aicd.scan.history.reader import FileReading
from aicd.scan.read.origins import Link

IGNORE_REVS = ".git-blame-ignore-revs"


class Blamed(NamedTuple):
    """Lines that a commit wrote in a file: their positions then, and the index of the file that now has each."""

    commit: Commit | None
    """None if they come from a file that doesn't count, such as a vendored one."""
    path: str
    positions: Array
    files: Array


def blame(
    today: Sequence[tuple[str, Array]],
    commits: Sequence[Commit],
    files_of: Callable[[Commit], list[FileReading]],
    ignored: Container[str],
) -> Iterator[Blamed]:
    """Yield the commit that wrote the lines of each current (blob, positions). `commits` lists parents first."""
    # The same text can recur through a copy, a revert or a cherry-pick. It belongs to the first commit that had it.
    first_commit: dict[str, int] = {}
    for number, commit in enumerate(commits):
        for file in files_of(commit):
            first_commit.setdefault(file.blob, number)
    waiting: dict[str, list[Array]] = defaultdict(list)
    for number, (blob, positions) in enumerate(today):
        waiting[blob].append(np.array([positions, np.full(len(positions), number)], dtype=np.int32))
    for number, commit in reversed(list(enumerate(commits))):
        for file in files_of(commit):
            if file.blob in waiting and first_commit[file.blob] == number:
                links = file.inherited + (file.replaced if commit.id in ignored else [])
                own = _pass_on(np.hstack(waiting.pop(file.blob)), links, waiting)
                if own.size:
                    yield Blamed(commit, file.path, *own)
    for parts in waiting.values():
        yield Blamed(None, "", *np.hstack(parts))


def ignored_commits(repository: Repository, tip: str) -> set[str]:
    """Return the commits that the project lists in `.git-blame-ignore-revs`."""
    listing = (repository.blob(f"{tip}:{IGNORE_REVS}") or b"").decode("utf-8-sig", errors="replace")
    return {line.partition("#")[0].strip().lower() for line in listing.splitlines()}


def _pass_on(lines: Array, links: list[Link], waiting: dict[str, list[Array]]) -> Array:
    """Move each (position, file) column to the blob of the first link that covers it, and return the rest."""
    if not links:
        return lines
    starts, stops, blobs, old_starts, old_stops = map(np.array, zip(*links, strict=True))
    link_of_line = np.full(max(stops.max(), lines[0].max() + 1), -1)
    for index, link in reversed(list(enumerate(links))):
        link_of_line[link.start : link.stop] = index
    holding = link_of_line[lines[0]]
    passed, chosen = lines[:, holding >= 0], holding[holding >= 0]
    stretch = (old_stops - old_starts)[chosen]
    passed[0] = old_starts[chosen] + (passed[0] - starts[chosen]) * stretch // (stops - starts)[chosen]
    sources, source_of_link = np.unique(blobs, return_inverse=True)
    for index in np.unique(source_of_link[chosen]):
        waiting[str(sources[index])].append(passed[:, source_of_link[chosen] == index])
    return lines[:, holding < 0]
