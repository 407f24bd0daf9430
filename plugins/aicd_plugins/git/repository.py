"""Read a git repository's objects, without running anything that it holds or configures."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import IO, cast

import attrs

from aicd import InputError

_GIT = ("git", "--no-replace-objects", "-c", f"core.hooksPath={os.devnull}", "-c", "core.fsmonitor=false")
_LOG = (
    *("log", "--no-merges", "--author-date-order", "--reverse", "--root", "--diff-filter=A", "--no-renames"),
    *("--raw", "--no-abbrev", "-z", "--no-ext-diff", "--no-textconv", "--no-show-signature", "--no-color"),
    *("--encoding=UTF-8", "--format=%x00%x00%H%n%P%n%at%n%ct%n%an <%ae>%n%B"),
)
# A git hook sets these, and they would override the folder that we name.
_REDIRECTIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_INDEX_FILE")
_REGULAR_FILE_MODE = "100"


@attrs.frozen
class Commit:
    """A commit that adds files. `added` maps each new path to its blob, and times are in Unix seconds."""

    id: str
    parent: str
    authored: int
    committed: int
    author: str
    message: str
    added: dict[str, str]


class Repository:
    """A work tree or a bare repository. Close it to end the one process that reads its blobs."""

    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise InputError(f"There is no git repository at {folder}.")
        self.folder = folder.resolve()
        # With no protocol allowed, a partial clone can't fetch through a command of its own choice.
        self._environment = _environment(GIT_CEILING_DIRECTORIES=str(self.folder.parent), GIT_ALLOW_PROTOCOL="")
        if self._output("rev-parse", "--is-shallow-repository").strip() == "true":
            raise InputError(f"{folder} is a shallow clone. Get its history with `git fetch --unshallow`.")

    def close(self) -> None:
        if "_blob_reader" in vars(self):
            self._blob_reader.communicate()

    def last_commit(self, tip: str, before: date | None = None) -> str | None:
        """The newest commit that the branch ending in `tip` had before a day began in UTC."""
        limit = [f"--until={date.fromordinal(before.toordinal() - 1)} 23:59:59 +0000"] if before else []
        return self._output("rev-list", "-1", "--first-parent", *limit, tip, "--").strip() or None

    def files(self, commit: str) -> dict[str, str]:
        """The blob at each path, without links and submodules."""
        entries = (entry.partition("\t") for entry in self._output("ls-tree", "-rz", commit).split("\0"))
        return {path: about.split()[2] for about, _, path in entries if about.startswith(_REGULAR_FILE_MODE)}

    def additions(self, tip: str | None = None) -> list[Commit]:
        """The commits that add files, oldest first: those that lead to `tip`, or else those on any ref."""
        refs = [tip] if tip else ["--exclude=refs/stash", "--all"]
        records = self._output(*_LOG, *refs, "--").split("\0\0")
        return [_parse_commit(record.strip("\0")) for record in records if record.strip("\0")]

    def blob(self, name: str) -> bytes | None:
        """A blob's bytes, or None if the clone lacks it."""
        requests, replies = cast(tuple[IO[bytes], IO[bytes]], (self._blob_reader.stdin, self._blob_reader.stdout))
        requests.write(f"{name}\n".encode())
        requests.flush()
        header = replies.readline().split()
        if not header:
            raise InputError(f"git can't read the object {name} in {self.folder}. Is it a partial clone?")
        return None if header[-1] == b"missing" else replies.read(int(header[-1]) + 1)[:-1]

    @cached_property
    def _blob_reader(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [*_GIT, "-C", self.folder, "cat-file", "--batch"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=self._environment,
        )

    def _output(self, *arguments: str) -> str:
        return _git(["-C", str(self.folder), *arguments], self._environment, f"Can't read {self.folder}")


def clone(url: str, folder: Path) -> None:
    """Mirror every ref, those of pull requests too. An interrupted clone leaves nothing at `folder`."""
    with _staging(folder) as staged:
        _git(["clone", "--mirror", "--quiet", "--", url, str(staged)], _environment(), f"Can't clone {url}")


@contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as temporary:
            yield Path(temporary, "clone")
            Path(temporary, "clone").rename(folder)
    except OSError as error:
        raise InputError(f"Can't write a clone to {folder}: {error.strerror}.") from None


def _environment(**settings: str) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name not in _REDIRECTIONS}
    return inherited | {"GIT_TERMINAL_PROMPT": "0"} | settings


def _git(arguments: list[str], environment: dict[str, str], failure: str) -> str:
    try:
        result = subprocess.run([*_GIT, *arguments], capture_output=True, env=environment, check=False)
    except FileNotFoundError:
        raise InputError("The git source needs the `git` command, which is not installed.") from None
    if result.returncode:
        reason = result.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise InputError(f"{failure}: {reason.removeprefix('fatal: ')}")
    return result.stdout.decode(errors="replace")


def _parse_commit(record: str) -> Commit:
    header, *changes = record.split("\0")
    name, parent, authored, committed, author, message = header.split("\n", 5)
    added = {}
    for change, path in zip(changes[::2], changes[1::2], strict=True):
        _, mode, _, blob, _ = change.split()
        if mode.startswith(_REGULAR_FILE_MODE):
            added[path] = blob
    return Commit(name, parent, int(authored or 0), int(committed or 0), author, message, added)
