"""Cache scanned assignments, so that a late submission causes only its own assignment to be scanned again."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from cattrs import BaseValidationError, Converter

from aicd.core.rows import Array
from aicd.output.files import cache_folder, replacing
from aicd.scan.course.assignments import ScannedAssignment
from aicd.scan.values.findings import Passage

FORMAT = 3
"""The cache's version. Increase it whenever an assignment would be scanned differently."""


class Cache:
    """One course's cache. It contains students' code, so only its owner can read its folder."""

    def __init__(self, course: Path) -> None:
        self.folder = cache_folder("courses") / hashlib.sha256(os.fsencode(course.resolve())).hexdigest()[:16]

    def get(self, key: str) -> ScannedAssignment | None:
        """Return the cached assignment, or None if it is missing or damaged."""
        try:
            with np.load(self.folder / key, allow_pickle=False) as stored:
                fields = json.loads(stored["fields"].tobytes()) | {"vectors": stored["vectors"]}
            return _converter().structure(fields, ScannedAssignment)
        except (OSError, EOFError, ValueError, KeyError, BadZipFile, BaseValidationError):
            return None

    def put(self, key: str, scanned: ScannedAssignment) -> None:
        fields = json.dumps(_converter().unstructure(scanned) | {"vectors": None}).encode()
        # Without room for a cache, the next run is only slower.
        with suppress(OSError):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with replacing(self.folder / key) as draft, draft.open("wb") as file:
                np.savez(file, fields=np.frombuffer(fields, dtype=np.uint8), vectors=scanned.vectors)

    def keep_only(self, keys: Iterable[str]) -> None:
        """Delete every other entry, so that work removed from the course is removed from the cache too."""
        with suppress(OSError):
            for name in {it.name for it in self.folder.glob("[!.]*")}.difference(keys):
                (self.folder / name).unlink()

    def forget(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def listing_of(path: Path) -> list[tuple[str, int, int, int]]:
    """Return the name, size and times of everything under a path, to detect any change to its files."""
    paths = [str(path)]
    for folder, folders, files in os.walk(path):
        paths += (f"{folder}/{name}" for name in (*folders, *files))
    return [(name, it.st_size, it.st_mtime_ns, it.st_ctime_ns) for name in sorted(paths) for it in [os.lstat(name)]]


def key_of(*inputs: object) -> str:
    return hashlib.sha256(repr((FORMAT, inputs)).encode(errors="replace")).hexdigest()[:32]


@cache
def _converter() -> Converter:
    converter = Converter()
    # The vectors are stored apart, and a stored pair has no passages.
    converter.register_structure_hook_func(lambda kind: kind in (Array, Passage), lambda value, _: value)
    return converter
