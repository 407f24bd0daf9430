"""Agent Trace records, as its specification 0.1.0 defines them."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from aicd.code.git import Repository
from aicd.code.signatures import agent_name
from aicd.scan.history.claims import Claim
from aicd.scan.read import limits
from aicd.scan.read.revisions import blob_sizes

SOURCE = "Agent Trace"
FOLDER = ".agent-trace"

_NOTES = "refs/notes/agent-trace"
_SUFFIXES = (".json", ".jsonl")
_MAX_BYTES = 200 * limits.MEGABYTE
_HASH = re.compile(r"[0-9a-f]{7,64}")
_RECORD_START = re.compile(r"\S")
# A record made this soon after a commit describes that commit, and not the next edit.
_SECONDS_AFTER_COMMIT = 10


class Traces:
    """The records in the folder `.agent-trace`, committed or not, and in the notes `agent-trace`."""

    def __init__(self, repository: Repository, tip: str) -> None:
        self._repository = repository
        self._tip = tip
        self._claims: dict[str, dict[Claim, None]] = defaultdict(dict)
        self._revisions: dict[str, tuple[str, int] | None] = {}
        self._changes: dict[str, list[tuple[str, int, list[str]]]] = {}
        self.unreadable = 0
        for data, noted_commit in self._texts():
            for record in self._records(data.decode("utf-8-sig", errors="replace")):
                try:
                    self._add(record, noted_commit)
                except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
                    self.unreadable += 1

    def claims(self, commit: str) -> list[Claim]:
        return list(self._claims.get(commit, ()))

    def _texts(self) -> Iterator[tuple[bytes, str | None]]:
        repository = self._repository
        notes = repository.files(tip) if (tip := repository.commit(_NOTES)) else {}
        blobs: dict[str, str | None] = {blob: path.replace("/", "") for path, blob in notes.items()}
        if repository.answer("cat-file", "-t", f"{self._tip}:{FOLDER}") == "tree":
            committed = repository.files(f"{self._tip}:{FOLDER}")
            blobs |= {blob: None for path, blob in committed.items() if _holds_records(path)}
        for blob, size in blob_sizes(repository, blobs).items() if blobs else ():
            yield (repository.blob(blob) or b"" if size <= _MAX_BYTES else b"too large"), blobs[blob]
        folder = repository.top / FOLDER
        for path in () if folder.is_symlink() else sorted(folder.rglob("*")):
            if _holds_records(path.relative_to(folder).as_posix()) and path.is_file() and not path.is_symlink():
                yield (path.read_bytes() if path.stat().st_size <= _MAX_BYTES else b"too large"), None

    def _records(self, text: str) -> Iterator[Any]:
        """A text may hold one record, a list of them, or one after another. A damaged line costs only itself."""
        decoder, at = json.JSONDecoder(), 0
        while start := _RECORD_START.search(text, at):
            try:
                value, at = decoder.raw_decode(text, start.start())
                yield from value if isinstance(value, list) else [value]
            except (ValueError, RecursionError):
                self.unreadable += 1
                at = text.find("\n{", start.start()) + 1 or len(text)

    def _add(self, record: dict[str, Any], noted_commit: str | None) -> None:
        vcs, tool = record.get("vcs") or {}, (record.get("tool") or {}).get("name")
        if vcs.get("type", "git") != "git" and not noted_commit:
            raise ValueError("Only git's revisions can be placed.")
        recorded = datetime.fromisoformat(record["timestamp"])
        seconds = recorded.replace(tzinfo=recorded.tzinfo or UTC).timestamp()
        for file in record["files"]:
            claims = list(_claims(file, None if tool == "unknown" else tool))
            if claims and (commit := noted_commit or self._commit(vcs.get("revision"), seconds, claims[0].path)):
                self._claims[commit].update(dict.fromkeys(claims))

    def _commit(self, revision: str | None, recorded: float, path: str) -> str | None:
        """The commit whose lines a record counts.

        That is its revision. But an editor's hook records an edit before it is committed, and names the commit that
        it started from. Such a record, like one with no revision, belongs to the next commit that changes the file.
        """
        named = self._revision(revision) if revision else None
        if revision and not named:
            raise ValueError("This clone lacks the revision.")
        if named and recorded <= named[1] + _SECONDS_AFTER_COMMIT:
            return named[0]
        changes = self._changes_of(path)
        following = next((it for it in changes if it[1] >= int(recorded)), None)
        if following and (not named or named[0] in following[2]):
            return following[0]
        return named[0] if named else None

    def _revision(self, revision: str) -> tuple[str, int] | None:
        if revision not in self._revisions:
            commit = self._repository.commit(revision) if _HASH.fullmatch(revision) else None
            listed = commit and self._repository.output("rev-list", "--timestamp", "-1", commit).split()[0]
            self._revisions[revision] = (commit, int(listed)) if commit and listed else None
        return self._revisions[revision]

    def _changes_of(self, path: str) -> list[tuple[str, int, list[str]]]:
        """The hash, time and parents of each commit that changes a file, oldest first."""
        if path not in self._changes:
            options = ("--no-merges", "--reverse", "--format=%H %ct %P", self._tip, "--", f":(literal){path}")
            rows = [row.split() for row in (self._repository.answer("rev-list", *options) or "").splitlines()[1::2]]
            self._changes[path] = [(commit, int(seconds), parents) for commit, seconds, *parents in rows]
        return self._changes[path]


def _holds_records(path: str) -> bool:
    """Tools keep their settings and raw events in the same folder."""
    return path.endswith(_SUFFIXES) and path != "config.json" and not path.startswith("raw/")


def _claims(file: dict[str, Any], tool: str | None) -> Iterator[Claim]:
    path = Path(os.path.normpath(file["path"].replace("\\", "/"))).as_posix()
    for conversation in file["conversations"]:
        for lines in conversation["ranges"]:
            contributor = lines.get("contributor") or conversation.get("contributor") or {}
            kind = contributor.get("type")
            if kind in ("human", "ai", "mixed"):
                agent = None if kind == "human" else agent_name(tool or contributor.get("model_id") or "")
                yield Claim(path, int(lines["start_line"]) - 1, int(lines["end_line"]), agent, kind == "mixed", SOURCE)
