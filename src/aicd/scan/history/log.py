"""A repository's commits, with what their authors and messages declare."""

import os
import time
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime

import attrs

from aicd.code.git import Repository
from aicd.code.signatures import Signature, signatures
from aicd.core.errors import InputError
from aicd.core.parallel import batches_of

CHATGPT_RELEASE = date(2022, 11, 30)

_PLAIN_LOG = ("log", "-z", "--no-show-signature", "--no-notes", "--no-color", "--no-patch", "--encoding=UTF-8")
_FORMAT = "--format=%H%n%P%n%at%n%ct%n%aN <%aE>%n%an <%ae>%n%B"
_COMMITS_AT_ONCE = 2000
_LONGEST_SUBJECT = 200
_LAST_TIME = datetime(9999, 1, 1, tzinfo=UTC).timestamp()


@attrs.frozen(kw_only=True)
class Commit:
    id: str
    parents: tuple[str, ...] = ()
    authored: int = 0
    committed: int = 0
    author: str
    """The name and address, as `.mailmap` gives them."""
    stated_author: str
    """The name and address as the commit itself gives them."""
    message: str
    signatures: tuple[Signature, ...]

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0].strip()[:_LONGEST_SUBJECT]

    @property
    def day(self) -> date:
        """The author date, in UTC."""
        return datetime.fromtimestamp(self.authored, UTC).date()


def commit_ids(repository: Repository, *revisions: str) -> list[str]:
    """Return the hashes of the commits in these revisions, parents first."""
    return repository.output("rev-list", "--date-order", "--reverse", *revisions, "--").decode().split()


def read_commits(repository: Repository, *revisions: str, agents: Sequence[str] = ()) -> Iterator[Commit]:
    """Yield the commits among these revisions, each after its parents. `agents` are those that a policy adds."""
    for some in batches_of(commit_ids(repository, *revisions), _COMMITS_AT_ONCE):
        log = repository.output(*_PLAIN_LOG, _FORMAT, "--no-walk=unsorted", "--stdin", lines=some)
        yield from (_commit(entry, agents) for entry in log.decode(errors="replace").split("\0") if entry)


def old_commits(repository: Repository, tip: str, before: date) -> list[str]:
    """Return the commits written before a day, parents first. One that builds on a later commit doesn't count."""
    limit, now = datetime(before.year, before.month, before.day, tzinfo=UTC).timestamp(), time.time()
    log = repository.output(*_PLAIN_LOG, "--format=%H,%at,%P", "--date-order", "--reverse", tip, "--")
    old, later = [], set[str]()
    for entry in filter(None, log.decode().split("\0")):
        commit, authored, parents = entry.split(",")
        # A date in the future comes from a wrong clock, and must not make all later commits look recent.
        if not later.isdisjoint(parents.split()) or limit <= _seconds(authored) <= now:
            later.add(commit)
        elif _seconds(authored) < limit:
            old.append(commit)
    return old


def shallow_boundary(repository: Repository) -> set[str]:
    """Return the commits whose parents a shallow clone lacks."""
    listing = repository.top / os.fsdecode(repository.output("rev-parse", "--git-path", "shallow")).rstrip("\n")
    listed = listing.read_text(encoding="ascii").split() if listing.is_file() else []
    return {it for it in listed if repository.commit(it) and b"\nparent " in _header(repository, it)}


def resolve_range(repository: Repository, revisions: str) -> tuple[str, list[str]]:
    """Return the last commit of `B`, `A..B` or `A...B`, and the revisions that select what B has and A lacks."""
    start, dots, end = revisions.replace("...", "..").partition("..")
    names = [end or "HEAD", start or "HEAD"] if dots else [start]
    found = [repository.commit(name) or repository.commit(f"refs/remotes/origin/{name}") for name in names]
    for name, commit in zip(names, found, strict=True):
        if not commit and name == "HEAD":
            raise InputError(f"The current branch of {repository.top} has no commits. Name another with --range.")
        if not commit:
            advice = " This is a shallow clone: `git fetch --unshallow` gets the rest." * repository.is_shallow
            raise InputError(f"There is no branch or commit {name!r} in {repository.top}.{advice}")
    return str(found[0]), [str(found[0]), *(f"^{commit}" for commit in found[1:])]


def new_commit(name: str, author: str, message: str, agents: Sequence[str] = ()) -> Commit:
    """Return a commit with no parents and no dates, as a patch gives it."""
    found = tuple(signatures(author, message, agents))
    return Commit(id=name, author=author, stated_author=author, message=message.strip(), signatures=found)


def _commit(entry: str, agents: Sequence[str]) -> Commit:
    name, parents, authored, committed, mapped_author, author, message = entry.split("\n", 6)
    return attrs.evolve(
        new_commit(name, author, message, agents),
        parents=tuple(parents.split()),
        authored=_seconds(authored),
        committed=_seconds(committed),
        author=mapped_author,
    )


def _seconds(text: str) -> int:
    return int(min(int(text), _LAST_TIME)) if text.isdigit() else 0


def _header(repository: Repository, commit: str) -> bytes:
    return (repository.blob(commit) or b"").partition(b"\n\n")[0]
