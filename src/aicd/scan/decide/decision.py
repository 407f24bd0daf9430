"""The one place where a scan's verdicts, ranks and reasons are made."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

import attrs

from aicd.core.decisions import LIKELY_HUMAN, LIKELY_MACHINE, SKIPPED, UNCERTAIN
from aicd.scan.compare.results import Comparison, Standing
from aicd.scan.decide.classes import SHORT_MATCH, call_in_class, is_short_match, pasted_files, why_class_is_high
from aicd.scan.decide.results import STRONGEST_FIRST, FileResult, Rollup, ranks_of
from aicd.scan.decide.rollup import UNCALIBRATED, Call, call_together
from aicd.scan.score.files import Scored, spans_of
from aicd.scan.values.documents import Unjudged
from aicd.scan.values.findings import Finding, labels_of

# In a change, a file is `uncertain` only within this multiple of the detector's false-positive limit.
_UNCERTAIN_LIMIT_MULTIPLE = 10


@attrs.frozen
class Decision:
    files: list[FileResult]
    submissions: list[Rollup]
    """The submissions, the most suspicious first."""
    high_class: str | None
    """The evidence that much of the class scores high, if any. It describes the assignment, and flags no student."""


def decide(
    scored: Sequence[Scored], findings: Iterable[Finding], limit: float | None, comparison: Comparison | None = None
) -> Decision:
    """Judge every file and submission. `limit` is the detector's false-positive limit, if it has one.

    A project's file is judged alone. A submission is judged whole, and its files then follow its verdict.
    """
    found = defaultdict(list)
    for finding in findings:
        found[finding.place.document.path].append(finding)
    files = [_file_alone(it, tuple(found.get(it.document.path, ())), limit) for it in scored]
    by_name: dict[str, list[FileResult]] = defaultdict(list)
    for file in files:
        if file.submission:
            by_name[file.submission].append(file)
    standings = comparison.standings if comparison else {}
    alone = {name: call_together(own, limit) for name, own in by_name.items()}
    high_class = why_class_is_high(alone, comparison)
    submissions = []
    for name, own in by_name.items():
        standing, call = standings.get(name), alone[name]
        if comparison and standing:
            call = call_in_class(own, call, standing, comparison, limit, is_class_high=bool(high_class))
        submissions.append(_submission(name, own, call, standing))
    decided = {file.document: file for it in submissions for file in it.members}
    files = [decided[file.document] if file.submission else _with_findings(file) for file in files]
    return Decision(files, _ranked(submissions, standings), high_class)


def decide_change(scored: Sequence[Scored], findings: Iterable[Finding], limit: float | None) -> Decision:
    """Judge the files of a commit or a pull request, by the detector's own threshold."""
    return Decision([_with_findings(_in_change(it, limit)) for it in decide(scored, findings, limit).files], [], None)


def _in_change(file: FileResult, limit: float | None) -> FileResult:
    """Return a file's result in a change, where middling scores and short edits are too common to be `uncertain`."""
    file = attrs.evolve(file, skipped_lines=math.inf if file.unjudged else 0)
    is_near_flag = limit is None or file.spans or (file.human_tail or 0) <= _UNCERTAIN_LIMIT_MULTIPLE * limit
    if file.verdict == UNCERTAIN and not is_near_flag:
        return attrs.evolve(file, verdict=LIKELY_HUMAN, reason=None)
    return file


def _file_alone(scored: Scored, findings: tuple[Finding, ...], limit: float | None) -> FileResult:
    """Judge a file by its score."""
    score, reason = scored.score, scored.note
    file = FileResult(
        document=scored.document,
        findings=findings,
        human_tail=score.human_tail if score else None,
        claims_exemption=bool(scored.exemption),
        skipped_lines=scored.skipped_lines,
        unjudged=isinstance(reason, Unjudged),
    )
    if not (score and scored.counts):
        return attrs.evolve(file, reason=str(scored.exemption or reason))
    verdict = UNCERTAIN if scored.spans and score.verdict == LIKELY_HUMAN else score.verdict
    if limit is None:
        reason = UNCALIBRATED
    elif verdict == UNCERTAIN and scored.spans:
        reason = reason or "some lines look machine-written, though the file as a whole doesn't"
    elif verdict == UNCERTAIN:
        # This share was measured on projects and other courses, so it would mislead for a student's work.
        share = "" if file.submission else f": {score.human_tail:.1%} of human code scores as high"
        reason = reason or f"too close to call{share}"
    return attrs.evolve(
        file,
        verdict=verdict,
        reason=reason,
        score=score.value,
        predicted_class=score.predicted_class,
        probabilities=score.probabilities,
        lines=scored.lines,
        spans=scored.spans,
        flagged_lines=scored.flagged_lines,
    )


def evidence_in(files: Iterable[FileResult]) -> str:
    """Return the labels of these files' findings that point to AI."""
    return labels_of(it for file in files for it in file.findings if it.points_to_a_model)


def _with_findings(file: FileResult) -> FileResult:
    if file.verdict in (LIKELY_HUMAN, UNCERTAIN) and (evidence := evidence_in([file])):
        return attrs.evolve(file, verdict=UNCERTAIN, reason=f"it has {evidence}")
    return file


def _submission(name: str, files: list[FileResult], call: Call, standing: Standing | None) -> Rollup:
    carriers = pasted_files(files) or set(standing.highest_files if standing else ())
    members = [_with_findings(_aligned_with_submission(file, call, is_highest=file.path in carriers)) for file in files]
    verdict, reason = call
    if evidence := evidence_in(files):
        rest = f", and {reason}" if verdict in (LIKELY_MACHINE, UNCERTAIN) and evidence not in str(reason) else ""
        verdict, reason = verdict if verdict == LIKELY_MACHINE else UNCERTAIN, f"it has {evidence}{rest}"
        reason += f"; {SHORT_MATCH}" * (verdict == UNCERTAIN and is_short_match(files))
    return Rollup(
        name=name,
        verdict=verdict,
        reason=reason,
        members=tuple(members),
        score=standing.score if standing and verdict != SKIPPED else None,
        p_value=standing.p_value if standing else None,
    )


def _aligned_with_submission(file: FileResult, call: Call, *, is_highest: bool) -> FileResult:
    """Return the file with a verdict no stronger than its submission's. The highest files get that same verdict."""
    verdict, reason = call
    if file.verdict in (SKIPPED, verdict):
        return file
    if verdict == LIKELY_HUMAN:
        return attrs.evolve(file, verdict=verdict, reason=None, spans=(), flagged_lines=0)
    if file.verdict != LIKELY_MACHINE and not is_highest:
        return file
    if verdict == LIKELY_MACHINE and not file.spans:
        spans = tuple(spans_of(file.document, range(len(file.document.judged)), file.score or 0))
        file = attrs.evolve(file, spans=spans, flagged_lines=file.lines)
    return attrs.evolve(file, verdict=verdict, reason=reason)


def _ranked(submissions: list[Rollup], standings: dict[str, Standing]) -> list[Rollup]:
    """Order by verdict, then by found evidence, then by score. Equal submissions share a rank."""

    def key(it: Rollup) -> tuple[int, bool, float]:
        lead = standings[it.name].lead if it.name in standings else 0
        return STRONGEST_FIRST.index(it.verdict), not evidence_in(it.members), -lead

    ordered = sorted(submissions, key=lambda it: (key(it), it.name.casefold()))
    ranks = ranks_of(list(map(key, ordered)))
    return [
        attrs.evolve(it, rank=None if it.verdict == SKIPPED else rank) for it, rank in zip(ordered, ranks, strict=True)
    ]
