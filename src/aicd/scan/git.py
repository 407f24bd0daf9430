"""Read commits and the index. Only plumbing that never looks at the work tree is used, so no filter runs."""

import os
import re
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from aicd.errors import InputError

_GIT = ("git", "--no-replace-objects", "-c", f"core.hooksPath={os.devnull}", "-c", "core.fsmonitor=false")
# A hook sets these for its own repository. GIT_INDEX_FILE stays, as it holds what is about to be committed.
_REDIRECTIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR")
_PLAIN_DIFF = ("-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--no-ext-diff", "--no-textconv")
_HUNK = re.compile(rb"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.MULTILINE)
_FILE_MODE = "100"
_BYTES_AT_ONCE = 32 << 20
_SHALLOW = (
    "This is a shallow clone, and lacks the history that --diff needs. "
    "Run `git fetch --unshallow`, or set `fetch-depth: 0` on the checkout step in CI."
)


class Change(NamedTuple):
    """`old` and `new` are blob ids, or None where that side has no regular file."""

    path: str
    old: str | None
    new: str | None
    is_deleted: bool


class Repository:
    def __init__(self, folder: Path) -> None:
        found = _run(folder, "rev-parse", "--show-cdup")
        if found.returncode:
            raise InputError(f"--diff and --staged need a git repository, and git says: {_complaint(found)}")
        self.top = (folder.resolve() / os.fsdecode(found.stdout).strip()).resolve()

    def commit(self, name: str) -> str | None:
        return self._answer("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")

    def merge_base(self, branch: str) -> str:
        # A checkout in CI has the remote's branches, and none of its own.
        base = self.commit(branch) or self.commit(f"origin/{branch}")
        if base and (found := self._answer("merge-base", base, "HEAD")):
            return found
        fetch = f"`git fetch origin {branch}:{branch}`"
        if self._answer("rev-parse", "--is-shallow-repository") == "true":
            raise InputError(_SHALLOW if base else f"{_SHALLOW} It lacks {branch} too: get that with {fetch}.")
        if base:
            raise InputError(f"{branch} and HEAD share no history, so there is no change to judge.")
        raise InputError(f"There is no branch or commit {branch!r}. Check the name, or get it with {fetch}.")

    def empty_tree(self) -> str:
        return self._output("hash-object", "-t", "tree", "--stdin").decode().strip()

    def changes(self, base: str, *, staged: bool) -> list[Change]:
        """From `base` to HEAD, or to the index."""
        command = (
            ("diff-index", "--cached", *_PLAIN_DIFF, base) if staged else ("diff-tree", *_PLAIN_DIFF, base, "HEAD")
        )
        fields = os.fsdecode(self._output(*command, "--")).split("\0")
        changes = []
        for header, path in zip(fields[::2], fields[1::2], strict=False):
            old_mode, new_mode, old, new, status = header.removeprefix(":").split()
            was_file, is_file = old_mode.startswith(_FILE_MODE), new_mode.startswith(_FILE_MODE)
            changes.append(Change(path, old if was_file else None, new if is_file else None, status == "D"))
        return changes

    def files_named(self, commit: str, name: str) -> dict[str, str]:
        """The blob of each regular file with this name, by path."""
        rows = (row.partition("\t") for row in os.fsdecode(self._output("ls-tree", "-r", "-z", commit)).split("\0"))
        return {
            path: header.split()[2]
            for header, _, path in rows
            if header.startswith(_FILE_MODE) and path.rpartition("/")[2] == name
        }

    def sizes(self, blobs: Iterable[str]) -> dict[str, int]:
        answer = _run(self.top, "cat-file", "--batch-check", lines=blobs)
        rows = [row.split() for row in answer.stdout.decode().splitlines()]
        if answer.returncode or any(row[1] == "missing" for row in rows):
            raise InputError(
                "This clone lacks files that the change touches. Clone it without --filter, "
                "or run `git diff BASE...HEAD` once to fetch them."
            )
        return {blob: int(size) for blob, _, size in rows}

    def contents(self, sizes: dict[str, int]) -> Iterator[tuple[str, bytes]]:
        batches: dict[int, list[str]] = {}
        total = 0
        for blob, size in sizes.items():
            batches.setdefault((total := total + size) // _BYTES_AT_ONCE, []).append(blob)
        for batch in batches.values():
            output, end = self._output("cat-file", "--batch", lines=batch), -1
            for blob in batch:
                start = output.index(b"\n", end + 1) + 1
                end = start + sizes[blob]
                yield blob, output[start:end]

    def _answer(self, *arguments: str) -> str | None:
        answer = _run(self.top, *arguments)
        return None if answer.returncode else answer.stdout.decode().strip()

    def _output(self, *arguments: str, lines: Iterable[str] = ()) -> bytes:
        answer = _run(self.top, *arguments, lines=lines)
        if answer.returncode:
            raise InputError(f"git {arguments[0]} failed: {_complaint(answer)}")
        return answer.stdout


def differing_lines(old: list[str], new: list[str], folder: Path) -> list[tuple[range, range]]:
    """The (removed, added) positions of each difference that isn't white space. `folder` is an empty one of ours."""
    for name, lines in (("old", old), ("new", new)):
        (folder / name).write_bytes("".join("".join(line.split()) + "\n" for line in lines).encode())
    unconfigured = {
        **{"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_PARAMETERS": ""},
        **{"GIT_DIFF_OPTS": "", "GIT_CEILING_DIRECTORIES": str(folder.parent)},
    }
    options = ("--no-index", "--no-ext-diff", "--no-textconv", "--no-color", "--text", "--patience", "--unified=0")
    answer = _run(folder, "diff", *options, "old", "new", settings=unconfigured)
    if answer.returncode > 1:
        raise InputError(f"git diff failed: {_complaint(answer)}")
    return [(_positions(*hunk[:2]), _positions(*hunk[2:])) for hunk in _HUNK.findall(answer.stdout)]


def _positions(first: bytes, count: bytes) -> range:
    return range(int(first) - 1, int(first) - 1 + int(count or 1))


def _run(
    folder: Path, *arguments: str, lines: Iterable[str] = (), settings: dict[str, str] | None = None
) -> subprocess.CompletedProcess[bytes]:
    environment = {name: value for name, value in os.environ.items() if name not in _REDIRECTIONS}
    # With no protocol allowed, a partial clone can't fetch through a command of its own choice.
    environment |= {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1", "GIT_OPTIONAL_LOCKS": "0", **(settings or {})}
    given = "".join(f"{line}\n" for line in lines).encode()
    try:
        return subprocess.run([*_GIT, "-C", folder, *arguments], input=given, capture_output=True, env=environment)
    except FileNotFoundError as error:
        raise InputError("--diff and --staged need git, and it is not installed.") from error


def _complaint(answer: subprocess.CompletedProcess[bytes]) -> str:
    return answer.stderr.decode(errors="replace").strip()
