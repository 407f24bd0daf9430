"""Cache each commit's reading, so that a later run reads only the new commits."""

import hashlib
import json
import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import attrs

from aicd.core.errors import InputError
from aicd.core.events import note
from aicd.output.files import cache_folder
from aicd.scan.history.log import Commit
from aicd.scan.history.reader import FileReading, Reading, Summary
from aicd.scan.read.origins import Link

FORMAT = 7
"""The cache's version. Increase it whenever a commit would be read differently."""

_SECONDS_TO_WAIT = 60
# SQLite takes an empty name for a private file, which it deletes on closing.
_TEMPORARY = ""


class Cache:
    """The stored reading of each commit. A reading made with other `settings` counts as missing."""

    def __init__(self, database: sqlite3.Connection, settings: str) -> None:
        self._database = database
        self._settings = f"{FORMAT} {settings}"

    def __contains__(self, commit: Commit) -> bool:
        """Return whether the commit has an undamaged, complete reading. A partial one is worth reading again."""
        try:
            zlib.decompress(self._select("files", commit))
            zlib.decompress(self.listing(commit))
            return not self.summary(commit).is_partial
        except (zlib.error, TypeError):
            return False

    def add(self, commits: list[Commit], readings: list[Reading]) -> None:
        rows = [
            (
                self._key(commit),
                _packed(attrs.asdict(it.summary)),
                _packed([attrs.astuple(file, recurse=False) for file in it.files]),
                it.listing,
            )
            for commit, it in zip(commits, readings, strict=True)
        ]
        with self._database:
            self._database.executemany("INSERT OR REPLACE INTO readings VALUES (?, ?, ?, ?)", rows)

    def summary(self, commit: Commit) -> Summary:
        return Summary(**_unpacked(self._select("summary", commit)))

    def listing(self, commit: Commit) -> bytes:
        return self._select("listing", commit)

    def files(self, commit: Commit) -> list[FileReading]:
        return [
            FileReading(path, blob, list(map(Link._make, inherited)), list(map(Link._make, replaced)), new)
            for path, blob, inherited, replaced, new in _unpacked(self._select("files", commit))
        ]

    def _select(self, column: str, commit: Commit) -> bytes:
        found = self._database.execute(f"SELECT {column} FROM readings WHERE key = ?", [self._key(commit)])
        return next((value for (value,) in found), b"")

    def _key(self, commit: Commit) -> bytes:
        # A commit of a shallow clone gains its parents when the clone is deepened.
        return hashlib.sha256(f"{self._settings} {commit.id} {commit.parents}".encode()).digest()[:16]


@contextmanager
def open_cache(top: Path, settings: str, *, keep: bool) -> Iterator[Cache]:
    """Open the cache of the repository at `top`. It is stored outside, where the repository's authors can't write."""
    path = cache_folder("history") / f"{hashlib.sha256(os.fsencode(top)).hexdigest()[:16]}.sqlite"
    with closing(_kept_database(path) if keep else _database(_TEMPORARY)) as database:
        try:
            yield Cache(database, settings)
        except (sqlite3.Error, zlib.error) as error:
            raise InputError(f"The cache {path} can't be used: {error}. Delete it, or give --no-cache.") from None


def _kept_database(path: Path) -> sqlite3.Connection:
    try:
        # It holds pieces of the code, so only its owner may read it.
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if path.exists() and not _is_sound(path):
            path.unlink()
        return _database(path)
    except (OSError, sqlite3.Error) as error:
        note(f"The cache {path} can't be used ({error}), so every commit is read again.", warning=True)
        return _database(_TEMPORARY)


def _is_sound(path: Path) -> bool:
    """Return whether the file is an undamaged cache of this format."""
    with closing(sqlite3.connect(path, timeout=_SECONDS_TO_WAIT)) as database:
        try:
            checks = [database.execute(f"PRAGMA {it}").fetchone()[0] for it in ("user_version", "integrity_check")]
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise
            return False
    return checks == [FORMAT, "ok"]


def _database(path: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=_SECONDS_TO_WAIT)
    with database:
        database.execute("CREATE TABLE IF NOT EXISTS readings (key BLOB PRIMARY KEY, summary, files, listing)")
        # A write shows at once whether the file is read-only.
        database.execute(f"PRAGMA user_version = {FORMAT}")
    return database


def _packed(value: object) -> bytes:
    return zlib.compress(json.dumps(value).encode(), 1)


def _unpacked(data: bytes) -> Any:
    """Return the stored value. Damaged data raises `zlib.error`."""
    return json.loads(zlib.decompress(data))
