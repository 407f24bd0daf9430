"""Agent Trace records, as its specification 0.1.0 defines them."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from aicd.code.agent_names import agent_name
from aicd.code.git import Repository
from aicd.core.parallel import batches_of
from aicd.scan.history.claims import Claim
from aicd.scan.history.edits import edits_of, hunks_of
from aicd.scan.history.log import Commit, read_commits
from aicd.scan.read import limits
from aicd.scan.read.clones import TRACES
from aicd.scan.read.revisions import blob_sizes

SOURCE = "Agent Trace"

_NOTES = "refs/notes/agent-trace"
_SUFFIXES = (".json", ".jsonl")
_MAX_BYTES = 200 * limits.MEGABYTE
_HASH = re.compile(r"[0-9a-f]{7,64}")
_COMMITS_AT_ONCE = 100
_ALL_LINES = range(limits.SOURCE_BYTES)
_RECORD_START = re.compile(r"\S")
# The hook in the specification's repository writes one of these into a record's metadata.
_HOOK_KEYS = {"generation_id", "tool_use_id", "tool_name", "session_id", "conversation_id"}


class Traces:
    """The records in the folder `.agent-trace`, committed or not, and in the git notes `agent-trace`.

    A record counts only for the commit that it names, and only for lines that the commit added. Records from an
    editor's hook are left out, since they are made before the commit and don't show whether the edit was kept.
    """

    def __init__(self, repository: Repository, tip: str) -> None:
        self._repository = repository
        self._tip = tip
        self._stated: dict[Commit, dict[Claim, None]] = defaultdict(dict)
        self.unreadable = self.unplaced = 0
        for data, noted_commit in self._texts():
            for record in self._records(data.decode("utf-8-sig", errors="replace")):
                try:
                    self._add(record, noted_commit)
                except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
                    self.unreadable += 1
        self._claims = dict(self._within_added_lines())

    def claims(self, commit: str) -> list[Claim]:
        return self._claims.get(commit, [])

    def _texts(self) -> Iterator[tuple[bytes, str | None]]:
        repository = self._repository
        notes = repository.files(tip) if (tip := repository.commit(_NOTES)) else {}
        blobs: dict[str, str | None] = {blob: path.replace("/", "") for path, blob in notes.items()}
        if repository.answer("cat-file", "-t", f"{self._tip}:{TRACES}") == "tree":
            committed = repository.files(f"{self._tip}:{TRACES}")
            blobs |= {blob: None for path, blob in committed.items() if _holds_records(path)}
        for blob, size in blob_sizes(repository, blobs).items() if blobs else ():
            yield (repository.blob(blob) or b"" if size <= _MAX_BYTES else b"too large"), blobs[blob]
        folder = repository.top / TRACES
        for path in () if folder.is_symlink() else sorted(folder.rglob("*")):
            if _holds_records(path.relative_to(folder).as_posix()) and path.is_file() and not path.is_symlink():
                yield (path.read_bytes() if path.stat().st_size <= _MAX_BYTES else b"too large"), None

    def _records(self, text: str) -> Iterator[Any]:
        """Yield the records in a text, which may hold one, a list, or several in a row. Damaged ones are skipped."""
        decoder, at = json.JSONDecoder(), 0
        while start := _RECORD_START.search(text, at):
            try:
                value, at = decoder.raw_decode(text, start.start())
                yield from value if isinstance(value, list) else [value]
            except (ValueError, RecursionError):
                self.unreadable += 1
                at = text.find("\n{", start.start()) + 1 or len(text)

    def _add(self, record: dict[str, Any], noted_commit: str | None) -> None:
        tool = (record.get("tool") or {}).get("name")
        claims = [it for file in record["files"] for it in _claims(file, None if tool == "unknown" else tool)]
        is_from_hook = not _HOOK_KEYS.isdisjoint(record.get("metadata") or ())
        revision = noted_commit or ("" if is_from_hook else (record.get("vcs") or {}).get("revision") or "")
        if not _HASH.fullmatch(revision):
            self.unplaced += 1
            return
        for commit in self._commits.get(revision[:7], ()):
            if commit.id.startswith(revision):
                self._stated[commit].update(dict.fromkeys(claims))

    @cached_property
    def _commits(self) -> dict[str, list[Commit]]:
        """The commits that lead to the tip, by the first seven digits of their hashes."""
        commits = defaultdict(list)
        for commit in read_commits(self._repository, self._tip):
            commits[commit.id[:7]].append(commit)
        return commits

    def _within_added_lines(self) -> Iterator[tuple[str, list[Claim]]]:
        for commits in batches_of(list(self._stated), _COMMITS_AT_ONCE):
            edits = edits_of(self._repository, commits)
            hunks = hunks_of(self._repository, commits, edits)
            for commit in commits:
                added = {
                    it.path: [run for _, run in hunks.get((it.earlier[0], it.blob), [])] if it.earlier else [_ALL_LINES]
                    for it in edits[commit.id]
                    if it.blob
                }
                claims = (
                    claim._replace(start=max(claim.start, run.start), stop=min(claim.stop, run.stop))
                    for claim in self._stated[commit]
                    for run in added.get(claim.path, ())
                )
                yield commit.id, [claim for claim in claims if claim.start < claim.stop]


def _holds_records(path: str) -> bool:
    """Return whether a file holds records, and not the settings or raw events that tools keep beside them."""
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
