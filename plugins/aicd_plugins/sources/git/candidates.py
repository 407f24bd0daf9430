"""Find the files that can be labelled from a repository's history or a data set's layout."""

import re
from collections.abc import Iterator
from datetime import date

import attrs

from aicd import Repository, signatures
from aicd_plugins.sources.git.commits import Commit, additions, last_commit, start_of
from aicd_plugins.sources.git.listing import Entry

HUMAN = "human"
MAX_FILES_ADDED = 60
RECENT_FROM = date(2023, 1, 1)
CHAT_MODELS_FROM = date(2022, 12, 1)
AGENTS_FROM = date(2025, 1, 1)

_REUSE = re.compile(
    r"\b(?:mov(?:e[sd]?|ing)|cop(?:y|ie[sd]|ying)|(?:back)?port(?:s|ed|ing)?|split(?:s|ting)?|revert(?:s|ed|ing)?"
    r"|renam(?:e[sd]?|ing)|vendor(?:s|ed|ing)?)\b",
    re.IGNORECASE,
)


@attrs.frozen
class Candidate:
    """A labelled file that has not been read yet. `parent` is set if the file must be new since that commit."""

    path: str
    blob: str
    commit: str
    generator: str
    parent: str | None = None
    task: str = ""
    author: str = ""
    era: str = ""


def human_files(repository: Repository, entry: Entry, before: date) -> Iterator[Candidate]:
    """Yield every file as of the pinned commit, or else of the last one before the cut-off."""
    commit = last_commit(repository, entry.human_commit or entry.tip, None if entry.human_commit else before)
    if commit:
        yield from (Candidate(path, blob, commit, HUMAN) for path, blob in repository.files(commit).items())


def machine_files(repository: Repository, entry: Entry) -> Iterator[Candidate]:
    """Yield the first version of each file, on any ref, if an agent signed its commit."""
    for commit, files in _first_texts(additions(repository), entry):
        if agent := signatures.signing_agent(commit.author, commit.message):
            yield from (Candidate(path, blob, commit.id, agent, commit.parent) for path, blob in files.items())


def recent_files(repository: Repository, entry: Entry) -> Iterator[Candidate]:
    """Return the first version of each recent, unsigned file. Other refs are skipped, as they hold rejected work."""
    return _unsigned_files(additions(repository, entry.tip), entry, "recent", RECENT_FROM, date.max)


def drafts_by_era(repository: Repository, entry: Entry, cut_off: date) -> Iterator[Iterator[Candidate]]:
    """Yield the unsigned files of two eras: from the cut-off until chat models, and from then until coding agents."""
    commits, chat_from = additions(repository, entry.tip), max(cut_off, CHAT_MODELS_FROM)
    yield _unsigned_files(commits, entry, "before_chat", cut_off, chat_from)
    yield _unsigned_files(commits, entry, "unverified", chat_from, AGENTS_FROM)


def _unsigned_files(commits: list[Commit], entry: Entry, era: str, start: date, end: date) -> Iterator[Candidate]:
    """Yield the first version of each file added from `start` up to `end`, if its commit mentions no model."""
    for commit, files in _first_texts(commits, entry):
        is_within = start_of(start) <= commit.authored and commit.committed < start_of(end)
        if is_within and not signatures.hints_at_model(commit.author, commit.message):
            yield from (Candidate(path, blob, commit.id, HUMAN, commit.parent, era=era) for path, blob in files.items())


def dataset_files(repository: Repository, entry: Entry) -> Iterator[Candidate]:
    """Yield the files whose path matches the pattern. Its named groups may give the task and the generator."""
    pattern = re.compile(entry.pattern)
    for path, blob, commit in _dataset_texts(repository, entry):
        if match := pattern.search(path):
            named = match.groupdict()
            model = (named.get("generator") or entry.generator or "unknown").lower()
            generator = HUMAN if entry.take == HUMAN else model
            yield Candidate(path, blob, commit, generator, task=named.get("task") or path)


def _dataset_texts(repository: Repository, entry: Entry) -> Iterator[tuple[str, str, str]]:
    """Yield the path, blob and commit of each file at the tip or, with `subject`, of each first version."""
    if not entry.subject:
        tip = last_commit(repository, entry.tip) or entry.tip
        yield from ((path, blob, tip) for path, blob in repository.files(tip).items())
        return
    for commit, files in _first_texts(additions(repository, entry.tip), entry):
        if re.search(entry.subject, commit.message.partition("\n")[0]):
            yield from ((path, blob, commit.id) for path, blob in files.items())


def _first_texts(commits: list[Commit], entry: Entry) -> Iterator[tuple[Commit, dict[str, str]]]:
    """Yield each commit with the paths that it is first to add, unless it seems to import existing code."""
    end = start_of(date.fromisoformat(entry.until)) if entry.until else float("inf")
    seen: set[str] = set()
    for commit in commits:
        if commit.committed >= end:
            continue
        files = {path: blob for path, blob in commit.files.items() if path not in seen}
        seen.update(files)
        if files and len(commit.files) <= MAX_FILES_ADDED and not _REUSE.search(commit.message.partition("\n")[0]):
            yield commit, files
