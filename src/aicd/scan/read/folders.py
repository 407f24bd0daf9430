"""The files under a folder."""

import os
from collections.abc import Iterator
from pathlib import Path

from aicd.scan.read import limits
from aicd.scan.read.entries import EMPTY_FOLDER, LINK, TOO_DEEP, Entry, as_text, is_clutter, refusal, unreadable


def walk(root: Path, shown: str) -> Iterator[Entry]:
    """Every file, in name order. A folder that is empty or unreadable stands for itself, with a final slash."""
    prefix = "" if shown == "." else f"{shown.rstrip('/')}/"
    return _walk(os.fspath(root), prefix, "")


def file_entry(location: str, path: str, inner_path: str, size: int) -> Entry:
    return Entry(path, inner_path, location, size=size, reason=refusal(path, size))


def _walk(folder: str, prefix: str, inner: str) -> Iterator[Entry]:
    if inner.count("/") > limits.FOLDER_DEPTH:
        yield Entry(prefix + inner, inner, reason=TOO_DEEP)
        return
    try:
        with os.scandir(folder) as found:
            items = {item.name: item for item in found if not is_clutter(item.name)}
    except OSError as error:
        if not inner:
            raise
        yield Entry(prefix + inner, inner, reason=unreadable(error))
        return
    if inner and not items:
        yield Entry(prefix + inner, inner, reason=EMPTY_FOLDER)
    for name, item in sorted(items.items()):
        if name.startswith("._") and name[2:] in items:
            continue
        inner_path = inner + as_text(name)
        try:
            if item.is_dir(follow_symlinks=False):
                yield from _walk(item.path, prefix, f"{inner_path}/")
            elif item.is_file(follow_symlinks=False):
                yield file_entry(item.path, prefix + inner_path, inner_path, item.stat().st_size)
            else:
                yield Entry(prefix + inner_path, inner_path, reason=LINK if item.is_symlink() else "not a regular file")
        except OSError as error:
            yield Entry(prefix + inner_path, inner_path, reason=unreadable(error))
