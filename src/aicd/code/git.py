"""Read a git repository, without running anything that it holds or configures."""

import os
import subprocess
import tempfile
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import IO, Self, cast

from aicd.core.errors import InputError

_GIT = ("git", "--no-replace-objects", "-c", f"core.hooksPath={os.devnull}", "-c", "core.fsmonitor=false")
# A git hook sets these for its own repository, and they would override the folder that is given.
_LOCATION_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")
# With no protocol allowed, a partial clone can't run a configured command to fetch missing objects.
_READ_ONLY = {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1", "GIT_OPTIONAL_LOCKS": "0"}


class Repository:
    """A work tree or a bare repository. Use it in a `with` block, which ends the process that reads its blobs.

    Unless `search_upwards` is set, the folder must be the repository's top. Run only commands that read objects
    or the index: one that looks at the work tree can start the repository's filters. `settings` are added to git's
    environment.
    """

    REGULAR_FILE_MODE = "100"
    """The prefix of a regular file's mode in git, as opposed to a link's or a submodule's."""

    def __init__(
        self, folder: Path, *, search_upwards: bool = False, settings: Mapping[str, str] | None = None
    ) -> None:
        if not folder.is_dir():
            raise InputError(f"There is no git repository at {folder}.")
        self.top = folder.resolve()
        ceiling = {} if search_upwards else {"GIT_CEILING_DIRECTORIES": str(self.top.parent)}
        # Left as it is, GIT_DIFF_OPTS would override the number of context lines that a command asks for.
        self._settings = {**(settings or {}), "GIT_DIFF_OPTS": "", **ceiling, **_READ_ONLY}
        self.top = (self.top / os.fsdecode(self.output("rev-parse", "--show-cdup")).strip()).resolve()

    @classmethod
    def around(cls, folder: Path) -> Self:
        """Return the repository that git would use in `folder`. As in git, `GIT_DIR` takes precedence."""
        given = {name: str(Path(os.environ[name]).absolute()) for name in _LOCATION_VARIABLES if os.environ.get(name)}
        return cls(Path() if given else folder, search_upwards=True, settings=given)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if "_blob_reader" in vars(self):
            self._blob_reader.communicate()

    def output(self, *arguments: str, lines: Iterable[str] = ()) -> bytes:
        """Return a git command's output, given `lines` as its input. A failure raises `InputError`."""
        done = run_git(self.top, *arguments, lines=lines, settings=self._settings)
        if done.returncode:
            raise InputError(f"Can't read {self.top} as a git repository: {complaint(done)}")
        return done.stdout

    def answer(self, *arguments: str) -> str | None:
        """Return a git command's output as stripped text, or None if it fails."""
        done = run_git(self.top, *arguments, settings=self._settings)
        return None if done.returncode else done.stdout.decode(errors="replace").strip()

    @property
    def is_shallow(self) -> bool:
        return self.answer("rev-parse", "--is-shallow-repository") == "true"

    def commit(self, name: str) -> str | None:
        """Return the full hash of the commit that a branch, tag or other revision names, or None."""
        return self.answer("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")

    def files(self, commit: str) -> dict[str, str]:
        """Return the blob hash of each path in a commit, without links and submodules."""
        listing = os.fsdecode(self.output("ls-tree", "-r", "-z", "--full-tree", commit))
        entries = (entry.partition("\t") for entry in listing.split("\0"))
        return {path: about.split()[2] for about, _, path in entries if about.startswith(self.REGULAR_FILE_MODE)}

    def blob(self, name: str) -> bytes | None:
        """Return a blob's bytes, or None if the clone lacks it."""
        requests, replies = cast(tuple[IO[bytes], IO[bytes]], (self._blob_reader.stdin, self._blob_reader.stdout))
        requests.write(f"{name}\n".encode())
        requests.flush()
        header = replies.readline().split()
        if header and header[-1] == b"missing":
            return None
        if not header or len(data := replies.read(int(header[-1]) + 1)) <= int(header[-1]):
            raise InputError(f"git can't read the object {name} in {self.top}. Is the clone partial or damaged?")
        return data[:-1]

    @cached_property
    def _blob_reader(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [*_GIT, "-C", self.top, "cat-file", "--batch"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=_environment(self._settings),
        )


def clone_repository(url: str, folder: Path) -> None:
    """Mirror a repository with all its refs, including pull requests. An interrupted clone leaves nothing behind."""
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as temporary:
            staged = Path(temporary, "clone").absolute()
            done = run_git(Path(), "clone", "--mirror", "--quiet", "--", url, str(staged))
            if done.returncode:
                raise InputError(f"Can't clone {url}: {complaint(done)}")
            staged.rename(folder)
    except OSError as error:
        raise InputError(f"Can't write a clone to {folder}: {error.strerror}.") from None


def run_git(
    folder: Path, *arguments: str, lines: Iterable[str] = (), settings: Mapping[str, str] | None = None
) -> subprocess.CompletedProcess[bytes]:
    """Run git in a folder, with `lines` as its input and `settings` added to its environment."""
    given = "".join(f"{line}\n" for line in lines).encode()
    try:
        return subprocess.run(
            [*_GIT, "-C", folder, *arguments], input=given, capture_output=True, env=_environment(settings or {})
        )
    except FileNotFoundError:
        raise InputError("The `git` command is not installed, or is not on PATH. Install git and try again.") from None


def complaint(done: subprocess.CompletedProcess[bytes]) -> str:
    """Return the first line of a failed git command's error message."""
    return done.stderr.decode(errors="replace").strip().partition("\n")[0].removeprefix("fatal: ")


def _environment(settings: Mapping[str, str]) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name not in _LOCATION_VARIABLES}
    return inherited | {"GIT_TERMINAL_PROMPT": "0", **settings}
