"""Find earlier versions of a file that looked machine-written before their comments were deleted."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import attrs

from aicd.code.eligibility import skip_reason
from aicd.code.git import Repository
from aicd.code.lexing import is_comment, split_regions, unspaced
from aicd.core.decisions import LIKELY_MACHINE
from aicd.detector.saved import Detector
from aicd.scan.history.reader import FileReading
from aicd.scan.read.entries import as_text
from aicd.scan.read.versions import Selection, Versions
from aicd.scan.score.scoring import score_all
from aicd.scan.values.known import KnownCode

_MIN_DELETED_COMMENTS = 3
_QUOTED_COMMENTS = 5


@attrs.frozen(kw_only=True)
class StrippedVersion:
    path: str
    """The file's name today."""
    commit: str
    """The commit that holds the earlier version."""
    score: float
    score_now: float
    deleted_comments: int
    """The number of its comment lines that were deleted."""
    quotes: tuple[str, ...]

    def __str__(self) -> str:
        return (
            f"In commit {self.commit[:10]}, {self.path} scored {self.score:.2f} and looked machine-written. Since then "
            f"{self.deleted_comments:,} lines of its comments were deleted, and most of its code was kept. "
            f"It now scores {self.score_now:.2f}."
        )


class _Version(NamedTuple):
    """A file without the starter code. `comments` are its lines of comments, and `statements` its other lines."""

    code: str
    language: str
    comments: list[str]
    statements: set[str]


def stripped_versions(
    repository: Repository,
    selection: Selection,
    files: Mapping[str, list[FileReading]],
    starters: set[str],
    detector: Detector,
    known: KnownCode,
) -> Iterator[StrippedVersion]:
    """Yield each file's earlier version that is flagged and has since lost its comments.

    `files` has each commit's files, oldest first. Only one earlier version of each file is scored.
    """
    if detector.false_positive_limit is None:
        return
    written = {file.blob: (commit, file) for commit, found in reversed(list(files.items())) for file in found}
    versions = Versions.in_clone(repository, set(written), selection.encoding)
    given = (versions.document(it.path, blob) for blob, (commit, it) in written.items() if commit in starters)
    starter_code = [known, KnownCode(document.lines for document in given if document)]
    candidates = []
    for path, blob in repository.files("HEAD").items():
        if earlier := [it for it in _earlier(blob, written) if written[it][0] not in starters]:
            now, *before = (_version(versions, written[it][1].path, it, starter_code) for it in [blob, *earlier])
            lost = [_lost_comments(version, now) for version in before]
            most = max(range(len(lost)), key=lambda at: len(lost[at]))
            if lost[most] and not skip_reason(before[most].code, now.language, detector.settings.languages):
                candidates.append((as_text(path), written[earlier[most]][0], before[most], now, lost[most]))
    for path, commit, then, now, comments in candidates:
        score, score_now = score_all(detector, [(it.code, it.language) for it in (then, now)])
        # Each file is another chance of a false positive, so they share the limit (a Bonferroni correction).
        if score.verdict == LIKELY_MACHINE and score.human_tail * len(candidates) <= detector.false_positive_limit:
            yield StrippedVersion(
                path=path,
                commit=commit,
                score=score.value,
                score_now=score_now.value,
                deleted_comments=len(comments),
                quotes=tuple(comments[:_QUOTED_COMMENTS]),
            )


def _earlier(blob: str, written: Mapping[str, tuple[str, FileReading]]) -> list[str]:
    """Return the earlier blobs that this one's lines came from, following renames."""
    found = [blob]
    for later in found:
        links = written[later][1].inherited + written[later][1].replaced if later in written else []
        found += [it for it in dict.fromkeys(link.blob for link in links) if it in written and it not in found]
    return found[1:]


def _version(versions: Versions, path: str, blob: str, starter_code: list[KnownCode]) -> _Version:
    document = versions.document(path, blob)
    assert document
    for known in starter_code:
        document = attrs.evolve(document, lines=document.without(known).judged_lines)
    code = "\n".join(document.lines) + "\n"
    pieces = split_regions(code, document.language)
    comments = []
    for at in range(1, len(pieces), 2):
        if is_comment(pieces[at - 1], pieces[at]):
            comments += [line.strip() for line in pieces[at].splitlines() if any(map(str.isalpha, line))]
            pieces[at] = "\n"
    statements = {unspaced(line) for line in "".join(pieces).splitlines()} - {""}
    return _Version(code, document.language, comments, statements)


def _lost_comments(then: _Version, now: _Version) -> list[str]:
    """Return the deleted comments, if most comments were deleted while most of the code stayed."""
    kept = set(now.comments)
    lost = [comment for comment in then.comments if comment not in kept]
    is_stripped = len(lost) >= _MIN_DELETED_COMMENTS and 2 * len(now.comments) <= len(then.comments)
    return lost if is_stripped and 2 * len(then.statements & now.statements) >= len(then.statements) > 0 else []
