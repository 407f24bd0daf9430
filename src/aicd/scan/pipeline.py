"""Read, search and score a scan's listed files, for a class, a project or a change."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice

import attrs

from aicd.code.eligibility import MIN_LINES
from aicd.core.errors import InputError
from aicd.detector.saved import Detector
from aicd.scan.find.finders import FinderResults, find_evidence, is_read_as_text
from aicd.scan.read.documents import read_document
from aicd.scan.read.entries import Entry, is_notebook
from aicd.scan.score.files import Scored, score_documents
from aicd.scan.score.workers import BATCH_BYTES, map_files, score_in_batches
from aicd.scan.values.documents import Assignment, Document, Submission, documents_of
from aicd.scan.values.findings import Finding
from aicd.scan.values.known import KnownCode

# A browser can open a page of this much code, and of as much again in files that have spans.
LISTED_BYTES = 40 * 2**20
_CHANGED_FILES_AT_ONCE = 100


@attrs.frozen
class Examined:
    """A class whose files have been searched and scored."""

    scored: list[Scored]
    """Every file of every submission."""
    found: FinderResults
    judged: Assignment
    """The assignment reduced to its authors' own code, without starter code and libraries."""
    by_document: Mapping[Document, Scored]
    """The score of each file in `judged`."""


def read_submissions(entries: Iterable[Entry]) -> tuple[Submission, ...]:
    """Decode the files of each submission. A class is kept in memory, so that its submissions can be compared."""
    by_name = defaultdict(list)
    for entry in entries:
        if entry.submission:
            by_name[entry.submission].append(entry)
    return tuple(_submission(name, own) for name, own in by_name.items())


def _submission(name: str, entries: list[Entry]) -> Submission:
    identity = entries[0].identity
    return Submission(name, tuple(map(_read, entries)), identity.ids, identity.people, identity.is_absent)


def examine_class(assignment: Assignment, detector: Detector) -> Examined:
    found = find_evidence(assignment)
    scored, answers, reference = (
        score_in_batches(detector, found.starter, documents_of(side)) if side else []
        for side in (assignment.submissions, assignment.answers, assignment.reference)
    )
    languages = {it.document.language for it in scored if it.is_own_code}
    compared = _judged_examples("the AI answers", answers, _usual_languages(scored))
    answered = {it.language for it in documents_of(compared)} or languages
    judged = Assignment(
        # Work in another language is unlike the class's, which the fit would mistake for resembling the answers.
        tuple(it for it in _judged(scored, languages) if any(one.language in answered for one in it.documents)),
        compared,
        _judged_examples("the reference", reference, languages),
    )
    return Examined(scored, found, judged, {it.document: it for it in (*scored, *answers, *reference)})


def examine_project(
    entries: Sequence[Entry], detector: Detector, known: KnownCode, *, starter: KnownCode | None = None, listings: bool
) -> tuple[list[Scored], list[Finding]]:
    """Search and score files that are in no submission, in batches, since a project may not fit in memory.

    `known` code is left out of the scores, and nothing is found in `starter` code.
    """
    work = partial(_examine_batch, detector, known, starter or KnownCode(()), listings)
    # Most of a notebook is pictures.
    sizes = [0 if it.reason else min(it.size, BATCH_BYTES // 16) if is_notebook(it.path) else it.size for it in entries]
    return _collected(map_files(work, entries, sizes, detector))


def examine_change(
    documents: Iterator[Document], detector: Detector, starter: KnownCode, *, listings: bool
) -> tuple[list[Scored], list[Finding]]:
    """Search and score the already decoded files of a change."""
    batches = iter(lambda: list(islice(documents, _CHANGED_FILES_AT_ONCE)), [])
    return _collected(it for batch in batches for it in _examine(detector, starter, starter, listings, batch))


def _collected(results: Iterable[tuple[Scored, list[Finding]]]) -> tuple[list[Scored], list[Finding]]:
    findings: list[Finding] = []

    def each_scored() -> Iterator[Scored]:
        for scored, found in results:
            findings.extend(found)
            yield scored

    room = PageRoom()
    return [it if room.takes(it.document, has_spans=bool(it.spans)) else it.emptied() for it in each_scored()], findings


class PageRoom:
    """Tracks how much more code fits in an HTML page."""

    def __init__(self) -> None:
        self._used = 0

    def takes(self, document: Document, *, has_spans: bool) -> bool:
        size = sum(map(len, document.lines))
        fits = self._used + size <= (1 + has_spans) * LISTED_BYTES
        self._used += size * fits
        return fits


def _read(entry: Entry) -> Document:
    return read_document(entry, as_text=bool(entry.reason) and is_read_as_text(entry.inner_path))


def _examine_batch(
    detector: Detector, known: KnownCode, starter: KnownCode, listings: bool, entries: list[Entry]
) -> list[tuple[Scored, list[Finding]]]:
    return _examine(detector, known, starter, listings, list(map(_read, entries)))


def _examine(
    detector: Detector, known: KnownCode, starter: KnownCode, listings: bool, documents: Sequence[Document]
) -> list[tuple[Scored, list[Finding]]]:
    found = defaultdict(list)
    for finding in find_evidence(Assignment((Submission("", tuple(documents)),), starter=starter)).findings:
        found[finding.place.document.path].append(finding)
    results = score_documents(detector, known, documents)
    return [(it if listings and it.counts else it.emptied(), found[it.document.path]) for it in results]


def _usual_languages(scored: Iterable[Scored]) -> set[str]:
    """Return the languages that many students use. Answers in a rare one would resemble its users for that alone."""
    used = {(it.document.language, it.document.submission) for it in scored if it.is_own_code}
    users = Counter(language for language, _ in used)
    return {language for language, count in users.items() if 2 * count >= max(users.values())}


def _judged(scored: Iterable[Scored], languages: set[str]) -> tuple[Submission, ...]:
    """Return the submissions with enough of their own code to compare, counting files too short to score alone."""
    files = defaultdict(list)
    for it in scored:
        if it.is_own_code and it.document.language in languages:
            files[str(it.document.submission)].append(it)
    return tuple(
        Submission(name, tuple(it.document for it in own))
        for name, own in files.items()
        if sum(it.lines + it.skipped_lines for it in own) >= MIN_LINES
    )


def _judged_examples(what: str, scored: list[Scored], languages: set[str]) -> tuple[Submission, ...]:
    """Return the answers or the reference, in the languages of the class."""
    theirs = {it.document.language for it in scored if it.is_own_code}
    if scored and not theirs:
        reasons = "; ".join(dict.fromkeys(str(it.exemption or it.note).partition(": ")[0] for it in scored))
        raise InputError(f"There is no code that can be judged in {what} ({reasons}).")
    if theirs and languages and theirs.isdisjoint(languages):
        raise InputError(f"No code in {what} is in the language of the class ({', '.join(sorted(languages))}).")
    return _judged(scored, languages)
