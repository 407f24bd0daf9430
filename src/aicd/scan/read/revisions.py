"""What differs between two states of a repository."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from aicd.code.git import Repository, complaint, run_git
from aicd.code.lexing import unspaced
from aicd.core.errors import InputError
from aicd.scan.read.entries import as_text
from aicd.scan.read.hunks import Hunks, hunks_in

_PLAIN_DIFF = ("-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--no-ext-diff", "--no-textconv")
# Any other remote may be a contributor's, whose branch of the same name holds the very change to judge.
_PROJECT_REMOTES = ("origin", "upstream")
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


class Comparison(NamedTuple):
    """`head` is a commit, or None for the index. A line is new only if it is new against every one of `bases`."""

    bases: list[str]
    head: str | None


def comparison(repository: Repository, revisions: str | None, *, staged: bool) -> Comparison:
    """What to compare for `BRANCH`, for a range, or with None for the index alone.

    `A..B` means what `A...B` does: the work of B's commits. What A has gained since is not B's author's doing.
    """
    if not revisions:
        return Comparison([repository.commit("HEAD") or empty_tree(repository), *_incoming(repository)], None)
    branch, dots, tip = revisions.replace("...", "..").partition("..")
    if dots and staged:
        raise InputError(f"--staged judges the index, so --diff takes one branch with it, not {revisions!r}.")
    if not (head := repository.commit(tip or "HEAD") or repository.commit(f"refs/remotes/origin/{tip}")):
        raise InputError(f"There is no branch or commit {tip or 'HEAD'!r}.")
    bases = _merge_bases(repository, branch or "HEAD", head)
    return Comparison([*bases, *_incoming(repository)], None) if staged else Comparison(bases, head)


def _merge_bases(repository: Repository, branch: str, head: str) -> list[str]:
    tips = _tips(repository, branch)
    if tips and (found := repository.answer("merge-base", "--all", head, *tips)):
        return found.split()
    fetch = f"`git fetch origin {branch}:{branch}`"
    if repository.is_shallow:
        raise InputError(_SHALLOW if tips else f"{_SHALLOW} It lacks {branch} too: get that with {fetch}.")
    if tips:
        raise InputError(f"{branch} and the change share no history, so there is nothing to compare.")
    raise InputError(f"There is no branch or commit {branch!r}. Check the name, or get it with {fetch}.")


def _tips(repository: Repository, branch: str) -> list[str]:
    """The branch here and on the project's remotes. Any of them may be stale, or missing as in CI."""
    copies = [f"refs/remotes/{remote}/{branch}" for remote in _PROJECT_REMOTES]
    # `HEAD` and `main~2` name a commit, not a branch that has copies.
    if branch == "HEAD" or repository.answer("check-ref-format", f"refs/heads/{branch}") is None:
        found = repository.commit(branch) or repository.commit(copies[0])
        return [found] if found else []
    return list(filter(None, map(repository.commit, [branch, f"{branch}@{{upstream}}", *copies])))


def _incoming(repository: Repository) -> list[str]:
    """The commits whose lines a merge, cherry-pick or revert in progress is bringing into the index."""
    # It has a line for each merged branch, of which rev-parse gives only the first.
    listing = repository.top / os.fsdecode(repository.output("rev-parse", "--git-path", "MERGE_HEAD")).rstrip("\n")
    merged = listing.read_text(encoding="utf-8").split() if listing.is_file() else []
    return list(filter(None, map(repository.commit, [*merged, "CHERRY_PICK_HEAD", "REVERT_HEAD^"])))


def empty_tree(repository: Repository) -> str:
    return repository.output("hash-object", "-t", "tree", "--stdin").decode().strip()


def changes_since(repository: Repository, base: str, head: str | None) -> list[Change]:
    """The files that differ between `base` and `head`, or between `base` and the index."""
    command = ("diff-tree", *_PLAIN_DIFF, base, head) if head else ("diff-index", "--cached", *_PLAIN_DIFF, base)
    fields = os.fsdecode(repository.output(*command, "--")).split("\0")
    changes = []
    for header, path in zip(fields[::2], fields[1::2], strict=False):
        old_mode, new_mode, old, new, status = header.removeprefix(":").split()
        if status == "U":
            raise InputError(f"{as_text(path)} has a merge conflict. Resolve it and stage the result first.")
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


def differing_lines(old: list[str], new: list[str], folder: Path) -> Hunks:
    """The differences that aren't white space. `folder` is an empty one of ours."""
    for name, lines in (("old", old), ("new", new)):
        (folder / name).write_bytes("".join(unspaced(line) + "\n" for line in lines).encode())
    unconfigured = {
        **{"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_PARAMETERS": ""},
        **{"GIT_DIFF_OPTS": "", "GIT_CEILING_DIRECTORIES": str(folder.parent)},
    }
    options = ("--no-index", "--no-ext-diff", "--no-textconv", "--no-color", "--text", "--patience", "--unified=0")
    answer = run_git(folder, "diff", *options, "old", "new", settings=unconfigured)
    if answer.returncode not in (0, 1):
        raise InputError(f"git diff failed: {complaint(answer) or 'it was killed'}")
    return hunks_in(answer.stdout)
