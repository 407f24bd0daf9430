"""What differs between two states of a repository."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from aicd.code.git import Repository, complaint, run_git
from aicd.core.errors import InputError

_PLAIN_DIFF = ("-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--no-ext-diff", "--no-textconv")
_HUNK = re.compile(rb"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.MULTILINE)
_SHALLOW = (
    "This is a shallow clone, and lacks the history that --diff needs. "
    "Run `git fetch --unshallow`, or set `fetch-depth: 0` on the checkout step in CI."
)
_PARTIAL = (
    "This clone lacks files that the change touches. Clone it without --filter, "
    "or run `git diff BASE...HEAD` once to fetch them."
)


class Change(NamedTuple):
    """`old` and `new` are blob ids, or None where that side has no regular file."""

    path: str
    old: str | None
    new: str | None
    is_deleted: bool


def merge_base(repository: Repository, branch: str) -> str:
    # A checkout in CI has the remote's branches, and none of its own.
    base = repository.commit(branch) or repository.commit(f"origin/{branch}")
    if base and (found := repository.answer("merge-base", base, "HEAD")):
        return found
    fetch = f"`git fetch origin {branch}:{branch}`"
    if repository.is_shallow:
        raise InputError(_SHALLOW if base else f"{_SHALLOW} It lacks {branch} too: get that with {fetch}.")
    if base:
        raise InputError(f"{branch} and HEAD share no history, so there is no change to judge.")
    raise InputError(f"There is no branch or commit {branch!r}. Check the name, or get it with {fetch}.")


def empty_tree(repository: Repository) -> str:
    return repository.output("hash-object", "-t", "tree", "--stdin").decode().strip()


def changes_since(repository: Repository, base: str, *, staged: bool) -> list[Change]:
    """The files that differ between `base` and HEAD, or between `base` and the index."""
    command = ("diff-index", "--cached", *_PLAIN_DIFF, base) if staged else ("diff-tree", *_PLAIN_DIFF, base, "HEAD")
    fields = os.fsdecode(repository.output(*command, "--")).split("\0")
    changes = []
    for header, path in zip(fields[::2], fields[1::2], strict=False):
        old_mode, new_mode, old, new, status = header.removeprefix(":").split()
        was_file, is_file = (mode.startswith(repository.REGULAR_FILE_MODE) for mode in (old_mode, new_mode))
        changes.append(Change(path, old if was_file else None, new if is_file else None, status == "D"))
    return changes


def blob_sizes(repository: Repository, blobs: Iterable[str]) -> dict[str, int]:
    try:
        rows = [row.split() for row in repository.output("cat-file", "--batch-check", lines=blobs).splitlines()]
    except InputError:
        raise InputError(_PARTIAL) from None
    if any(row[1] == b"missing" for row in rows):
        raise InputError(_PARTIAL)
    return {blob.decode(): int(size) for blob, _, size in rows}


def differing_lines(old: list[str], new: list[str], folder: Path) -> list[tuple[range, range]]:
    """The (removed, added) positions of each difference that isn't white space. `folder` is an empty one of ours."""
    for name, lines in (("old", old), ("new", new)):
        (folder / name).write_bytes("".join("".join(line.split()) + "\n" for line in lines).encode())
    unconfigured = {
        **{"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_PARAMETERS": ""},
        **{"GIT_DIFF_OPTS": "", "GIT_CEILING_DIRECTORIES": str(folder.parent)},
    }
    options = ("--no-index", "--no-ext-diff", "--no-textconv", "--no-color", "--text", "--patience", "--unified=0")
    answer = run_git(folder, "diff", *options, "old", "new", settings=unconfigured)
    if answer.returncode > 1:
        raise InputError(f"git diff failed: {complaint(answer)}")
    return [(_positions(*hunk[:2]), _positions(*hunk[2:])) for hunk in _HUNK.findall(answer.stdout)]


def _positions(first: bytes, count: bytes) -> range:
    return range(int(first) - 1, int(first) - 1 + int(count or 1))
