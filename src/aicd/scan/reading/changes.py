"""A pull request, or what is staged, as entries that know which of their lines are new."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import attrs

from aicd.code.exclusions import exclusion_reason
from aicd.code.git import Repository
from aicd.core.errors import InputError
from aicd.core.events import progress
from aicd.scan.judging.judge import NOTHING_NEW
from aicd.scan.reading.documents import NoCodeError, read_document
from aicd.scan.reading.entries import UNSUPPORTED, Entry, Exemptions, Unjudged, as_text, is_code, refusal, size_refusal
from aicd.scan.reading.ignoring import GITATTRIBUTES, ProjectRules, exclude
from aicd.scan.reading.revisions import Change, blob_sizes, changes_since, comparison, differing_lines
from aicd.scan.reading.scratch import Scratch

# A re-wrapped statement is recognised by the tokens around it too.
_CONTEXT_LINES = 2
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

    def read(self, paths: Sequence[str], revisions: str | None, *, staged: bool) -> Iterator[list[str]]:
        """Yield each piece of code that the change removed. `entries` is complete once they are all taken."""
        first = Path(paths[0] if paths else ".")
        with Repository.around(first if first.is_dir() else first.parent) as repository:
            bases, head = comparison(repository, revisions, staged=staged)
            by_base = [changes_since(repository, base, head) for base in bases]
            changes = [change for found in by_base for change in found]
            sizes = blob_sizes(
                repository, {blob for it in changes if is_code(it.path) for blob in (it.old, it.new) if blob}
            )
            listed = _own_entries(by_base, sizes, _wanted(repository, paths))
            self.entries = list(listed.values())
            self._apply_rules(repository, bases[0])
            # Code may have moved here from a file that isn't judged, so those are compared too.
            needed = [(change.path, blob) for change in changes for blob in (change.old, change.new)]
            for blob in {blob for path, blob in needed if blob in sizes and not refusal(path, sizes[blob])}:
                self._blobs[blob] = self.scratch.hold(Entry("", ""), repository.blob(blob) or b"")
        with progress("Comparing", len(changes)) as advance, TemporaryDirectory(prefix="aicd-") as folder:
            for change in changes:
                yield from self._compare(change, listed.get(change.path), Path(folder))
                advance(1)

    def _apply_rules(self, repository: Repository, base: str) -> None:
        rules = ProjectRules() if self.everything else attribute_rules(repository, base)
        for entry in self.entries:
            entry.exemptions = Exemptions.NONE if self.everything else Exemptions.CHECKED
            if not entry.reason or entry.unjudged:
                rules.apply(entry, entry.path)
        exclude(self.entries, self.patterns)

    def _compare(self, change: Change, entry: Entry | None, folder: Path) -> Iterator[list[str]]:
        """Narrow the entry to the lines that are new against this base, and yield the removed code."""
        old, new = self._lines(change.path, change.old), self._lines(change.path, change.new)
        if entry and change.old and entry.exemptions is Exemptions.CHECKED and (not entry.reason or entry.unjudged):
            entry.reason = exclusion_reason(entry.path, "\n".join(old) if old else None) or entry.reason
        if entry and not entry.reason and change.new:
            held = self._blobs[change.new]
            entry.location, entry.offset, entry.size = held.location, held.offset, held.size
            entry.reason = _UNREADABLE_BEFORE if old is None and new else None
        old, new = old or [], new or []
        hunks = differing_lines(old, new, folder) if old and new else [(range(len(old)), range(len(new)))]
        if entry:
            entry.added_lines = _overlap(entry.added_lines, [added for _, added in hunks])
        for removed, _ in hunks:
            if any(old[at].strip() for at in removed):
                yield old[max(removed.start - _CONTEXT_LINES, 0) : removed.stop + _CONTEXT_LINES]

    def _lines(self, path: str, blob: str | None) -> list[str] | None:
        """None if there is code that can't be read."""
        if not (blob and is_code(path)):
            return []
        try:
            return read_document(path, self._blobs[blob].read(), self.encoding).lines if blob in self._blobs else None
        except NoCodeError as error:
            return None if error.unjudged else []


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
