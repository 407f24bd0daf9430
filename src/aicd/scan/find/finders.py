"""Run the finders, after recognising the starter code that nobody named."""

from collections.abc import Sequence
from functools import cache

import attrs

from aicd.scan.find.agent_files import AgentFiles
from aicd.scan.find.interface import Finder, is_searched
from aicd.scan.find.matches import Matches
from aicd.scan.find.residue import ChatResidue
from aicd.scan.find.starter import find_shared_code
from aicd.scan.values.documents import Assignment
from aicd.scan.values.findings import Finding, SharedCode
from aicd.scan.values.known import KnownCode


@attrs.frozen
class Found:
    findings: Sequence[Finding]
    shared: Sequence[SharedCode]
    starter: KnownCode
    """The code to leave out of the scores, whether or not it was named."""


@cache
def _finders() -> list[Finder]:
    return [ChatResidue(), AgentFiles(), Matches()]


def is_read_as_text(path: str) -> bool:
    """Return whether any finder needs the text of this file, if it is not source code."""
    return any(finder.reads(path) for finder in _finders())


def find_evidence(assignment: Assignment) -> Found:
    code = {it.name: own for it in assignment.submissions if (own := list(filter(is_searched, it.documents)))}
    shared = find_shared_code(code, assignment.starter) if len(code) > 1 else []

    def with_starter(blocks: Sequence[SharedCode]) -> KnownCode:
        added = [place.code for it in blocks for place in it.places]
        return assignment.starter | KnownCode(added) if added else assignment.starter

    # What only identical submissions hold may be one pasted answer, so they still match each other.
    searched = attrs.evolve(assignment, starter=with_starter([it for it in shared if it.is_built_on]))
    findings = [finding for finder in _finders() for finding in finder.find(searched)]
    return Found([*findings, *(finding for it in shared for finding in it.findings())], shared, with_starter(shared))
