"""A pull request, what is staged, or a patch, as entries that know which of their lines are new."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import attrs

from aicd.code.exclusions import exclusion_reason
from aicd.code.git import Repository
from aicd.core.errors import InputError
from aicd.core.events import progress
from aicd.scan.read.documents import NoCodeError, decode, other_parts
from aicd.scan.read.entries import UNSUPPORTED, Entry, as_text, is_code, refusal, size_refusal
from aicd.scan.read.hunks import with_context
from aicd.scan.read.ignoring import GITATTRIBUTES, ProjectRules, exclude
from aicd.scan.read.revisions import Change, Comparison, blob_sizes, changes_since, differing_lines
from aicd.scan.read.scratch import Scratch
from aicd.scan.values.documents import NOTHING_NEW, Exemptions, Unjudged

if TYPE_CHECKING:
    from aicd.scan.read.patches import PatchedText

_Code = dict[str, list[str]]
"""A file's lines by their language, the main one first. A notebook may have several."""
_UNREADABLE_BEFORE = Unjudged("its earlier version can't be read, so its new lines are unknown")


@attrs.define
class ChangeReader:
    """Only the base says which files are exempt, since the change's author wrote everything else."""

    scratch: Scratch
    encoding: str | None
    patterns: Sequence[str]
    everything: bool
    entries: list[Entry] = attrs.field(factory=list, init=False)
    _blobs: dict[str, Entry] = attrs.field(factory=dict, init=False)

    def read(self, repository: Repository, compared: Comparison, paths: Sequence[str]) -> Iterator[list[str]]:
        """Yield each piece of code that the change removed. `entries` is complete once they are all taken."""
        by_base = [changes_since(repository, base, compared.head) for base in compared.bases]
        changes = [change for found in by_base for change in found]
        sizes = blob_sizes(
            repository, {blob for it in changes if is_code(it.path) for blob in (it.old, it.new) if blob}
        )
        listed = _own_entries(by_base, sizes, _wanted(repository, paths))
        rules = ProjectRules() if self.everything else attribute_rules(repository, compared.bases[0])
        yield from self._read(changes, self._ruled(listed, rules), sizes, repository.blob)

    def read_patch(self, files: Mapping[str, "PatchedText"], paths: Sequence[str]) -> Iterator[list[str]]:
        """As `read`, for the parts of each file that a patch shows."""
        changes, texts = [], dict[str, bytes]()
        for path, file in files.items():
            before, after = file.texts()
            old, new = (sha256(text).hexdigest() for text in (before, after))
            texts |= {old: before, new: after}
            is_there = file.is_regular and not file.is_deleted
            changes.append(Change(path, None if file.is_new else old, new if is_there else None, file.is_deleted))
        sizes = {blob: len(text) for blob, text in texts.items()}
        wanted = tuple("".join(f"{part}/" for part in Path(path).parts) for path in paths) or ("",)
        listed = _own_entries([changes], sizes, wanted)
        listed = {path: it.skipped(files[path].problem) if is_code(path) else it for path, it in listed.items()}
        yield from self._read(changes, self._ruled(listed, ProjectRules()), sizes, texts.get)

    def _read(
        self,
        changes: list[Change],
        listed: dict[str, Entry],
        sizes: dict[str, int],
        data: Callable[[str], bytes | None],
    ) -> Iterator[list[str]]:
        # Code may have moved here from a file that isn't judged, so those are compared too.
        needed = [(change.path, blob) for change in changes for blob in (change.old, change.new)]
        for blob in {blob for path, blob in needed if blob in sizes and not refusal(path, sizes[blob])}:
            self._blobs[blob] = Entry("", "", encoding=self.encoding).holding(data(blob) or b"", self.scratch)
        by_file = {path: [entry] for path, entry in listed.items()}
        with progress("Comparing", len(changes)) as advance, TemporaryDirectory(prefix="aicd-") as folder:
            for change in changes:
                yield from self._compare(change, by_file.get(change.path, []), Path(folder))
                advance(1)
        self.entries = [entry for entries in by_file.values() for entry in entries]

    def _ruled(self, listed: dict[str, Entry], rules: ProjectRules) -> dict[str, Entry]:
        exemptions = Exemptions.NONE if self.everything else Exemptions.CHECKED
        entries = (attrs.evolve(it, encoding=self.encoding, exemptions=exemptions) for it in listed.values())
        ruled = exclude((rules.apply(it, it.path) if it.may_hold_code else it for it in entries), self.patterns)
        return dict(zip(listed, ruled, strict=True))

    def _compare(self, change: Change, entries: list[Entry], folder: Path) -> Iterator[list[str]]:
        """Narrow the file's entries to the lines that are new against this base, and yield the removed code."""
        before, after = self._code(change.path, change.old), self._code(change.path, change.new) or {}
        if entries and not entries[0].location:
            entries[0] = self._prepared(entries[0], change, before, after)
            entries += other_parts(entries[0])
        before = before or {}
        by_language = {entry.language or next(iter(after), None): at for at, entry in enumerate(entries)}
        for language in before | after:
            old, new = before.get(language, []), after.get(language, [])
            hunks = differing_lines(old, new, folder) if old and new else [(range(len(old)), range(len(new)))]
            if (place := by_language.get(language)) is not None:
                added = _overlap(entries[place].added_lines, [added for _, added in hunks])
                entries[place] = attrs.evolve(entries[place], added_lines=added)
            for removed, _ in hunks:
                if any(old[at].strip() for at in removed):
                    yield old[with_context(removed)]

    def _prepared(self, entry: Entry, change: Change, before: _Code | None, after: _Code) -> Entry:
        """Return the entry with its contents, or with the reason to skip it that the base's version gives."""
        if change.old and entry.exemptions is Exemptions.CHECKED and entry.may_hold_code:
            text = "\n".join(next(iter(before.values()))) if before else None
            entry = entry.skipped(exclusion_reason(entry.path, text))
        if entry.reason or not change.new:
            return entry
        held, reason = self._blobs[change.new], _UNREADABLE_BEFORE if before is None and after else None
        return attrs.evolve(entry, location=held.location, offset=held.offset, reason=reason)

    def _code(self, path: str, blob: str | None) -> _Code | None:
        """None if there is code that can't be read."""
        if not (blob and is_code(path)):
            return {}
        if blob not in self._blobs:
            return None
        whole = attrs.evolve(self._blobs[blob], path=path)
        parts = [part for part in (whole, *other_parts(whole)) if not part.reason]
        try:
            documents = [decode(path, whole.read(), self.encoding, part.language) for part in parts]
        except NoCodeError as error:
            return None if error.unjudged else {}
        return {document.language: document.lines for document in documents}


