"""The text of the source files in a repository, at any commit."""

from functools import lru_cache, partial
from pathlib import Path

import attrs

from aicd.code.exclusions import exclusion_reason
from aicd.code.git import Repository
from aicd.code.lexing import unspaced
from aicd.scan.read import limits
from aicd.scan.read.documents import NoCodeError, decode
from aicd.scan.read.entries import Entry, as_text, embeds_code, is_code, refusal
from aicd.scan.read.hunks import Hunks
from aicd.scan.read.ignoring import ProjectRules, exclude
from aicd.scan.read.revisions import blob_sizes, differing_lines
from aicd.scan.values.documents import Document, Exemptions

# One commit's new text is the next one's old text, and a commit's files are gone through twice.
_DOCUMENTS_KEPT, _BYTES_KEPT = 512, 64 * limits.SOURCE_BYTES


@attrs.frozen
class Selection:
    """Which files count as the project's own source code, and how their bytes are read."""

    rules: ProjectRules = attrs.field(factory=ProjectRules)
    patterns: tuple[str, ...] = ()
    encoding: str | None = None

    def entry(self, path: str) -> Entry | None:
        """None if the file's name rules it out."""
        entry = Entry(as_text(path), as_text(path))
        (entry,) = exclude([self.rules.apply(entry, entry.path)], self.patterns)
        is_exempt = entry.exemptions is not Exemptions.NONE and exclusion_reason(entry.path)
        return entry if is_code(path) and not (entry.reason or is_exempt) else None


def present_blobs(repository: Repository, blobs: set[str]) -> set[str]:
    """Those that the clone has. A partial one lacks some."""
    options = ("--objects", "--no-object-names", "--missing=allow-any", "--ignore-missing", "--stdin")
    return set(repository.output("rev-list", *options, lines=blobs).decode().split()) if blobs else set()


class Versions:
    """Reads the blobs that are first announced to it. `folder` is an empty one, for comparisons."""

    def __init__(self, repository: Repository, selection: Selection, folder: Path) -> None:
        self._repository = repository
        self._encoding = selection.encoding
        self._folder = folder
        self.entry = lru_cache(None)(selection.entry)

    def announce(self, blobs: set[str]) -> None:
        self._sizes = blob_sizes(self._repository, present_blobs(self._repository, blobs))
        largest = min(max([1, *self._sizes.values()]), limits.SOURCE_BYTES)
        # A cached method would make a cycle, which would keep the documents long after this object is done with.
        read = partial(_read_document, self._repository, self._sizes, self._encoding)
        self._read = lru_cache(min(_DOCUMENTS_KEPT, _BYTES_KEPT // largest))(read)

    def has(self, blob: str) -> bool:
        return blob in self._sizes

    def document(self, path: str, blob: str) -> Document | None:
        """None if the file is missing from the clone, too large or unreadable."""
        return self._read(path, blob)[0]

    def own_document(self, path: str, blob: str) -> Document | None:
        """None also if its name or its text shows that it is vendored, minified or a tool's."""
        if not (entry := self.entry(path)) or not (document := self.document(path, blob)):
            return None
        is_exempt = entry.exemptions is not Exemptions.NONE and exclusion_reason(entry.path, "\n".join(document.lines))
        return None if is_exempt else document

    def hunks(self, path: str, old: str, new: str, by_git: Hunks | None) -> Hunks:
        """Where two readable versions differ. Git's own answer holds unless it numbers their lines differently."""
        (before, old_is_plain), (after, new_is_plain) = self._read(path, old), self._read(path, new)
        assert before and after
        if by_git is not None and old_is_plain and new_is_plain:
            return by_git
        if [unspaced(line) for line in before.lines] == [unspaced(line) for line in after.lines]:
            return []
        return differing_lines(before.lines, after.lines, self._folder)


def _read_document(
    repository: Repository, sizes: dict[str, int], encoding: str | None, path: str, blob: str
) -> tuple[Document | None, bool]:
    """The document, and whether git numbers its lines as we do."""
    if blob not in sizes or refusal(path, sizes[blob]):
        return None, False
    data = repository.blob(blob) or b""
    try:
        document = decode(path, data, encoding)
    except NoCodeError as error:
        return None if error.unjudged else Document("", []), False
    return document, not embeds_code(path) and data.removesuffix(b"\n").count(b"\n") + 1 == len(document.lines)
