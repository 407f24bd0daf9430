"""Read the commit timeline of each student's repository. Students can set commit dates, so dates prove nothing."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import attrs

from aicd.code.git import Repository
from aicd.core.errors import InputError
from aicd.core.events import progress
from aicd.detector.saved import Detector
from aicd.scan.history.claims import Declaration
from aicd.scan.history.declared import LineRecords, declaration
from aicd.scan.history.log import Commit, commit_ids, read_commits, shallow_boundary
from aicd.scan.history.reader import read_additions
from aicd.scan.history.stripped import StrippedVersion, stripped_versions
from aicd.scan.read.clones import Clone, opened_clone
from aicd.scan.read.versions import Selection
from aicd.scan.values.documents import Unjudged
from aicd.scan.values.known import KnownCode

MAX_COMMITS = 1000

_CLASSROOM_BOT = "github-classroom[bot]"
_NO_STARTER_CODE = KnownCode(())


@attrs.frozen(kw_only=True)
class Step:
    """One commit. It has no author, so that a page about one student names no other."""

    commit: str
    time: datetime
    subject: str
    lines: int
    """The number of its new lines of source code, not counting blank, moved or reformatted ones."""
    is_starter: bool
    """Whether it came with the assignment. Such a commit says nothing about the student."""
    declaration: Declaration | None


@attrs.frozen(kw_only=True)
class Timeline:
    steps: tuple[Step, ...] = ()
    """The commits, oldest first."""
    stripped: tuple[StrippedVersion, ...] = ()
    limitation: str | None = None
    """A sentence on why the timeline is incomplete, if it is."""

    @property
    def declared(self) -> list[Declaration]:
        return [step.declaration for step in self.steps if step.declaration]

    def findings(self) -> list[dict[str, Any]]:
        """Return a record for each thing worth a look, with a `kind`, a `commit` and a sentence in `text`."""
        declared = [
            {"kind": "declared-agent", "commit": it.commit, "text": f"A commit names {it.agent}: {it.evidence[0]}"}
            for it in self.declared
        ]
        return declared + [
            {"kind": "comments-deleted", "commit": it.commit, "path": it.path, "text": str(it)} for it in self.stripped
        ]


def read_timelines(
    clones: Mapping[str, Clone], detector: Detector, *, known: KnownCode = _NO_STARTER_CODE
) -> dict[str, Timeline]:
    """Return the timeline of each submission's clone. `known` is starter code.

    Pass the whole class, since the commits that most clones share are taken to have come with the assignment.
    """
    unread = {name: git.reason for name, (git, *_) in clones.items() if isinstance(git.reason, Unjudged)}
    timelines = {name: Timeline(limitation=f"Its history was not read: it is {it}.") for name, it in unread.items()}
    # A download, or a `.git` that points elsewhere, has no history to read.
    clones = {name: it for name, it in clones.items() if it[0].location or any(f.path.endswith("/HEAD") for f in it)}
    holders = Counter(commit for clone in clones.values() for commit in _all_commits(clone))
    shared = {commit for commit, count in holders.items() if count > max(len(clones) / 2, 1)}
    with progress("Reading histories", len(clones)) as advance:
        for name, clone in clones.items():
            try:
                with opened_clone(clone) as folder, Repository(folder) as repository:
                    selection = Selection(encoding=clone[0].encoding)
                    timelines[name] = _timeline(repository, shared, detector, known, selection)
            except InputError:
                timelines[name] = Timeline(limitation="Git can't read this repository's history, or it has no commits.")
            advance(1)
    return timelines


def _all_commits(clone: Clone) -> Iterator[str]:
    with suppress(InputError), opened_clone(clone) as folder:
        yield from commit_ids(Repository(folder), "HEAD")


def _timeline(
    repository: Repository, shared: set[str], detector: Detector, known: KnownCode, selection: Selection
) -> Timeline:
    commits = list(read_commits(repository, f"--max-count={MAX_COMMITS}", "HEAD"))
    cut_off, records = shallow_boundary(repository), LineRecords(repository, commits[-1].id)
    starters = shared | {commit.id for commit in commits if _is_classroom_commit(commit)}
    readings = [attrs.evolve(it, documents=[]) for it in read_additions(repository, selection, commits)]
    steps = [
        Step(
            commit=commit.id,
            time=datetime.fromtimestamp(commit.authored, UTC),
            subject=commit.subject,
            lines=0 if commit.id in cut_off else reading.summary.lines,
            is_starter=commit.id in starters,
            declaration=None if commit.id in starters else declaration(commit, records.claims(commit.id)),
        )
        for commit, reading in zip(commits, readings, strict=True)
    ]
    files = {commit.id: reading.files for commit, reading in zip(commits, readings, strict=True)}
    limitation = f"Only the latest {MAX_COMMITS:,} commits were read." if len(commits) == MAX_COMMITS else None
    return Timeline(
        steps=tuple(steps),
        stripped=tuple(stripped_versions(repository, selection, files, starters, detector, known)),
        limitation="This is a shallow clone, which hides the earlier commits." if cut_off else limitation,
    )


def _is_classroom_commit(commit: Commit) -> bool:
    """Return whether GitHub Classroom made the commit. Its name can be forged, so agents' commits don't count."""
    return commit.author.startswith(_CLASSROOM_BOT) and not (commit.parents and commit.signatures)
