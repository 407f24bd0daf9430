"""What each commit adds, and the detector's score of that."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from zlib import crc32

import attrs

from aicd.code.eligibility import skip_reason
from aicd.code.git import Repository
from aicd.detector.saved import Detector
from aicd.scan.history.edits import Edit, edits_of, hunks_of
from aicd.scan.history.log import Commit
from aicd.scan.history.origins import Link, Removal, RemovedCode, joined, kept_links
from aicd.scan.history.versions import Selection, Versions
from aicd.scan.read.hunks import Hunks
from aicd.scan.score.scoring import Score, score_all
from aicd.scan.values.documents import NOTHING_NEW, Document
from aicd.scan.values.known import KnownCode

NO_SOURCE = "no readable source code of the project's own"
# More code than this barely changes a commit's score, and takes time.
SCORED_CHARACTERS = 12_000
# These show whether the last new line lies within a comment. The rest of the file is not needed.
_LINES_AFTER = 200
_LONG_PARAGRAPH = 2000


@attrs.frozen
class FileReading:
    path: str
    blob: str
    inherited: list[Link]
    """Its unchanged, moved and reformatted lines. The first link that holds a line counts."""
    replaced: list[Link]
    """Its new lines that stand where others stood."""
    new: list[tuple[int, int]]
    """The start and the stop of each run of new lines that aren't blank."""


@attrs.define
class Reading:
    files: list[FileReading] = attrs.field(factory=list)
    lines: int = 0
    moved_lines: int = 0
    language: str = ""
    code: str = ""
    """What was scored: the new code in the commit's main language, or a sample of it."""
    score: Score | None = None
    reason: str | None = None
    """Why it has no score."""
    is_partial: bool = False
    """Whether the clone lacks some of its files."""


@attrs.frozen
class Reader:
    top: Path
    selection: Selection
    detector: Detector

    def read(self, commits: Sequence[Commit]) -> list[Reading]:
        with Repository(self.top) as repository:
            readings = read_additions(repository, self.selection, commits)
        for reading in readings:
            reading.reason = reading.reason or skip_reason(
                reading.code, reading.language, self.detector.settings.languages
            )
        scored = [reading for reading in readings if not reading.reason]
        scores = score_all(self.detector, [(it.code, it.language) for it in scored])
        for reading, score in zip(scored, scores, strict=True):
            reading.score = score
        return readings


def read_additions(repository: Repository, selection: Selection, commits: Sequence[Commit]) -> list[Reading]:
    """Each commit's reading, without a score."""
    with TemporaryDirectory(prefix="aicd-") as folder:
        versions = Versions(repository, selection, Path(folder))
        edits = edits_of(repository, commits)
        edits = {commit: [it for it in found if versions.entry(it.path)] for commit, found in edits.items()}
        versions.announce({blob for found in edits.values() for it in found for blob in it.blobs})
        hunks = hunks_of(repository, commits, edits)
        return [_CommitReader(versions, hunks).read(edits[commit.id]) for commit in commits]


@attrs.define
class _CommitReader:
    versions: Versions
    hunks: dict[tuple[str, str], Hunks]
    reading: Reading = attrs.field(factory=Reading)
    sizes: Counter[str] = attrs.field(factory=Counter)
    samples: dict[str, str] = attrs.field(factory=dict)

    def read(self, edits: list[Edit]) -> Reading:
        reading = self.reading
        # In the order of a hash, a large commit's sample comes from all of its folders.
        written = sorted((it for it in edits if it.blob), key=lambda it: crc32(it.path.encode(errors="replace")))
        removed = RemovedCode(self._removals(edits) if written else ())
        for edit in written:
            document = self.versions.own_document(edit.path, str(edit.blob))
            # Without an earlier version, every line would seem to be new.
            if document and all(self.versions.document(edit.path, old) for old in edit.earlier):
                self._read_file(edit, document, removed)
        reading.is_partial = not all(self.versions.has(blob) for edit in edits for blob in edit.blobs)
        if reading.lines:
            reading.language = self.sizes.most_common(1)[0][0]
            reading.code = self.samples.get(reading.language, "")
        elif reading.is_partial:
            reading.reason = "this clone lacks its files"
        else:
            reading.reason = NOTHING_NEW if reading.files or len(written) < len(edits) else NO_SOURCE
        return reading

    def _comparisons(self, edit: Edit) -> Iterator[tuple[str, list[str], Hunks]]:
        """Each readable earlier version's blob and lines, and where the file differs from it."""
        is_readable = edit.blob and self.versions.document(edit.path, edit.blob)
        for old in edit.earlier:
            if not (before := self.versions.document(edit.path, old)):
                continue
            if edit.blob and is_readable:
                pair = old, edit.blob
                self.hunks[pair] = self.versions.hunks(edit.path, *pair, self.hunks.get(pair))
                yield old, before.lines, self.hunks[pair]
            else:
                yield old, before.lines, [(range(len(before.lines)), range(0))]

    def _removals(self, edits: list[Edit]) -> Iterator[Removal]:
        for edit in edits:
            for old, lines, hunks in self._comparisons(edit):
                yield Removal(old, lines, [removed for removed, _ in hunks])

    def _read_file(self, edit: Edit, document: Document, removed: RemovedCode) -> None:
        lines, comparisons = document.lines, list(self._comparisons(edit))
        kept = [link for old, before, hunks in comparisons for link in kept_links(old, hunks, len(before), len(lines))]
        old, _, hunks = comparisons[0] if comparisons else ("", [], [(range(0), range(len(lines)))])
        added = {at for _, run in hunks for at in run}
        if len(comparisons) > 1:
            added.difference_update(*(range(link.start, link.stop) for link in kept))
        moved, replaced = [], []
        for gone, run in hunks:
            if not added.isdisjoint(run):
                link = Link(run.start, run.stop, old, gone.start, gone.stop) if gone else None
                moved += [it for it in removed.links(lines, run, link) if it.start in added]
                replaced += [link] if link else []
        added.difference_update(link.start for link in moved)
        new = [at for at in sorted(added) if lines[at].strip()]
        self.reading.files.append(FileReading(edit.path, str(edit.blob), kept + joined(moved), replaced, _runs(new)))
        self.reading.lines += len(new)
        self.reading.moved_lines += len(moved)
        self.sizes[document.language] += len(new)
        self._sample(document, new)

    def _sample(self, document: Document, new: list[int]) -> None:
        sample = self.samples.get(document.language, "")
        if new and (room := SCORED_CHARACTERS - len(sample)) > 0:
            added = [range(*run) for run in _runs(new)]
            start = attrs.evolve(document, lines=document.lines[: new[-1] + _LINES_AFTER], added_lines=added)
            code = start.without(KnownCode(())).code
            if code.strip():
                self.samples[document.language] = sample + _first_paragraphs(code, room)


def _first_paragraphs(code: str, length: int) -> str:
    """About `length` characters, up to a blank line if one is near."""
    ends = (code.find("\n\n", length, length + _LONG_PARAGRAPH), code.find("\n", length))
    return code[: next((end + 1 for end in ends if end >= 0), None)]


def _runs(positions: list[int]) -> list[tuple[int, int]]:
    runs: list[tuple[int, int]] = []
    for at in positions:
        start = runs.pop()[0] if runs and runs[-1][1] == at else at
        runs.append((start, at + 1))
    return runs
