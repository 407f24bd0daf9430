"""What the commits of a pull request declare."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from aicd.code.git import Repository
from aicd.scan.history.claims import Declaration
from aicd.scan.history.declared import LineRecords, declaration
from aicd.scan.history.edits import edits_of
from aicd.scan.history.log import new_commit, read_commits
from aicd.scan.read.entries import as_text

if TYPE_CHECKING:
    from aicd.scan.read.patches import Message

Declared = dict[Declaration, list[str]]
"""Each declaration, with the source files that it is about."""


def declared_in_commits(repository: Repository, bases: list[str], tip: str) -> Declared:
    """For the commits that `tip` has and no base has, oldest first."""
    records = LineRecords(repository, tip)
    commits = read_commits(repository, tip, *(f"^{base}" for base in bases))
    found = {commit: it for commit in commits if (it := declaration(commit, records.claims(commit.id)))}
    records.warn_of_unreadable()
    edits = edits_of(repository, list(found)) if found else {}
    return {
        declared: [as_text(edit.path) for edit in edits[commit.id]]
        if commit.signatures
        else [claim.path for claim in records.claims(commit.id) if claim.agent]
        for commit, declared in found.items()
    }


def declared_in_patch(messages: Iterable["Message"]) -> Declared:
    found = ((declaration(new_commit(it.commit, it.author, it.text), []), it.paths) for it in messages)
    return {declared: paths for declared, paths in found if declared}
