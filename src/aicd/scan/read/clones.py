"""Copy a submitted git repository's history, leaving out any configuration that a student could control."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from aicd.core.errors import InputError
from aicd.scan.read.entries import GIT, Entry
from aicd.scan.read.folders import walk
from aicd.scan.read.scratch import scratch_folder

Clone = Sequence[Entry]
"""The entry of a `.git`, followed by those of its history's files if it lies in an archive."""

TRACES = ".agent-trace"
"""The folder beside `.git` in which agents declare their edits. A clone lists it as if it lay within `.git`."""

_NAME = r"/[^./\\:\0][^/\\:\0]*"
# Only these files are copied. Settings, hooks, alternates and grafts are not.
HISTORY_FILE = re.compile(
    rf"HEAD|shallow|packed-refs|(?:refs|\{TRACES})(?:{_NAME})+|reftable/(?:tables\.list|[-\dxa-f]+\.ref)"
    r"|objects/(?:[\da-f]{2}/[\da-f]+|pack/\w+-[\da-f]+\.(?:pack|idx|promisor))"
)
_LONG_HASH = re.compile(r"objects/.*[\da-f]{62}")


@contextmanager
def opened_clone(clone: Clone) -> Iterator[Path]:
    """Yield a new repository that has only the clone's commits and refs. It is removed afterwards."""
    git, *held = clone
    with scratch_folder() as top:
        try:
            found = _on_disk(git) if git.location else held
            files = {it.inner_path.removeprefix(f"{git.inner_path}/"): it for it in found if it.location}
            files = {name: it for name, it in files.items() if HISTORY_FILE.fullmatch(name)}
            for folder in ("objects", "refs"):
                Path(top, GIT, folder).mkdir(parents=True)
            for name, entry in files.items():
                target = Path(top, name) if name.startswith(TRACES) else Path(top, GIT, name)
                target.parent.mkdir(parents=True, exist_ok=True)
                entry.copy_to(target)
            Path(top, GIT, "config").write_text(_settings(list(files)))
        except OSError as error:
            raise InputError(f"The history in {git.path} can't be copied: {error.strerror}.") from error
        yield top


def _on_disk(git: Entry) -> Iterator[Entry]:
    yield from walk(git)
    traces = Path(str(git.location)).with_name(TRACES)
    if traces.is_dir() and not traces.is_symlink():
        yield from walk(git.child(TRACES, str(traces)))


def _settings(names: list[str]) -> str:
    """Return the settings that say how these files are stored."""
    hashes = "objectFormat = sha256\n" * any(map(_LONG_HASH.match, names))
    refs = "refStorage = reftable\n" * any(name.startswith("reftable/") for name in names)
    return f"[core]\nrepositoryFormatVersion = 1\n[extensions]\n{hashes}{refs}"
