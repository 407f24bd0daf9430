"""Find the file that a new file was copied from. Git's own search is too slow to run on every commit."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from aicd.code.git import Repository
from aicd.scan.read.entries import is_code, size_refusal
from aicd.scan.read.origins import MIN_DISTINCTIVE_LENGTH
from aicd.scan.read.revisions import Edit, blob_sizes, present_blobs

_MOST_CANDIDATES = 100
_FEWEST_SHARED_LINES = 5


class CopySources:
    """Finds the sources of copied files.

    An exact copy's source is found anywhere. A changed copy's is sought among the files of the same type or, if there
    are many, only among those with the same name or folder.
    """

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._lines: dict[str, Sequence[int]] = {}

    def with_sources(self, edits: list[Edit], base: str) -> list[Edit]:
        """Return the edits, with each new file that is a copy of one in `base` as an edit of that file."""
        if not (new := [it for it in edits if it.blob and not it.earlier and is_code(it.path)]):
            return edits
        suffixes, groups = tuple({PurePosixPath(it.path).suffix for it in new}), defaultdict(list)
        files = {path: blob for path, blob in self._repository.files(base).items() if path.endswith(suffixes)}
        for path, blob in files.items():
            for key in _groups(path):
                groups[key].append(blob)
        existing = set(files.values())
        candidates = {it: _nearest(it.path, groups) for it in new if it.blob not in existing}
        self._read({blob for edit, found in candidates.items() for blob in (*edit.blobs, *found)})
        sources = {it: self._source(it, candidates[it]) if it in candidates else it.blob for it in new}
        return [it._replace(earlier=(old,), is_moved=True) if (old := sources.get(it)) else it for it in edits]

    def _read(self, blobs: set[str]) -> None:
        if missing := present_blobs(self._repository, blobs - self._lines.keys()):
            for blob, size in blob_sizes(self._repository, missing).items():
                data = b"" if size_refusal(size) else self._repository.blob(blob) or b""
                lines = set(map(bytes.strip, data.splitlines()))
                self._lines[blob] = array("q", [hash(line) for line in lines if len(line) >= MIN_DISTINCTIVE_LENGTH])

    def _source(self, edit: Edit, candidates: Iterable[str]) -> str | None:
        """Return the candidate with the most lines in common, if those are at least half of one of the two files."""
        own = set(self._lines.get(str(edit.blob), ()))
        shared = {blob: len(own.intersection(self._lines[blob])) for blob in candidates if blob in self._lines}
        best = max(shared, key=shared.__getitem__, default=None)
        is_copy = best and shared[best] >= max(_FEWEST_SHARED_LINES, min(len(own), len(self._lines[best])) / 2)
        return best if is_copy else None


def _groups(path: str) -> tuple[str, str, str]:
    """Return keys for the files of the same name, of the same folder and type, and of the same type."""
    folder, _, name = path.rpartition("/")
    suffix = name.rpartition(".")[2]
    return name, f"{folder}/*.{suffix}", f"*.{suffix}"


def _nearest(path: str, groups: dict[str, list[str]]) -> list[str]:
    namesakes, neighbours, alike = (groups.get(key, []) for key in _groups(path))
    return alike if len(alike) <= _MOST_CANDIDATES else namesakes[:_MOST_CANDIDATES] + neighbours[:_MOST_CANDIDATES]
