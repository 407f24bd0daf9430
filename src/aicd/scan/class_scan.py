"""A scan of handed-in work: judge it, compare it, and add what was found in it."""

from collections.abc import Sequence

import attrs

from aicd.scan.arguments import scan_of
from aicd.scan.compare.standings import DEFAULT_LIMIT, compare
from aicd.scan.compare.works import Works, judge_examples, works_of
from aicd.scan.find.api import Findings
from aicd.scan.find.results import CLASSMATE
from aicd.scan.found import with_findings, with_timelines
from aicd.scan.read.entries import Entry
from aicd.scan.reasons.explaining import explain
from aicd.scan.reasons.peers import Peers
from aicd.scan.results import FileResult, Scan
from aicd.scan.score.judge import Judge
from aicd.scan.score.rollup import strongest_files
from aicd.scan.score.workers import judge_all

_SHARE_OF_A_COPY = 0.5


def scan_class(
    subject: str,
    entries: Sequence[Entry],
    judge: Judge,
    findings: Findings,
    *,
    answers: list[Entry],
    reference: list[Entry],
    only: str | None,
) -> Scan:
    """With `only`, the whole class is still judged, but just that submission gets listings and a timeline."""
    scoring = attrs.evolve(judge, listings=False)
    scan = scan_of(subject, _judged(entries, judge, scoring, only), judge.detector)
    students = works_of(scan.files, entries, judge)
    works = Works(
        students,
        judge_examples("--model-answers", answers, scoring, students) if answers else [],
        judge_examples("--reference", reference, scoring, students) if reference else [],
    )
    if students:
        copies = [
            (it.submission, it.other)
            for it in findings.matches
            if it.kind == CLASSMATE and it.share >= _SHARE_OF_A_COPY
        ]
        limit = scan.false_positive_limit or DEFAULT_LIMIT
        scan = attrs.evolve(scan, cohort=(cohort := compare(works, judge.detector, limit, copies)))
        if cohort.is_calibrated:
            scan = attrs.evolve(scan, false_positive_limit=limit)
        else:
            works = works._replace(reference=[])
    scan = with_timelines(with_findings(scan, findings), entries, judge, only)
    if judge.listings:
        peers = Peers(works) if sum(map(len, works)) > 1 else None
        explain(strongest_files(scan), judge.detector, peers, every=only is not None)
    return scan


def _judged(entries: Sequence[Entry], listing: Judge, scoring: Judge, only: str | None) -> list[FileResult]:
    if only is None:
        return judge_all(listing, entries)
    own = iter(judge_all(listing, [entry for entry in entries if entry.submission == only]))
    others = iter(judge_all(scoring, [entry for entry in entries if entry.submission != only]))
    return [next(own if entry.submission == only else others) for entry in entries]
