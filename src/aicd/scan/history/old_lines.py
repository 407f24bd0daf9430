"""Leave out of a project's scores the lines that its git history shows to predate AI models."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import attrs

from aicd.code.git import Repository
from aicd.core.decisions import LIKELY_HUMAN, LIKELY_MACHINE
from aicd.core.errors import InputError
from aicd.detector.saved import Detector
from aicd.scan.history.log import CHATGPT_RELEASE, old_commits
from aicd.scan.read.documents import read_document
from aicd.scan.read.entries import Entry, as_text, is_code
from aicd.scan.read.origins import line_key
from aicd.scan.read.revisions import changes_since
from aicd.scan.read.versions import Versions
from aicd.scan.score.files import Scored, score_documents
from aicd.scan.score.scoring import Score
from aicd.scan.values.documents import Document
from aicd.scan.values.known import KnownCode


def without_old_lines(results: Sequence[Scored], entries: Sequence[Entry], detector: Detector) -> list[Scored]:
    """Return the results with each suspicious file scored again, without the lines that predate AI models."""
    revised, by_repository = list(results), defaultdict(list)
    for at, (scored, entry) in enumerate(zip(results, entries, strict=True)):
        if (
            scored.score
            and (scored.spans or scored.score.verdict == LIKELY_MACHINE)
            and isinstance(entry.location, str)
        ):
            path = Path(entry.location).resolve()
            if top := next((folder for folder in path.parents if (folder / ".git").exists()), None):
                by_repository[top].append(at)
    for top, places in by_repository.items():
        # Without git, or without a history that it can read, a scan judges every line.
        with suppress(InputError), Repository(top) as repository:
            for at, document, old in _old_versions(repository, {at: entries[at] for at in places}):
                (newer,) = score_documents(detector, KnownCode([old.lines]), [document])
                revised[at] = _revised(results[at], newer, old.path)
    return revised


def _old_versions(repository: Repository, flagged: dict[int, Entry]) -> Iterator[tuple[int, Document, Document]]:
    """Yield each flagged file with its old version: the file at the same path, or the one that most of it came from."""
    if not (old := old_commits(repository, "HEAD", CHATGPT_RELEASE)):
        return
    paths = {at: Path(str(it.location)).resolve().relative_to(repository.top).as_posix() for at, it in flagged.items()}
    sources = {change.path for change in changes_since(repository, old[-1], "HEAD")} | set(paths.values())
    blobs = {path: blob for path, blob in repository.files(old[-1]).items() if path in sources and is_code(path)}
    documents = {at: read_document(entry) for at, entry in flagged.items()}
    keys, holders = {at: _keys(it.lines) for at, it in documents.items() if paths[at] not in blobs}, defaultdict(list)
    for at, key in ((at, key) for at, own in keys.items() for key in own):
        holders[key].append(at)
    versions = Versions.in_clone(repository, set(blobs.values()), next(iter(flagged.values())).encoding)
    for path, blob in blobs.items() if holders else ():
        before = versions.document(path, blob)
        shared = Counter(at for key in _keys(before.lines if before else []) for at in holders.get(key, ()))
        paths |= {at: path for at, count in shared.items() if 2 * count > len(keys[at])}
    for at, path in paths.items():
        if path in blobs and (before := versions.document(path, blobs[path])):
            yield at, documents[at], attrs.evolve(before, path=as_text(path))


def _keys(lines: list[str]) -> set[int]:
    return set(filter(None, map(line_key, lines)))


def _revised(whole: Scored, newer: Scored, source: str) -> Scored:
    """Return the score of a file's newer lines, but with its full line count, so that old lines count as unflagged."""
    if not whole.score or newer.lines >= whole.lines:
        return whole
    age = f"of its lines are older than the models: they were in {source} before {CHATGPT_RELEASE}"
    if newer.score:
        newer = attrs.evolve(newer, lines=whole.lines, note=f"{whole.lines - newer.lines:,} {age}")
        return newer if whole.document.lines else newer.emptied()
    score = Score(whole.score.value, LIKELY_HUMAN, human_tail=1.0)
    return attrs.evolve(whole, score=score, note=f"nearly all {age}", spans=(), flagged_lines=0)
