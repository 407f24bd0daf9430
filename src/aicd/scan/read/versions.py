"""Read the text of a repository's files at any commit."""

from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from heapq import nlargest
from itertools import accumulate
from typing import NamedTuple, Self

import attrs

from aicd.code.exclusions import exclusion_reason
from aicd.code.git import Repository
from aicd.scan.read import limits
from aicd.scan.read.copies import skip_autosaves
from aicd.scan.read.documents import other_parts, read_document
from aicd.scan.read.entries import Entry, as_text, embeds_code, is_code, refusal, size_refusal
from aicd.scan.read.ignoring import GITATTRIBUTES, ProjectRules, exclude
from aicd.scan.read.revisions import blob_sizes, present_blobs
from aicd.scan.read.videos import may_be_video
from aicd.scan.values.documents import Document, Exemptions, Unjudged

# Versions are cached, since one commit's new text is the next one's old text, and each is read twice.
_VERSIONS_KEPT, _BYTES_KEPT = 1024, 32 * limits.SOURCE_BYTES


@attrs.frozen
class Selection:
    """Which files count as the project's own, and how their bytes are read."""

    rules: ProjectRules = attrs.field(factory=ProjectRules)
    patterns: tuple[str, ...] = ()
    encoding: str | None = None
    exemptions: Exemptions = Exemptions.TRUSTED

    def entry(self, path: str) -> Entry:
        """Return an entry without contents. It has a reason if the file's name rules it out."""
        entry = Entry(as_text(path), as_text(path), exemptions=self.exemptions, added_lines=[])
        (entry,) = skip_autosaves(exclude([self.rules.apply(entry, entry.path)], self.patterns))
        if entry.exemptions is Exemptions.TRUSTED and not entry.reason:
            return attrs.evolve(entry, reason=exclusion_reason(entry.path))
        return entry


class Version(NamedTuple):
    documents: list[Document]
    """One for each language in the file, the main one first."""
    is_plain: bool = False
    """Whether git numbers its lines as we do."""
    damage: str | None = None
    """The decoding error, if the file could be read only after removing its NUL bytes."""

    @property
    def is_readable(self) -> bool:
        return not isinstance(self.documents[0].reason, Unjudged)

    def lines_in(self, language: str) -> list[str]:
        return next((it.lines for it in self.documents if it.language == language), [])


class Versions:
    """Decodes the blobs that `sizes` lists. Any other counts as missing."""

    def __init__(self, read: Callable[[str], bytes | None], sizes: Mapping[str, int], encoding: str | None) -> None:
        self.sizes = sizes
        largest = [min(size, limits.SOURCE_BYTES) for size in nlargest(_VERSIONS_KEPT, sizes.values())]
        room = sum(total <= _BYTES_KEPT for total in accumulate(largest))
        # A cached method would make a cycle, which would keep the documents long after this object is done with.
        self.version = lru_cache(room)(partial(_version, read, sizes, encoding))

    @classmethod
    def in_clone(cls, repository: Repository, blobs: set[str], encoding: str | None) -> Self:
        return cls(repository.blob, blob_sizes(repository, present_blobs(repository, blobs)), encoding)

    def document(self, path: str, blob: str) -> Document | None:
        """Return the file's code in its main language, or None if it is missing, too large or unreadable."""
        version = self.version(path, blob)
        return version.documents[0] if version.is_readable else None


def attribute_rules(repository: Repository, commit: str) -> ProjectRules:
    """Return what a commit's `.gitattributes` files mark as generated or vendored."""
    rules = ProjectRules()
    files = {path: blob for path, blob in repository.files(commit).items() if path.rpartition("/")[2] == GITATTRIBUTES}
    sizes = blob_sizes(repository, files.values())
    for path, blob in files.items():
        if not size_refusal(sizes[blob]):
            rules.add(as_text(path), repository.blob(blob) or b"")
    return rules


def _version(
    read: Callable[[str], bytes | None], sizes: Mapping[str, int], encoding: str | None, path: str, blob: str
) -> Version:
    path, size = as_text(path), sizes.get(blob, 0)
    reason = refusal(path, size) if blob in sizes else Unjudged("this clone lacks it")
    is_wanted = blob in sizes and not (reason if is_code(path) else size_refusal(size))
    is_wanted |= blob in sizes and may_be_video(path) and size <= limits.VIDEO_BYTES
    data = (read(blob) or b"") if is_wanted else b""

    def decoded(data: bytes) -> list[Document]:
        entry = Entry(path, path, location=data, size=size, reason=reason, encoding=encoding)
        return [read_document(it, as_text=True) for it in (entry, *other_parts(entry))]

    version = Version(decoded(data))
    if not (reason or version.is_readable) and b"\0" in data:
        return Version(decoded(data.replace(b"\0", b"")), damage=version.documents[0].reason)
    line_count = data.removesuffix(b"\n").count(b"\n") + 1
    return version._replace(is_plain=not embeds_code(path) and line_count == len(version.documents[0].lines))
