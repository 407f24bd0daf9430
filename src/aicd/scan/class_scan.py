"""Run the stages of a scan on one class, from its listed files to its verdicts."""

from typing import NamedTuple

import attrs

from aicd.detector.saved import Detector
from aicd.scan.clones import commit_findings
from aicd.scan.compare.standings import compare
from aicd.scan.decide.classes import is_mostly_an_answer
from aicd.scan.decide.decision import decide
from aicd.scan.find.pairs import closest_pairs
from aicd.scan.group.gathering import Gathered
from aicd.scan.history.timeline import read_timelines
from aicd.scan.pipeline import examine_class, examine_project
from aicd.scan.results import Scan, scan_of, with_reasons
from aicd.scan.values.documents import Assignment


class ClassScan(NamedTuple):
    scan: Scan
    judged: Assignment
    """The assignment reduced to its authors' own code, which is what was compared."""


def scan_class(
    subject: str,
    assignment: Assignment,
    gathered: Gathered,
    detector: Detector,
    *,
    only: str | None = None,
    listings: bool = False,
) -> ClassScan:
    """Judge a class. With `only`, everyone is still judged, but only that submission gets reasons."""
    (entries, clones), limit = gathered, detector.false_positive_limit
    examined = examine_class(assignment, detector)
    found, judged = examined.found, examined.judged
    pasters = {str(it.place.document.submission) for it in found.findings if is_mostly_an_answer(it)}
    comparison = compare(judged, examined.by_document, limit, pasters)
    timelines = read_timelines(clones, detector, known=found.starter)
    # A file beside the submissions is listed, and judged alone.
    loose, findings = examine_project(
        [it for it in entries if not it.submission], detector, found.starter, listings=listings
    )
    findings += [*found.findings, *commit_findings(assignment.submissions, timelines)]
    order = {entry.path: place for place, entry in enumerate(entries)}
    scored = sorted([*examined.scored, *loose], key=lambda it: order[it.document.path])
    decision = decide(scored, findings, limit, comparison)
    scan = scan_of(subject, decision, detector, comparison=comparison, shared=found.shared, timelines=timelines)
    scan = scan if only else attrs.evolve(scan, pairs=closest_pairs(assignment))
    judged = judged if comparison and comparison.is_calibrated else attrs.evolve(judged, reference=())
    return ClassScan(with_reasons(scan, judged, only) if listings else scan, judged)
