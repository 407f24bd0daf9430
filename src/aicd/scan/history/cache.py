"""What earlier runs read, so that a later one reads only the new commits."""

import hashlib
import json
import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import attrs

from aicd.core.errors import InputError
from aicd.core.events import note
from aicd.scan.history.log import Commit
from aicd.scan.history.origins import Link
from aicd.scan.history.reader import FileReading, Reading
from aicd.scan.score.scoring import Score

FORMAT = 3
"""Raise it whenever a commit would be read differently."""

_SECONDS_TO_WAIT = 60
# SQLite takes an empty name for a private file, which it deletes on closing.
_TEMPORARY = ""


class Cache:
    """Readings by commit. Those that were made with other `settings` count as missing."""

    def __init__(self, database: sqlite3.Connection, settings: str) -> None:
        self._database = database
        self._settings = f"{FORMAT} {settings}"

    def __contains__(self, commit: Commit) -> bool:
        """A partial reading doesn't count, since the clone may have its files by now."""
        return bool(self._select("1", commit)) and not self.summary(commit).is_partial

    def add(self, commits: list[Commit], readings: list[Reading]) -> None:
        rows = [
            (
                self._key(commit),
                json.dumps([it.lines, it.moved_lines, it.language, it.score, it.reason, it.is_partial]),
                _packed([attrs.astuple(file, recurse=False) for file in it.files]),
            )
            for commit, it in zip(commits, readings, strict=True)
        ]
        with self._database:
            self._database.executemany("INSERT OR REPLACE INTO readings VALUES (?, ?, ?)", rows)

    def summary(self, commit: Commit) -> Reading:
        """The reading without its files and its code."""
        lines, moved_lines, language, score, reason, is_partial = json.loads(self._select("summary", commit)[0])
        return Reading([], lines, moved_lines, language, "", score and Score(*score), reason, is_partial)

    def files(self, commit: Commit) -> list[FileReading]:
        return [
            FileReading(path, blob, list(map(Link._make, inherited)), list(map(Link._make, replaced)), new)
            for path, blob, inherited, replaced, new in json.loads(zlib.decompress(self._select("files", commit)[0]))
        ]

    def _select(self, column: str, commit: Commit) -> list[bytes]:
        found = self._database.execute(f"SELECT {column} FROM readings WHERE key = ?", [self._key(commit)])
        return [value for (value,) in found]

    def _key(self, commit: Commit) -> bytes:
        # A commit of a shallow clone gains its parents when the clone is deepened.
        return hashlib.sha256(f"{self._settings} {commit.id} {commit.parents}".encode()).digest()[:16]


@contextmanager
def open_cache(top: Path, settings: str, *, keep: bool) -> Iterator[Cache]:
    """The cache of the repository at `top`. It lies outside of it, where the repository's authors can't write."""
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path("~/.cache").expanduser())
    path = home / "aicd" / "history" / f"{hashlib.sha256(os.fsencode(top)).hexdigest()[:16]}-{FORMAT}.sqlite"
    with closing(_kept_database(path) if keep else _database(_TEMPORARY)) as database:
        try:
            yield Cache(database, settings)
        except (sqlite3.Error, zlib.error) as error:
            raise InputError(f"The cache {path} can't be used: {error}. Delete it, or give --no-cache.") from None


def _kept_database(path: Path) -> sqlite3.Connection:
    try:
        # It holds the names of files, so only its owner may read it.
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        return _database(path)
    except (OSError, sqlite3.Error) as error:
        note(f"The cache {path} can't be used ({error}), so every commit is read again.", warning=True)
        return _database(_TEMPORARY)


def _database(path: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=_SECONDS_TO_WAIT)
    with database:
        database.execute("CREATE TABLE IF NOT EXISTS readings (key BLOB PRIMARY KEY, summary, files)")
        # A write shows at once whether the file is read-only.
        database.execute(f"PRAGMA user_version = {FORMAT}")
    return database


def _packed(value: object) -> bytes:
    return zlib.compress(json.dumps(value).encode(), 1)
