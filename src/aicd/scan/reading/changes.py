"""A pull request, or what is staged, as entries that know which of their lines are new."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import attrs

from aicd.code.exclusions import exclusion_reason
from aicd.code.git import Repository
from aicd.core.errors import InputError
from aicd.core.events import progress
from aicd.scan.judging.judge import NOTHING_NEW
from aicd.scan.reading.documents import NoCodeError, read_document
from aicd.scan.reading.entries import Entry, Exemptions, Scratch, as_text, is_code, refusal, size_refusal
from aicd.scan.reading.ignoring import GITATTRIBUTES, ProjectRules, exclude
from aicd.scan.reading.revisions import Change, blob_sizes, changes_since, differing_lines, empty_tree, merge_base

# A re-wrapped statement is recognised by the tokens around it too.
_CONTEXT_LINES = 2


@attrs.define
class ChangeReader:
    """Only the base says which files are exempt, since the change's author wrote everything else."""

    scratch: Scratch
    encoding: str | None
    patterns: Sequence[str]
    everything: bool
    entries: list[Entry] = attrs.field(factory=list, init=False)
    _blobs: dict[str, Entry] = attrs.field(factory=dict, init=False)

    def read(self, paths: Sequence[str], branch: str | None, *, staged: bool) -> Iterator[list[str]]:
        """Yield each piece of code that the change removed. `entries` is complete once they are all taken."""
        first = Path(paths[0] if paths else ".")
        with Repository(first if first.is_dir() else first.parent, search_upwards=True) as repository:
            yield from self._read(repository, paths, branch, staged)

    def _read(
        self, repository: Repository, paths: Sequence[str], branch: str | None, staged: bool
    ) -> Iterator[list[str]]:
        base = merge_base(repository, branch) if branch else repository.commit("HEAD") or empty_tree(repository)
        changes = changes_since(repository, base, staged=staged)
        if staged and (merged := repository.commit("MERGE_HEAD")):
            # What a merge brings in unchanged is another branch's work.
            own = {change.path for change in changes_since(repository, merged, staged=True)}
            changes = [change for change in changes if change.path in own]
        sizes = blob_sizes(
            repository, {blob for it in changes if is_code(it.path) for blob in (it.old, it.new) if blob}
        )
        wanted = _wanted(repository, paths)
        listed = {
            change: _entry(change, sizes)
            for change in changes
            if not change.is_deleted and f"{change.path}/".startswith(wanted)
        }
        self.entries = list(listed.values())
        self._apply_rules(repository, base)
        # Code may have moved here from a file that isn't judged, so those are compared too.
        needed = [(change.path, blob) for change in changes for blob in (change.old, change.new)]
        for blob in {blob for path, blob in needed if blob in sizes and not refusal(path, sizes[blob])}:
            self._blobs[blob] = self.scratch.hold(Entry("", ""), repository.blob(blob) or b"")
        with progress("Comparing", len(changes)) as advance:
            for change in changes:
                yield from self._compare(change, listed.get(change))
                advance(1)

    def _apply_rules(self, repository: Repository, base: str) -> None:
        exclude(self.entries, self.patterns)
        rules = ProjectRules()
        files = {} if self.everything else repository.files(base)
        files = {path: blob for path, blob in files.items() if path.rpartition("/")[2] == GITATTRIBUTES}
        sizes = blob_sizes(repository, files.values())
        for path, blob in files.items():
            if not size_refusal(sizes[blob]):
                rules.add(as_text(path), repository.blob(blob) or b"")
        for entry in self.entries:
            entry.exemptions = Exemptions.NONE if self.everything else Exemptions.CHECKED
            if not entry.reason:
                rules.apply(entry, entry.path)

    def _compare(self, change: Change, entry: Entry | None) -> Iterator[list[str]]:
        old = self._lines(change.path, change.old)
        if entry and not entry.reason and change.new:
            held = self._blobs[change.new]
            entry.location, entry.offset, entry.size = held.location, held.offset, held.size
            if old and entry.exemptions is Exemptions.CHECKED:
                entry.reason = exclusion_reason(entry.path, "\n".join(old))
        new = self._lines(change.path, change.new)
        hunks = differing_lines(old, new, self.scratch.folder) if old and new else [(range(len(old)), range(len(new)))]
        if entry:
            entry.added_lines = [added for _, added in hunks]
        for removed, _ in hunks:
            if any(old[at].strip() for at in removed):
                yield old[max(removed.start - _CONTEXT_LINES, 0) : removed.stop + _CONTEXT_LINES]

    def _lines(self, path: str, blob: str | None) -> list[str]:
        with suppress(NoCodeError):
            if blob in self._blobs:
                return read_document(path, self._blobs[blob].read(), self.encoding).lines
        return []


def _entry(change: Change, sizes: dict[str, int]) -> Entry:
    path = as_text(change.path)
    if not change.new:
        return Entry(path, path, reason="a link or a submodule, which is not followed")
    unchanged = NOTHING_NEW if change.new == change.old else None
    return Entry(path, path, reason=refusal(path, sizes.get(change.new, 0)) or unchanged)


def _wanted(repository: Repository, paths: Sequence[str]) -> tuple[str, ...]:
    """How the paths to judge begin, from the top of the repository."""
    starts = []
    for path in map(Path, paths):
        if not path.exists() or not path.resolve().is_relative_to(repository.top):
            raise InputError(f"There is no file or folder {as_text(str(path))!r} in the repository {repository.top}.")
        starts.append("".join(f"{part}/" for part in path.resolve().relative_to(repository.top).parts))
    return tuple(starts) or ("",)