def attribute_rules(repository: Repository, commit: str) -> ProjectRules:
    """What a commit's `.gitattributes` files mark as generated or vendored."""
    rules = ProjectRules()
    files = {path: blob for path, blob in repository.files(commit).items() if path.rpartition("/")[2] == GITATTRIBUTES}
    sizes = blob_sizes(repository, files.values())
    for path, blob in files.items():
        if not size_refusal(sizes[blob]):
            rules.add(as_text(path), repository.blob(blob) or b"")
    return rules


def _own_entries(by_base: list[list[Change]], sizes: dict[str, int], wanted: tuple[str, ...]) -> dict[str, Entry]:
    """The files that differ from every base. One that a merge brings in unchanged is another branch's work."""
    own = set.intersection(*({change.path for change in changes} for changes in by_base))
    earlier = {change.old for changes in by_base for change in changes if change.old and is_code(change.path)}
    return {
        change.path: _entry(change, sizes, is_copy=change.new in earlier)
        for change in by_base[0]
        if change.path in own and not change.is_deleted and f"{change.path}/".startswith(wanted)
    }


def _entry(change: Change, sizes: dict[str, int], *, is_copy: bool) -> Entry:
    path = as_text(change.path)
    if not change.new:
        return Entry(path, path, reason="a link or a submodule, which is not followed")
    if not is_code(path):
        return Entry(path, path, reason=UNSUPPORTED)
    size = sizes[change.new]
    return Entry(path, path, size=size, reason=NOTHING_NEW if is_copy else refusal(path, size))


def _overlap(known: list[range] | None, added: list[range]) -> list[range]:
    if known is None:
        return added
    return [range(at, at + 1) for at in sorted(set().union(*known) & set().union(*added))]


def _wanted(repository: Repository, paths: Sequence[str]) -> tuple[str, ...]:
    """How the paths to judge begin, from the top of the repository."""
    starts = []
    for path in map(Path, paths):
        if not path.exists() or not path.resolve().is_relative_to(repository.top):
            raise InputError(f"There is no file or folder {as_text(str(path))!r} in the repository {repository.top}.")
        starts.append("".join(f"{part}/" for part in path.resolve().relative_to(repository.top).parts))
    return tuple(starts) or ("",)
