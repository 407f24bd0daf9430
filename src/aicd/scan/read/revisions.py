"""List the files that differ between two states of a repository."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from aicd.code.git import Repository
from aicd.core.errors import InputError
from aicd.scan.read.entries import as_text, is_code

RAW_DIFF = ("-r", "-z", "--raw", "--no-abbrev", "--no-ext-diff", "--no-textconv")

NOT_FOLLOWED = "a link or a submodule, which is not followed"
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


class Edit(NamedTuple):
    """A file's blob after a change, which is None if it was deleted, and its blobs in the bases that have it."""

    path: str
    blob: str | None
    earlier: tuple[str, ...]
    is_moved: bool = False
    """Whether it was renamed or copied, so that its earlier blob had another path."""
    reason: str | None = None
    """Why it can't be read."""

    @property
    def blobs(self) -> tuple[str, ...]:
        return (*self.earlier, self.blob) if self.blob else self.earlier


class Comparison(NamedTuple):
    """`head` is a commit, or None for the index. A line is new only if it is new against every one of `bases`."""

    bases: list[str]
    head: str | None
    target: str
    """The latest commit of the branch that the change is meant for."""


def commits_to_compare(repository: Repository, revisions: str | None, *, staged: bool) -> Comparison:
    """Return the commits to compare for a branch, a range, or the index alone if `revisions` is None.

    `A..B` is read as `A...B`: only B's commits count, and not what A has gained since.
    """
    if not revisions:
        base = repository.commit("HEAD") or empty_tree(repository)
        return Comparison([base, *_incoming(repository)], None, base)
    branch, dots, tip = revisions.replace("...", "..").partition("..")
    if dots and staged:
        raise InputError(f"--staged judges the index, so --diff takes one branch with it, not {revisions!r}.")
    if not (head := repository.commit(tip or "HEAD") or repository.commit(f"refs/remotes/origin/{tip}")):
        raise InputError(f"There is no branch or commit {tip or 'HEAD'!r}.")
    tips = _tips(repository, branch or "HEAD")
    bases = _merge_bases(repository, branch or "HEAD", tips, head)
    target = repository.output("rev-list", "--date-order", "--max-count=1", *tips, "--").decode().strip()
    return Comparison([*bases, *_incoming(repository)], None, target) if staged else Comparison(bases, head, target)


def _merge_bases(repository: Repository, branch: str, tips: list[str], head: str) -> list[str]:
    if tips and (found := repository.answer("merge-base", "--all", head, *tips)):
        return found.split()
    fetch = f"`git fetch origin {branch}:{branch}`"
    if repository.is_shallow:
        raise InputError(_SHALLOW if tips else f"{_SHALLOW} It lacks {branch} too: get that with {fetch}.")
    if tips:
        raise InputError(f"{branch} and the change share no history, so there is nothing to compare.")
    raise InputError(f"There is no branch or commit {branch!r}. Check the name, or get it with {fetch}.")


def _tips(repository: Repository, branch: str) -> list[str]:
    """Return the branch's latest commits, locally and on the project's remotes. Any may be stale or missing."""
    copies = [f"refs/remotes/{remote}/{branch}" for remote in _PROJECT_REMOTES]
    # `HEAD` and `main~2` name a commit, not a branch that has copies.
    if branch == "HEAD" or repository.answer("check-ref-format", f"refs/heads/{branch}") is None:
        found = repository.commit(branch) or repository.commit(copies[0])
        return [found] if found else []
    return list(filter(None, map(repository.commit, [branch, f"{branch}@{{upstream}}", *copies])))


def _incoming(repository: Repository) -> list[str]:
    """Return the commits that a merge, cherry-pick or revert in progress is bringing into the index."""
    # MERGE_HEAD has a line for each merged branch, and rev-parse gives only the first.
    listing = repository.top / os.fsdecode(repository.output("rev-parse", "--git-path", "MERGE_HEAD")).rstrip("\n")
    merged = listing.read_text(encoding="utf-8").split() if listing.is_file() else []
    return list(filter(None, map(repository.commit, [*merged, "CHERRY_PICK_HEAD", "REVERT_HEAD^"])))


def empty_tree(repository: Repository) -> str:
    return repository.output("hash-object", "-t", "tree", "--stdin").decode().strip()


def changes_since(repository: Repository, base: str, head: str | None, *options: str) -> list[Edit]:
    """Return the files that differ between `base` and `head`, or between `base` and the index."""
    command = ("diff-tree", base, head) if head else ("diff-index", "--cached", base)
    return parse_edits(repository.output(command[0], *RAW_DIFF, *options, *command[1:], "--"))[""]


def own_edits(repository: Repository, compared: Comparison) -> list[Edit]:
    """Return the files that differ from every base. One that a merge brings in unchanged is another branch's work."""

    def since(base: str) -> dict[str, Edit]:
        try:
            edits = changes_since(repository, base, compared.head, "--find-renames")
        except InputError:  # To find a file that was renamed and changed, git needs texts that a partial clone lacks.
            edits = changes_since(repository, base, compared.head, "--find-renames=100%")
        return {edit.path: edit for edit in edits}

    by_base = list(map(since, compared.bases))
    return [
        edit._replace(earlier=tuple(blob for edits in by_base for blob in edits[path].earlier))
        for path, edit in by_base[0].items()
        if all(path in edits for edits in by_base)
    ]


def parse_edits(raw_diff: bytes) -> dict[str, list[Edit]]:
    """Return the edits under each commit's hash, or under "" where git's output names no commit."""
    fields = iter(os.fsdecode(raw_diff).split("\0"))
    edits: dict[str, list[Edit]] = {"": []}
    current = edits[""]
    for field in filter(None, fields):
        if not field.startswith(":"):
            current = edits[field] = []
            continue
        *about, status = field.lstrip(":").split()
        sides, source = len(about) // 2, next(fields)
        if status == "U":
            raise InputError(f"{as_text(source)} has a merge conflict. Resolve it and stage the result first.")
        path = next(fields) if sides == 2 and status[0] in "RC" else source
        *earlier, blob = (
            blob if mode.startswith(Repository.REGULAR_FILE_MODE) else None
            for mode, blob in zip(about[:sides], about[sides:], strict=True)
        )
        reason = None if blob or not int(about[sides - 1]) else NOT_FOLLOWED
        # Code that comes out of a text file was never judged there.
        sources = filter(None, earlier) if is_code(source) or not is_code(path) else ()
        current.append(Edit(path, blob, tuple(sources), path != source, reason))
    return edits


def blob_sizes(repository: Repository, blobs: Iterable[str]) -> dict[str, int]:
    try:
        rows = [row.split() for row in repository.output("cat-file", "--batch-check", lines=blobs).splitlines()]
    except InputError:
        raise InputError(_PARTIAL) from None
    if any(row[1] == b"missing" for row in rows):
        raise InputError(_PARTIAL)
    return {blob.decode(): int(size) for blob, _, size in rows}


def present_blobs(repository: Repository, blobs: set[str]) -> set[str]:
    """Return the blobs that the clone has. A partial clone lacks some."""
    options = ("--objects", "--no-object-names", "--missing=allow-any", "--ignore-missing", "--stdin")
    return set(repository.output("rev-list", *options, lines=blobs).decode().split()) if blobs else set()
