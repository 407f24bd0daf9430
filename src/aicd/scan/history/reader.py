"""Read the lines that each commit adds, and judge them."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import attrs

from aicd.code.eligibility import MIN_LINES, skip_reason
from aicd.code.git import Repository
from aicd.core.decisions import LIKELY_MACHINE, SKIPPED, UNCERTAIN
from aicd.core.parallel import batches_of
from aicd.detector.saved import Detector
from aicd.scan.decide.decision import decide_change
from aicd.scan.decide.results import FileResult
from aicd.scan.decide.rollup import joint_p_value, roll_up
from aicd.scan.explain.reasons import explain
from aicd.scan.history.edits import edits_of, hunks_of
from aicd.scan.history.listing import listing_of
from aicd.scan.history.log import Commit
from aicd.scan.read.changes import Change
from aicd.scan.read.entries import is_code
from aicd.scan.read.origins import Link
from aicd.scan.read.sources import CopySources
from aicd.scan.read.versions import Selection, Versions
from aicd.scan.score.files import Scored, score_documents
from aicd.scan.values.documents import NOTHING_NEW, Document, Unjudged
from aicd.scan.values.known import KnownCode

NO_SOURCE = "no readable source code of the project's own"

_FILES_AT_ONCE = 200


@attrs.frozen
class FileReading:
    """Where the lines of a file's main language come from, as in an `Addition`."""

    path: str
    blob: str
    inherited: list[Link]
    replaced: list[Link]
    new: list[tuple[int, int]]
    """The start and the stop of each run of new lines that aren't blank."""


@attrs.frozen(kw_only=True)
class Summary:
    lines: int = 0
    moved_lines: int = 0
    verdict: str = SKIPPED
    reason: str | None = None
    score: float | None = None
    """The highest score among its files."""
    human_tail: float | None = None
    is_partial: bool = False
    """Whether the clone lacks some of its files."""


@attrs.frozen
class Reading:
    summary: Summary
    files: list[FileReading]
    documents: list[Document]
    """The files that have new lines, until they are judged."""
    listing: bytes = b""


@attrs.frozen
class Reader:
    top: Path
    selection: Selection
    detector: Detector

    def read(self, commits: Sequence[Commit]) -> list[Reading]:
        with Repository(self.top) as repository:
            readings = list(read_additions(repository, self.selection, commits))
        # Most changed files have too few new lines for a score, and it is quicker to count them here.
        long = [it for reading in readings for it in reading.documents if it.reason or _new_lines(it) >= MIN_LINES]
        scored: dict[Document, Scored] = {}
        for batch in batches_of(long, _FILES_AT_ONCE):
            scored |= zip(batch, score_documents(self.detector, KnownCode(()), batch), strict=True)
        return [
            self._judged(commit, reading, [scored.get(it) or _too_short(it) for it in reading.documents])
            for commit, reading in zip(commits, readings, strict=True)
        ]

    def _judged(self, commit: Commit, reading: Reading, scored: list[Scored]) -> Reading:
        limit, summary = self.detector.false_positive_limit, reading.summary
        files: list[FileResult] = decide_change(scored, (), limit).files
        if files:
            whole = roll_up(commit.id, files, limit)
            tail = None if limit is None or whole.verdict == SKIPPED else joint_p_value(files)
            summary = attrs.evolve(
                summary, verdict=whole.verdict, reason=whole.reason, score=whole.score, human_tail=tail
            )
        leads = [it.document for it in files if limit and it.verdict in (LIKELY_MACHINE, UNCERTAIN)]
        listing = listing_of(commit, files, explain(leads))
        return Reading(summary, reading.files, [], listing)


def read_additions(repository: Repository, selection: Selection, commits: Sequence[Commit]) -> Iterator[Reading]:
    """Yield each commit's reading, without a verdict."""
    edits, entry_of, sources = edits_of(repository, commits), cache(selection.entry), CopySources(repository)
    edits |= {it.id: sources.with_sources(edits[it.id], it.parents[0]) for it in commits if it.parents}
    blobs = {blob for found in edits.values() for it in found for blob in it.blobs}
    versions, hunks = Versions.in_clone(repository, blobs, selection.encoding), hunks_of(repository, commits, edits)
    for commit in commits:
        change, files, documents, moved = Change(versions, edits[commit.id], hunks), [], [], 0
        own = [it for it in change.edits if is_code(it.path) and not entry_of(it.path).reason]
        for edit in (it for it in own if it.blob):
            main, *_ = additions = change.additions(edit, entry_of(edit.path))
            moved += sum(it.moved_lines for it in additions)
            documents += [it.document for it in additions]
            if not main.document.reason:
                new = [(run.start, run.stop) for run in main.document.added_lines or ()]
                files.append(FileReading(edit.path, str(edit.blob), list(main.inherited), list(main.replaced), new))
        is_partial = not all(blob in versions.sizes for edit in own for blob in edit.blobs)
        has_source = files or any(not it.blob for it in own)
        reason = "this clone lacks its files" if is_partial else NOTHING_NEW if has_source else NO_SOURCE
        documents = [it for it in documents if it.added_lines or (isinstance(it.reason, Unjudged) and not is_partial)]
        lines = sum(map(_new_lines, documents))
        yield Reading(Summary(lines=lines, moved_lines=moved, reason=reason, is_partial=is_partial), files, documents)


def _new_lines(document: Document) -> int:
    return sum(map(len, document.added_lines or ()))


def _too_short(document: Document) -> Scored:
    code = "\n".join(document.lines[at] for run in document.added_lines or () for at in run)
    return Scored(document, note=skip_reason(code, document.language))
