"""The commits that labels come from."""

from datetime import UTC, date, datetime

import attrs

from aicd import Repository

_LOG = (
    *("log", "--no-merges", "--author-date-order", "--reverse", "--root", "--no-renames"),
    *("--raw", "--no-abbrev", "-z", "--no-ext-diff", "--no-textconv", "--no-show-signature", "--no-color"),
    *("--encoding=UTF-8", "--format=%x00%x00%H%n%P%n%at%n%ct%n%an <%ae>%n%B"),
)


@attrs.frozen
class Commit:
    """A commit that adds or changes files. `files` maps each such path to its blob, and times are in Unix seconds."""

    id: str
    parent: str
    authored: int
    committed: int
    author: str
    message: str
    files: dict[str, str]


def last_commit(repository: Repository, tip: str, before: date | None = None) -> str | None:
    """Return the last commit of the branch ending in `tip`. With `before`, it must predate that day in UTC."""
    limit = [f"--until={date.fromordinal(before.toordinal() - 1)} 23:59:59 +0000"] if before else []
    return repository.output("rev-list", "-1", "--first-parent", *limit, tip, "--").decode().strip() or None


def additions(repository: Repository, tip: str | None = None) -> list[Commit]:
    """Return the commits that add files, oldest first: the ancestors of `tip`, or else those on any ref."""
    refs = [tip] if tip else ["--exclude=refs/stash", "--all"]
    return _log(repository, "--diff-filter=A", *refs)


def changes(repository: Repository, *revisions: str) -> list[Commit]:
    """Return the commits that add or change files among these revisions, oldest first."""
    return _log(repository, "--diff-filter=AM", *revisions)


def start_of(day: date) -> float:
    """Return the Unix time at which a day begins in UTC."""
    return datetime(day.year, day.month, day.day, tzinfo=UTC).timestamp()


def _log(repository: Repository, *arguments: str) -> list[Commit]:
    records = repository.output(*_LOG, *arguments, "--").decode(errors="replace").split("\0\0")
    return [_parse_commit(record.strip("\0")) for record in records if record.strip("\0")]


def _parse_commit(record: str) -> Commit:
    header, *changes = record.split("\0")
    name, parent, authored, committed, author, message = header.split("\n", 5)
    files = {}
    for change, path in zip(changes[::2], changes[1::2], strict=True):
        _, mode, _, blob, _ = change.split()
        if mode.startswith(Repository.REGULAR_FILE_MODE):
            files[path] = blob
    return Commit(name, parent, int(authored or 0), int(committed or 0), author, message, files)
