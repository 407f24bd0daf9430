"""One member of a saved run or detector, to export or to start a new run from."""

import os
from functools import lru_cache
from pathlib import Path

import attrs

from aicd.core.errors import InputError, unknown
from aicd.core.rows import Array
from aicd.detector.checkpoint import Checkpoint
from aicd.detector.manifest import MANIFEST
from aicd.detector.saved import Detector, open_folder


@attrs.frozen
class SavedMember:
    detector: Detector
    checkpoint: Checkpoint

    @property
    def seen_keys(self) -> Array:
        """The keys of the rows that it trained on. For a detector outside its run, they include the tune rows."""
        return self.checkpoint.trained_on if self.checkpoint.lists_its_rows else self.detector.seen_keys


def find_member(location: str | os.PathLike[str], name: str | None = None) -> SavedMember:
    """Return the member in a checkpoint's, run's or detector's folder. `name` chooses among several voters."""
    path = Path(location).expanduser()
    if Checkpoint.is_in(path):
        detector = _opened(path.resolve().parents[1])
        return SavedMember(detector, Checkpoint(path, detector.task))
    detector = _opened(location)
    voters = {key: voter.folder for key, voter in detector.voters.items()}
    in_run = {it.name: it for it in sorted(path.glob("checkpoints/*")) if Checkpoint.is_in(it)}
    # A run's own checkpoint is the same as the detector's copy, and also lists the rows that it trained on.
    folders = voters | in_run
    chosen = [name] if name in folders else [key for key in voters if name in (None, key.partition(".")[0])]
    if not chosen:
        raise InputError(f"{location} has an {unknown('member', name, folders)}")
    if len(chosen) > 1:
        choices = ", ".join(str(folders[key]) for key in chosen)
        raise InputError(f"{location} has several voters. Name the folder of one: {choices}")
    return SavedMember(detector, Checkpoint(folders[chosen[0]], detector.task))


def _opened(location: str | os.PathLike[str]) -> Detector:
    """Open a detector through a cache, since a run asks for it several times and checking its files is slow."""
    path = Path(location).expanduser().resolve()
    manifests = [it.read_bytes() for it in (path / MANIFEST, path / "detector" / MANIFEST) if it.is_file()]
    return _open_once(path, *manifests) if manifests else open_folder(location)


@lru_cache(maxsize=4)
def _open_once(path: Path, *manifests: bytes) -> Detector:
    return open_folder(path)
