"""Recognise starter code that the teacher didn't supply, then run every installed finder."""

import json
from collections.abc import Container, Sequence
from functools import cache
from typing import cast

import attrs

from aicd.core import registry
from aicd.core.plugin_calls import blaming, call, fault
from aicd.scan.find.interface import Finder
from aicd.scan.find.starter import with_shared_code
from aicd.scan.values.documents import Assignment, Document, documents_of
from aicd.scan.values.findings import Finding, SharedCode
from aicd.scan.values.known import KnownCode


@attrs.frozen
class FinderResults:
    findings: Sequence[Finding]
    shared: Sequence[SharedCode]
    starter: KnownCode
    """The starter code to leave out of the scores, whether it was supplied or recognised."""


@cache
def _finders() -> list[Finder]:
    with blaming():
        return [cast(Finder, registry.find("finder", it.name)()) for it in registry.entry_points("finder")]


def is_read_as_text(path: str) -> bool:
    """Return whether any finder needs the text of this file, if it is not source code."""
    return any(call(finder.reads, path) for finder in _finders())


def find_evidence(assignment: Assignment) -> FinderResults:
    searched, shared = with_shared_code(assignment)
    findings = [finding for finder in _finders() for finding in checked_findings(finder, searched)]
    return FinderResults(
        [*findings, *(finding for it in shared for finding in it.findings())], shared, searched.starter
    )


def checked_findings(finder: Finder, assignment: Assignment) -> list[Finding]:
    """Return a finder's findings. Raise an error that names the finder if it fails or yields an invalid finding."""
    documents = set(documents_of(assignment.submissions))
    with blaming(finder, "find"):
        findings = list(finder.find(assignment))
        for finding in findings:
            if problem := _problem(finding, documents):
                raise fault(finder, f"yielded {problem} from `find`.")
    return findings


def _problem(finding: object, documents: Container[Document]) -> str | None:
    if not isinstance(finding, Finding):
        return f"a {type(finding).__name__}, which is not an aicd.Finding,"
    document, lines = finding.place.document, finding.place.lines
    if document not in documents or lines.start < 0 or lines.stop > len(document.lines):
        return "a place that is in none of the submissions"
    if not all(isinstance(it, str) for it in (finding.kind, finding.label, finding.description, finding.quote)):
        return "a kind, label, description or quote that is not a string"
    json.dumps(finding.record())
    return None
