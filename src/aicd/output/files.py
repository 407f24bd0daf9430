"""Atomic writes, so that a half-written result never looks complete."""

import json
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np

from aicd.core.rows import Array

_DEVICE_FOLDERS = (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a temporary path for a file or folder, and rename it to `target` if the block succeeds."""
    if is_stream(target):
        yield target
        return
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{uuid4().hex[:8]}.tmp")
    try:
        yield draft
        move_over(draft, target)
    finally:
        remove(draft)


def cache_folder(name: str) -> Path:
    """Return the folder of the user's cache with this name."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path("~/.cache").expanduser()) / "aicd" / name


def is_stream(target: Path) -> bool:
    """Return whether the target is a device or a pipe, such as /dev/stdout, which can only be written in place."""
    return target.parent in _DEVICE_FOLDERS or target.is_fifo() or target.is_char_device()


def move_over(source: Path, target: Path) -> None:
    """Rename `source` to `target`. An old folder is deleted only once the new one is in place."""
    old = target.with_name(f".{target.name}.{uuid4().hex[:8]}.old")
    if source.is_dir() and target.is_dir():
        target.rename(old)
    source.replace(target)
    shutil.rmtree(old, ignore_errors=True)


def remove_drafts(folder: Path) -> None:
    """Clear what a killed process left half-written, and put back a folder that it had moved aside."""
    for path in list(folder.rglob(".*.????????.old")):
        target = path.with_name(path.name[1:].rsplit(".", 2)[0])
        shutil.rmtree(path) if target.exists() else path.rename(target)
    for path in list(folder.rglob(".*.????????.tmp")):
        remove(path)


def remove(path: Path) -> None:
    shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


def kept_array(path: Path, compute: Callable[[], Array]) -> Array:
    """Return the array cached in this file. If there is no file, compute the array and save it first."""
    if not path.exists():
        values = compute()
        with replacing(path) as draft, draft.open("wb") as file:
            np.save(file, values)
    return np.asarray(np.load(path, allow_pickle=False))


def write_json(path: Path, value: Any) -> None:
    with replacing(path) as draft:
        draft.write_text(json.dumps(value, indent=2, allow_nan=False) + "\n", encoding="utf-8")


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))
