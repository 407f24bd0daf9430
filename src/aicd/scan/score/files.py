"""Score documents. A document's score depends on no other document."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import attrs

from aicd.code.eligibility import skip_reason
from aicd.code.exclusions import MINIFIED, exclusion_reason, is_minified
from aicd.code.length import count_filled
from aicd.core.decisions import LIKELY_MACHINE
from aicd.detector.saved import Detector
from aicd.scan.score.scoring import Score
from aicd.scan.score.spans import ScoredRanges, score_with_spans
from aicd.scan.values.documents import NOTHING_NEW, Document, Exemptions, Unjudged
from aicd.scan.values.known import KnownCode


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


@attrs.frozen(eq=False)
class Scored:
    """A document with the detector's score, or with the reason why it has none."""

    document: Document
    score: Score | None = None
    note: str | None = None
    """Why it has no score, or what is unusual about how it was scored."""
    lines: int = 0
    """How many lines were judged. Blank lines, starter code and lines older than a change don't count."""
    spans: tuple[Span, ...] = ()
    flagged_lines: int = 0
    skipped_lines: float = 0
    """About how many of its author's lines got no score."""
    exemption: str | None = None
    """What its name claims that it is, such as vendored code. A submitted file is scored anyway."""

    @property
    def counts(self) -> bool:
        """Whether it gets a verdict. A file named like a library gets one only if the detector flags it."""
        return self.score is not None and (not self.exemption or self.score.verdict == LIKELY_MACHINE)

    @property
    def is_own_code(self) -> bool:
        """Whether it contains readable code by its author, even if that is too short to score."""
        return self.counts or (
            self.skipped_lines > 0 and not self.document.reason and not isinstance(self.note, Unjudged)
        )

    def emptied(self) -> "Scored":
        """Return a copy without the text, to save memory in a large scan."""
        return attrs.evolve(self, document=attrs.evolve(self.document, lines=[], places=None, kept=None))


def score_documents(detector: Detector, known: KnownCode, documents: Sequence[Document]) -> list[Scored]:
    """Score each document, leaving out the `known` code."""
    prepared = [_prepared(document, known, detector) for document in documents]
    scores = iter(score_with_spans(detector, [it.document for it in prepared if it.lines]))
    return [_with_score(it, *next(scores)) if it.lines else it for it in prepared]


def spans_of(document: Document, window: range, score: float) -> Iterator[Span]:
    """Yield a span for each run of consecutive lines in `window`, which indexes the document's judged lines."""
    positions = document.judged
    places = [(at, *document.place(positions[at])) for at in window]

    def run_of(place: tuple[int, int | None, int]) -> tuple[int | None, int, int]:
        at, cell, number = place
        # Outside a notebook, the numbers jump where prose lies between two blocks of code.
        return cell, positions[at] - at, 0 if cell else number - at

    for (cell, *_), run in groupby(places, key=run_of):
        if numbers := [number for at, _, number in run if document.lines[positions[at]].strip()]:
            yield Span(numbers[0], numbers[-1], score, cell)


def _prepared(whole: Document, known: KnownCode, detector: Detector) -> Scored:
    """Return the document with its count of lines to judge, or with the reason to skip it."""
    if whole.reason:
        return Scored(whole, note=whole.reason, skipped_lines=whole.unread_lines)
    claim = None if whole.exemptions is Exemptions.NONE else exclusion_reason(whole.inner_path, whole.text)
    if claim and whole.exemptions is Exemptions.TRUSTED:
        return Scored(whole, note=claim)
    # Anyone can write a header, so a header alone doesn't exempt a file.
    exemption = claim if claim and (exclusion_reason(whole.inner_path) or is_minified(whole.text)) else None
    document = whole.without(known)
    lines, is_change = count_filled(document.judged_lines), document.added_lines is not None
    if not (reason := skip_reason(document.code, document.language, detector.settings.languages)):
        note = claim and f"it is marked as {claim}, but submitted files are scored anyway"
        return Scored(document, note=note, lines=lines, exemption=exemption)
    if document.exemptions is not Exemptions.TRUSTED and is_minified(document.code):
        # Minified lines could hide a whole program, unless the file is a student's copy of a library.
        if is_change or not exclusion_reason(document.inner_path):
            return Scored(document, note=Unjudged(MINIFIED), skipped_lines=max(lines, len(document.code) // 35))
        reason = MINIFIED
    elif document is not whole and is_change:
        reason = f"{reason}, counting only new code" if lines else NOTHING_NEW
    elif document is not whole:
        reason = f"{reason}, without the starter code" if lines else "only starter code"
    return Scored(document, note=exemption or reason, skipped_lines=0 if exemption else lines)


def _with_score(prepared: Scored, score: Score, found: ScoredRanges) -> Scored:
    document, lines = prepared.document, prepared.document.judged_lines
    return attrs.evolve(
        prepared,
        score=score,
        spans=tuple(span for window, value in found for span in spans_of(document, window, value)),
        flagged_lines=sum(count_filled(lines[window.start : window.stop]) for window, _ in found),
    )
