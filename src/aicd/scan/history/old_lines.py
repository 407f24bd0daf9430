"""In one's own project, the lines that its history shows to be older than the models."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import attrs

from aicd.code.git import Repository
from aicd.core.decisions import LIKELY_HUMAN, LIKELY_MACHINE, SKIPPED
from aicd.core.errors import InputError
from aicd.scan.history.log import CHATGPT_RELEASE, old_commits
from aicd.scan.history.origins import line_key
from aicd.scan.history.versions import Selection, Versions
from aicd.scan.read.documents import NoCodeError, document_of
from aicd.scan.read.entries import Entry, is_code
from aicd.scan.read.revisions import changes_since
from aicd.scan.results import FileResult
from aicd.scan.score.judge import Judge
from aicd.scan.score.known import KnownCode
from aicd.scan.score.workers import judge_all

# A file is taken to hold old code if it shares this many telling lines with the old version of some file.
_SHARED_LINES = 5


def without_old_lines(results: Sequence[FileResult], entries: Sequence[Entry], judge: Judge) -> list[FileResult]:
    """Judge each flagged file again without its old lines. A submission stays as it is."""
    revised, by_repository = list(results), defaultdict(list)
    for at, (result, entry) in enumerate(zip(results, entries, strict=True)):
        is_own = not entry.submission and not judge.known
        if is_own and (result.spans or result.verdict == LIKELY_MACHINE) and isinstance(entry.location, str):
            path = Path(entry.location).resolve()
            if top := next((folder for folder in path.parents if (folder / ".git").exists()), None):
                by_repository[top].append(at)
    for top, places in by_repository.items():
        # Without git, or without a history that it can read, a scan judges every line.
        with suppress(InputError), Repository(top) as repository:
            for at, result in _judged_again(repository, {at: entries[at] for at in places}, judge):
                revised[at] = _revised(results[at], result)
    return revised


def _judged_again(repository: Repository, flagged: dict[int, Entry], judge: Judge) -> Iterator[tuple[int, FileResult]]:
    if not (old := old_commits(repository, "HEAD", CHATGPT_RELEASE)):
        return
    files = repository.files(old[-1])
    # Old code is in a flagged file's own old version, or came from a file that has changed since.
    paths = {change.path for change in changes_since(repository, old[-1], "HEAD")}
    paths |= {Path(str(it.location)).resolve().relative_to(repository.top).as_posix() for it in flagged.values()}
    files = {path: files[path] for path in paths if path in files and is_code(path)}
    holders, affected = defaultdict(list), set()
    for at, entry in flagged.items():
        with suppress(NoCodeError, OSError):
            for key in _keys(document_of(entry, judge.encoding).lines):
                holders[key].append(at)

    def sources(versions: Versions) -> Iterator[list[str]]:
        for path, blob in files.items():
            if document := versions.document(path, blob):
                shared = Counter(at for key in _keys(document.lines) for at in holders.get(key, ()))
                if found := {at for at, count in shared.items() if count >= _SHARED_LINES}:
                    affected.update(found)
                    yield document.lines

    with TemporaryDirectory(prefix="aicd-") as folder:
        versions = Versions(repository, Selection(encoding=judge.encoding), Path(folder))
        versions.announce(set(files.values()))
        known = KnownCode(sources(versions))
    places = sorted(affected)
    yield from zip(places, judge_all(attrs.evolve(judge, known=known), [flagged[at] for at in places]), strict=True)


def _keys(lines: list[str]) -> set[int]:
    return set(filter(None, map(line_key, lines)))


def _revised(whole: FileResult, newer: FileResult) -> FileResult:
    """The file keeps its count of lines, so that its old ones count as not flagged."""
    if newer.lines >= whole.lines or newer.unjudged:
        return whole
    if newer.verdict != SKIPPED:
        reason = f"{whole.lines - newer.lines:,} of its lines are older than the models, and only the rest were scored"
        return attrs.evolve(newer, reason=reason, lines=whole.lines)
    listing = whole.listing and attrs.evolve(whole.listing, evidence=[])
    reason = f"nearly all of its lines are older than the models: they were committed before {CHATGPT_RELEASE}"
    return attrs.evolve(
        whole, verdict=LIKELY_HUMAN, reason=reason, spans=(), flagged_lines=0, human_tail=1.0, listing=listing
    )
