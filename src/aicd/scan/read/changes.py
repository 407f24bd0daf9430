"""Find the lines that a commit, a pull request, the index or a patch adds."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import attrs

from aicd.code.exclusions import exclusion_reason
from aicd.code.languages import language_of_path
from aicd.code.lexing import unspaced
from aicd.scan.read.entries import UNSUPPORTED, Entry, is_code
from aicd.scan.read.hunks import Hunks, differing_lines
from aicd.scan.read.origins import Link, Removal, RemovedCode, joined, kept_links
from aicd.scan.read.revisions import Edit
from aicd.scan.read.versions import Version, Versions
from aicd.scan.values.documents import NOTHING_NEW, Document, Exemptions

_UNREADABLE_BEFORE = "its earlier version can't be read, so its new lines are unknown"


class Addition(NamedTuple):
    """A changed file's code in one language. The document's `added_lines` are the new ones that aren't blank."""

    document: Document
    inherited: Sequence[Link] = ()
    """Its unchanged, moved and reformatted lines. The first link that holds a line counts."""
    replaced: Sequence[Link] = ()
    """Its new lines that replace earlier lines."""
    moved_lines: int = 0


@attrs.define(slots=False)
class Change:
    versions: Versions
    edits: Sequence[Edit]
    """All of its files, since code may have moved out of one that isn't judged."""
    by_git: dict[tuple[str, str], Hunks] = attrs.field(factory=dict)
    """The hunks that git has already computed, by old and new blob."""

    def __attrs_post_init__(self) -> None:
        self._compared: dict[tuple[str, str, str], Hunks] = {}
        self._already_read: set[tuple[str, str]] = set()

    def additions(self, edit: Edit, entry: Entry) -> list[Addition]:
        """Return what the change added to a file. Files that are not code keep their text, for the finders."""
        reason = entry.reason or edit.reason
        if not reason and (edit.blob in edit.earlier or self._is_repeated(edit)):
            reason = NOTHING_NEW if is_code(edit.path) else UNSUPPORTED
        if reason := reason or self._reason_to_skip(edit, entry):
            language = language_of_path(entry.path) or ""
            return [Addition(Document(language, path=entry.path, inner_path=entry.path, reason=reason, added_lines=[]))]
        read = partial(self._code, edit) if is_code(edit.path) else self._text
        documents = self._version(edit, edit.blob).documents
        return [read(attrs.evolve(it, exemptions=entry.exemptions, unread_lines=0)) for it in documents]

    def _is_repeated(self, edit: Edit) -> bool:
        """Return whether the change adds this same new file elsewhere too. Copies in excluded folders don't count."""
        if edit.earlier or not is_code(edit.path):
            return False
        key = str(edit.blob), edit.path.rpartition(".")[2]
        is_repeated = key in self._already_read
        if not exclusion_reason(edit.path):
            self._already_read.add(key)
        return is_repeated

    def _version(self, edit: Edit, blob: str | None) -> Version:
        return self.versions.version(edit.path, blob) if blob else Version([Document()])

    def _reason_to_skip(self, edit: Edit, entry: Entry) -> str | None:
        if not is_code(edit.path):
            return UNSUPPORTED if exclusion_reason(entry.path) and entry.exemptions is not Exemptions.NONE else None
        now, earlier = self._version(edit, edit.blob), [self._version(edit, old) for old in edit.earlier]
        # Until a change is accepted, only the base can say that a file is vendored or generated.
        trusted_versions = {Exemptions.TRUSTED: [now], Exemptions.CHECKED: [] if edit.is_moved else earlier}
        for version in trusted_versions.get(entry.exemptions, []):
            if reason := exclusion_reason(entry.path, version.documents[0].text):
                return reason
        # A file that was already unreadable is not this author's fault, so it must not fail the gate.
        if not all(it.is_readable for it in earlier):
            return _UNREADABLE_BEFORE
        if now.damage and not any(it.damage for it in earlier):
            return now.damage
        return None if now.is_readable else now.documents[0].reason

    def _text(self, document: Document) -> Addition:
        before = self._earlier_text
        new = [at for at, line in enumerate(document.lines) if line.strip() and hash(unspaced(line)) not in before]
        return Addition(attrs.evolve(document, reason=UNSUPPORTED, added_lines=_runs(new)))

    @cached_property
    def _earlier_text(self) -> set[int]:
        """The hashes of the changed text files' earlier lines, to recognise text that moved between them."""
        versions = (self._version(it, old) for it in self.edits if not is_code(it.path) for old in it.earlier)
        return {hash(unspaced(line)) for version in versions for line in version.documents[0].lines}

    def _code(self, edit: Edit, document: Document) -> Addition:
        lines, language = document.lines, document.language
        compared = [(old, self._hunks(edit, old, language)) for old in edit.earlier]
        kept = [link for old, hunks in compared for link in kept_links(old, hunks, len(lines))]
        old, hunks = compared[0] if compared else ("", [(range(0), range(len(lines)))])
        added = {at for _, run in hunks for at in run}
        if len(compared) > 1:
            added.difference_update(*(range(link.start, link.stop) for link in kept))
        moved, replaced = [], []
        for gone, run in hunks:
            if not added.isdisjoint(run):
                link = Link(run.start, run.stop, old, gone.start, gone.stop) if gone else None
                moved += [it for it in self._removed.links(lines, run, link) if it.start in added]
                replaced += [link] if link else []
        added.difference_update(link.start for link in moved)
        new = _runs([at for at in sorted(added) if lines[at].strip()])
        moved_lines = len(moved) + (sum(link.stop - link.start for link in kept) if edit.is_moved else 0)
        return Addition(attrs.evolve(document, added_lines=new), kept + joined(moved), replaced, moved_lines)

    def _hunks(self, edit: Edit, old: str, language: str) -> Hunks:
        before, after = self._version(edit, old), self._version(edit, edit.blob)
        pair = old, edit.blob or ""
        if pair in self.by_git and before.is_plain and after.is_plain:
            return self.by_git[pair]
        if (key := (*pair, language)) not in self._compared:
            self._compared[key] = differing_lines(before.lines_in(language), after.lines_in(language))
        return self._compared[key]

    @cached_property
    def _removed(self) -> RemovedCode:
        return RemovedCode(self._removals())

    def _removals(self) -> Iterator[Removal]:
        for edit in self.edits:
            for old in edit.earlier if is_code(edit.path) and edit.blob not in edit.earlier else ():
                for before in self._version(edit, old).documents:
                    yield Removal(old, before.lines, [gone for gone, _ in self._hunks(edit, old, before.language)])


def _runs(positions: list[int]) -> list[range]:
    runs: list[range] = []
    for at in positions:
        start = runs.pop().start if runs and runs[-1].stop == at else at
        runs.append(range(start, at + 1))
    return runs
