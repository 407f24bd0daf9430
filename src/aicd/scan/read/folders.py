"""List the files under a folder."""

import os
from collections.abc import Iterator

from aicd.scan.read import limits
from aicd.scan.read.entries import EMPTY_FOLDER, GIT, LINK, TOO_DEEP, Entry, as_text, is_clutter, refusal, unreadable


def walk(folder: Entry, inner: str = "") -> Iterator[Entry]:
    """Yield every file in name order. An empty or unreadable folder gives one entry, whose path ends in a slash."""
    name = as_text(inner)
    if inner.count("/") > limits.FOLDER_DEPTH:
        yield folder.child(name, reason=TOO_DEEP)
        return
    try:
        with os.scandir(f"{folder.location!s}/{inner}") as found:
            items = {item.name: item for item in found}
    except OSError as error:
        if not inner:
            raise
        yield folder.child(name, reason=unreadable(error))
        return
    if git := items.get(GIT):
        # A `.git` that is a file or a link could lead to any repository on this machine.
        yield folder.child(name + GIT, git.path if git.is_dir(follow_symlinks=False) else "", reason=GIT)
    names = sorted(it for it in items if not (is_clutter(it) or (it.startswith("._") and it[2:] in items)))
    if inner and not names:
        yield folder.child(name, reason=EMPTY_FOLDER)
    for item in (items[it] for it in names):
        path = name + as_text(item.name)
        try:
            if item.is_dir(follow_symlinks=False):
                yield from walk(folder, f"{inner}{item.name}/")
            elif item.is_file(follow_symlinks=False):
                yield folder.child(path, item.path, size := item.stat().st_size, refusal(path, size))
            else:
                yield folder.child(path, reason=LINK if item.is_symlink() else "not a regular file")
        except OSError as error:
            yield folder.child(path, reason=unreadable(error))
