"""The verdicts on a file and on a set of files."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import attrs

from aicd.core.decisions import LIKELY_HUMAN, LIKELY_MACHINE, SKIPPED, UNCERTAIN
from aicd.scan.score.files import Span
from aicd.scan.values.documents import Document
from aicd.scan.values.findings import Finding, labels_of

STRONGEST_FIRST = (LIKELY_MACHINE, UNCERTAIN, LIKELY_HUMAN, SKIPPED)


@attrs.frozen(kw_only=True)
class FileResult:
    document: Document = attrs.field(eq=False)
    """The file. It keeps its text only if the scan was asked for listings, or if it is part of a class."""
    verdict: str = SKIPPED
    reason: str | None = None
    score: float | None = None
    """The detector's own score, from this file alone."""
    human_tail: float | None = None
    """The score's p-value: the share of held-out human code that scores at least as high."""
    predicted_class: str | None = None
    probabilities: dict[str, float] | None = attrs.field(default=None, hash=False)
    """The probability of each class. This and `predicted_class` are None unless the detector has over two classes."""
    spans: tuple[Span, ...] = ()
    lines: int = 0
    """How many lines were judged. Blank lines, starter code and lines older than a change don't count."""
    flagged_lines: int = 0
    skipped_lines: float = 0
    """About how many of its author's lines got no verdict. It is infinite if that is unknown."""
    claims_exemption: bool = False
    """Whether it was submitted under a vendored or generated name, and scored only to check that claim."""
    unjudged: bool = False
    """Whether it contains source code that could not be judged, which fails a gate."""
    declared: str | None = None
    """In a change, the agent that a commit to this file names."""
    findings: tuple[Finding, ...] = attrs.field(default=(), eq=False)

    @property
    def path(self) -> str:
        return self.document.path

    @property
    def language(self) -> str | None:
        return self.document.language or None

    @property
    def submission(self) -> str | None:
        return self.document.submission

    @property
    def likely_classes(self) -> str:
        """The probabilities in words, the highest first, without those that would round to 0%."""
        ranked = sorted((self.probabilities or {}).items(), key=lambda it: -it[1])
        return ", ".join(f"{name} {share:.0%}" for name, share in ranked if round(100 * share))

    def record(self) -> dict[str, Any]:
        """Return the fields of the JSONL format."""
        fields = ("path", "language", "verdict", "score", "reason", "submission")
        record = {name: getattr(self, name) for name in fields}
        spans, findings = ([it.record() for it in items] for items in (self.spans, self.findings))
        return record | {"spans": spans, "declared": self.declared, "findings": findings} | self.class_record()

    def class_record(self) -> dict[str, Any]:
        return {"class": self.predicted_class, "probabilities": self.probabilities} if self.probabilities else {}


@attrs.frozen(kw_only=True)
class Rollup:
    """One verdict for a submission, a folder, a language or a whole scan."""

    name: str
    verdict: str
    reason: str | None
    members: tuple[FileResult, ...] = attrs.field(repr=False)
    score: float | None
    """A submission's overall score. For any other set of files, the highest among them."""
    rank: int | None = None
    """A submission's rank in its class, where 1 is the most suspicious."""
    p_value: float | None = None
    """With a reference, the probability that honest work scores at least as high."""

    @property
    def files(self) -> int:
        return len(self.members)

    @property
    def judged_files(self) -> int:
        return sum(file.verdict != SKIPPED for file in self.members)

    @property
    def flagged_files(self) -> int:
        return sum(file.verdict == LIKELY_MACHINE for file in self.members)

    @property
    def highest_score(self) -> float | None:
        return highest_score(self.members)

    @property
    def lines(self) -> int:
        return sum(file.lines for file in self.members)

    @property
    def flagged_lines(self) -> int:
        return sum(file.flagged_lines for file in self.members)

    @property
    def share(self) -> float | None:
        """The share of the judged lines that look machine-written."""
        return self.flagged_lines / self.lines if self.lines else None

    @property
    def found(self) -> str:
        """The kinds of found evidence in it, in words."""
        return labels_of(finding for file in self.members for finding in file.findings)

    @property
    def skipped(self) -> str:
        return skip_reasons(self.members)


def highest_score(files: Iterable[FileResult]) -> float | None:
    return max((file.score for file in files if file.score is not None), default=None)


def strength(file: FileResult) -> tuple[int, bool, float]:
    """Return a key that sorts the most suspicious files first."""
    return STRONGEST_FIRST.index(file.verdict), not file.spans, -(file.score or 0)


def ranks_of(keys: Sequence[tuple[float, ...]]) -> list[int]:
    """Rank the smallest key as 1. Equal keys share a rank."""
    ordered = sorted(keys)
    return [bisect_left(ordered, key) + 1 for key in keys]


def skip_counts(files: Iterable[FileResult]) -> list[tuple[str, int]]:
    """Return each reason for skipping with its number of files, the most common first."""
    return Counter(str(file.reason).partition(": ")[0] for file in files if file.verdict == SKIPPED).most_common()


def skip_reasons(files: Iterable[FileResult]) -> str:
    return "; ".join(f"{reason} ({count:,})" for reason, count in skip_counts(files))
