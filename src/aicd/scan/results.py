"""What a scan found."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import attrs

from aicd.core.decisions import SKIPPED
from aicd.detector.saved import Measured
from aicd.scan.compare.results import Cohort
from aicd.scan.find.results import Match, Residue, SharedCode
from aicd.scan.history.claims import Declaration
from aicd.scan.read.documents import Document

if TYPE_CHECKING:
    from aicd.scan.history.timeline import Timeline


@attrs.frozen
class Span:
    """Lines that look machine-written, from 1 and with both ends included. In a notebook they count within `cell`."""

    start_line: int
    end_line: int
    score: float
    cell: int | None = None

    def __str__(self) -> str:
        lines = f"{self.start_line}-{self.end_line}"
        return lines if self.cell is None else f"cell {self.cell}: {lines}"

    def record(self) -> dict[str, Any]:
        return attrs.asdict(self, filter=lambda _, value: value is not None)


class Tally(NamedTuple):
    group: str
    holders: int
    size: int

    def __str__(self) -> str:
        return f"{self.holders:,} of {self.size:,} {self.group}"


@attrs.frozen
class Reason:
    """Something in a file that points to a model or to a person, with how many others have it."""

    text: str
    is_for_model: bool
    line: int | None = None
    tallies: tuple[Tally, ...] = ()


@attrs.frozen
class CommitFinding:
    """What a commit in a student's repository shows."""

    kind: str
    commit: str
    description: str

    def record(self) -> dict[str, Any]:
        return attrs.asdict(self)


Finding = Residue | Match | SharedCode | CommitFinding


@attrs.frozen
class Listing:
    """A file's code, for a report. Positions, and each reason's `line`, index `document.lines`."""

    document: Document
    judged: Sequence[int]
    evidence: list[Reason] | None = None
    """It is None until the file has been explained."""


@attrs.define(kw_only=True)
class FileResult:
    path: str
    language: str | None = None
    verdict: str = SKIPPED
    score: float | None = None
    reason: str | None = None
    submission: str | None = None
    spans: tuple[Span, ...] = ()
    lines: int = 0
    """How many lines were judged: none that is blank, starter code, or older than the change."""
    positions: Sequence[int] = attrs.field(default=(), repr=False)
    """Where the judged lines lie among the file's lines of code, with the blank ones between them."""
    flagged_lines: int = 0
    human_tail: float | None = None
    """The share of held-out human code that scores at least as high, if the file was scored."""
    claims_exemption: bool = False
    """It was handed in under a vendored or generated name, and scored only to check that."""
    unjudged: bool = False
    """It holds source that should have been judged and could not be, which fails a gate."""
    skipped_lines: float = 0
    """About how many of its author's lines went without a verdict, be they only too few. It is infinite if unknown."""
    real_path: str = attrs.field(default="", repr=False)
    """The absolute form of `path`, if it has one. No report may show it."""
    listing: Listing | None = None
    declared: str | None = None
    """In a change: the agent that a commit to this file names."""
    findings: tuple[Finding, ...] = ()
    checksum: str | None = None
    """In a case file: the SHA-256 of its bytes."""

    def record(self) -> dict[str, Any]:
        """The fields of the JSONL format."""
        fields = ("path", "language", "verdict", "score", "reason", "submission")
        record = {name: getattr(self, name) for name in fields}
        spans, findings = ([it.record() for it in items] for items in (self.spans, self.findings))
        return record | {"spans": spans, "declared": self.declared, "findings": findings}


@attrs.frozen(kw_only=True)
class Scan:
    subject: str
    """What was scanned, in words."""
    files: list[FileResult]
    detector: str
    false_positive_limit: float | None
    measured: Measured | None
    notice: str = ""
    is_change: bool = False
    declared: tuple[Declaration, ...] | None = None
    """What a change's commits declare. It is None if no commits or patch were scanned."""
    cohort: Cohort | None = None
    """For submissions: where each stands, and what they were compared with."""
    shared: tuple[SharedCode, ...] = ()
    """What most of the class holds, and so was left out as starter code."""
    timelines: Mapping[str, "Timeline"] = attrs.Factory(dict)
    """Of the submissions that are git repositories."""
    is_case: bool = False
    """It holds one submission, which was picked from the class that `cohort` describes."""
