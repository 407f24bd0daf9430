"""From entries to results. A file's result depends on no other file in the batch."""

from collections.abc import Sequence
from typing import NamedTuple

import attrs

from aicd.code.eligibility import skip_reason
from aicd.code.exclusions import MINIFIED, exclusion_reason, is_minified
from aicd.code.languages import language_of_path
from aicd.code.length import count_filled
from aicd.core.decisions import LIKELY_HUMAN, LIKELY_MACHINE, UNCERTAIN
from aicd.detector.saved import Detector
from aicd.scan.find.files import is_library
from aicd.scan.find.residue import find_residue
from aicd.scan.find.results import SourceFile
from aicd.scan.read.documents import NoCodeError, document_of
from aicd.scan.read.entries import Entry, Exemptions, Unjudged, source_name, unreadable
from aicd.scan.results import FileResult, Listing
from aicd.scan.score.coverage import unread_lines
from aicd.scan.score.excerpts import Excerpt, excerpt_of
from aicd.scan.score.known import KnownCode
from aicd.scan.score.rollup import UNCALIBRATED
from aicd.scan.score.scoring import Score
from aicd.scan.score.spans import Found, score_with_spans

NOTHING_NEW = "no new code: only moved, reformatted or removed lines"


class _Pending(NamedTuple):
    result: FileResult
    excerpt: Excerpt
    exemption: str | None
    """What a handed-in file says that it is."""


@attrs.frozen
class Judge:
    detector: Detector
    known: KnownCode
    encoding: str | None = None
    listings: bool = False
    handed_out: KnownCode = attrs.Factory(lambda: KnownCode(()))
    """Residue within this code is not the author's."""

    def judge(self, entries: Sequence[Entry], list_all: bool = True) -> list[FileResult]:
        """Without `list_all`, only files with spans get a listing."""
        results = [skipped(entry) for entry in entries]
        pending = []
        for entry, result in zip(entries, results, strict=True):
            try:
                pending += [] if entry.reason else [self._prepare(entry, result)]
            except NoCodeError as error:
                _skip(result, entry, error.args[0])
            except OSError as error:
                _skip(result, entry, unreadable(error))
        scored = score_with_spans(self.detector, [it.excerpt for it in pending])
        for it, (score, found) in zip(pending, scored, strict=True):
            self._conclude(it, score, found)
            if self.listings and it.result.lines and (list_all or found):
                it.result.listing = Listing(it.excerpt.document, it.excerpt.positions)
        return results

    def _prepare(self, entry: Entry, result: FileResult) -> _Pending:
        document = document_of(entry, self.encoding)
        if not (entry.submission or is_library(entry)):
            source = SourceFile(None, entry.path, document)
            result.findings = tuple(find_residue(source, self.handed_out, entry.added_lines))
        result.language, text = document.language, "\n".join(document.lines)
        exemption = None if entry.exemptions is Exemptions.NONE else exclusion_reason(entry.inner_path, text)
        if exemption and entry.exemptions is Exemptions.TRUSTED:
            raise NoCodeError(exemption)
        # A header alone is only the author's word, and exempts nothing.
        result.claims_exemption = bool(exemption and (exclusion_reason(entry.inner_path) or is_minified(text)))
        excerpt = excerpt_of(document, self.known, entry.added_lines)
        if reason := skip_reason(excerpt.code, document.language, self.detector.settings.languages):
            result.skipped_lines = 0 if result.claims_exemption else count_filled(excerpt.lines)
            if entry.exemptions is not Exemptions.TRUSTED and is_minified(excerpt.code):
                # A whole program may be packed into these few lines. A student's copy of a library is no such case.
                is_copied = entry.added_lines is None and exclusion_reason(entry.inner_path)
                reason = MINIFIED if is_copied else Unjudged(MINIFIED)
            elif result.claims_exemption:
                reason = str(exemption)
            elif not excerpt.is_whole and entry.added_lines is not None:
                reason = f"{reason}, counting only new code" if excerpt.lines else NOTHING_NEW
            elif not excerpt.is_whole:
                reason = f"{reason}, without the starter code" if excerpt.lines else "only starter code"
            raise NoCodeError(reason)
        return _Pending(result, excerpt, exemption)

    def _conclude(self, pending: _Pending, score: Score, found: Found) -> None:
        result, excerpt, exemption = pending
        result.human_tail = score.human_tail
        if result.claims_exemption and score.verdict != LIKELY_MACHINE:
            result.reason = exemption
            return
        result.verdict, result.score, result.lines = score.verdict, score.value, count_filled(excerpt.lines)
        result.positions = excerpt.positions
        result.spans = tuple(span for window, value in found for span in excerpt.spans(window, value))
        result.flagged_lines = sum(count_filled(excerpt.lines[window.start : window.stop]) for window, _ in found)
        if self.detector.false_positive_limit is None:
            result.reason = UNCALIBRATED
        elif exemption:
            result.reason = f"it presents itself as {exemption}, but handed-in work can't exempt itself"
        elif found and score.verdict != LIKELY_MACHINE:
            result.reason = "some lines look machine-written, though the file as a whole doesn't"
        elif score.verdict == UNCERTAIN:
            result.reason = f"too close to call: {score.human_tail:.1%} of human code scores as high"
        if found and score.verdict == LIKELY_HUMAN:
            result.verdict = UNCERTAIN


def skipped(entry: Entry) -> FileResult:
    language = entry.language or language_of_path(source_name(entry.path))
    result = FileResult(path=entry.path, language=language, submission=entry.submission, real_path=entry.real_path)
    if entry.reason:
        _skip(result, entry, entry.reason)
    return result


def _skip(result: FileResult, entry: Entry, reason: str) -> None:
    result.reason, result.unjudged = str(reason), isinstance(reason, Unjudged)
    result.skipped_lines = unread_lines(entry, unjudged=result.unjudged) or result.skipped_lines
