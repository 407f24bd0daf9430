"""The results of analysing a history."""

from collections import Counter
from datetime import date
from typing import Any

import attrs

from aicd.core.decisions import LIKELY_MACHINE, SKIPPED
from aicd.detector.saved import Measured
from aicd.scan.history.claims import AGENT, ASSISTED, Declaration

INFERRED, PERSON, OLDER, UNKNOWN = "inferred", "person", "older", "unknown"
ORIGINS = {
    AGENT: "declared: an agent's",
    ASSISTED: "declared: assisted",
    INFERRED: "inferred",
    PERSON: "declared: a person's",
    OLDER: "older than the models",
    UNKNOWN: "unknown",
}
"""Each origin of a line or a commit, with its name in reports."""

Tally = dict[str, Counter[str]]
"""Counts by origin, for each folder, month, agent or author."""


@attrs.define(kw_only=True)
class CommitResult:
    commit: str
    day: date
    """The author date."""
    committed: date
    author: str
    subject: str
    is_merge: bool
    is_old: bool
    declaration: Declaration | None
    verdict: str = SKIPPED
    """The verdict on its code, regardless of what it declares."""
    score: float | None = None
    """The highest score among its files."""
    human_tail: float | None = None
    """The joint p-value of its files: how often all-human files score at least as high."""
    reason: str | None = None
    lines: int = 0
    """The number of its new lines of source code, not counting blank, moved or reformatted ones."""
    moved_lines: int = 0
    listing: bytes = attrs.field(default=b"", repr=False, eq=False)
    """Its message and new lines, packed for a page."""

    @property
    def origin(self) -> str:
        if self.declaration:
            return self.declaration.role
        return OLDER if self.is_old else INFERRED if self.verdict == LIKELY_MACHINE else UNKNOWN

    def record(self) -> dict[str, Any]:
        """Return the fields of the JSONL format."""
        declared = self.declaration
        return {
            "commit": self.commit,
            "declared": declared and declared.agents[0],
            "verdict": self.verdict,
            "score": self.score,
            "agents": list(declared.agents) if declared else [],
            "role": declared and declared.role,
            "evidence": list(declared.evidence) if declared else [],
            "declared_lines": declared and declared.lines,
            "human_tail": self.human_tail,
            "reason": self.reason,
            "lines": self.lines,
            "moved_lines": self.moved_lines,
            "date": self.day.isoformat(),
            "committed": self.committed.isoformat(),
            "author": self.author,
            "subject": self.subject,
            "merge": self.is_merge,
        }


COLUMNS = tuple(
    CommitResult(
        commit="",
        day=date.min,
        committed=date.min,
        author="",
        subject="",
        is_merge=False,
        is_old=False,
        declaration=None,
    ).record()
)


@attrs.frozen
class Lines:
    """Counts by origin of the project's current non-blank lines of source code."""

    total: Counter[str] = attrs.field(factory=Counter)
    by_folder: Tally = attrs.field(factory=dict)
    by_month: Tally = attrs.field(factory=dict)
    by_agent: Tally = attrs.field(factory=dict)
    by_author: Tally = attrs.field(factory=dict)


@attrs.frozen(kw_only=True)
class History:
    name: str
    scope: str
    """Which commits were asked for, in words."""
    is_whole: bool
    """Whether the listed commits are the tip's whole history."""
    tip: str
    commits: list[CommitResult]
    """The listed commits, newest first."""
    lines: Lines | None
    human_before: date
    detector: str
    false_positive_limit: float | None
    measured: Measured | None
    hidden: str | None
    """What a shallow clone hides, in words."""
    inferred_authors: bool
    """Whether the tables by author include inferred figures."""
