"""Find AI declarations in a change: in its commits, a pending commit message, or its description."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import attrs

from aicd.code.git import Repository
from aicd.scan.history.claims import Declaration
from aicd.scan.history.declared import LineRecords, declaration
from aicd.scan.history.edits import edits_of
from aicd.scan.history.log import Commit, new_commit
from aicd.scan.history.notes import claims_in_note
from aicd.scan.read.entries import as_text

if TYPE_CHECKING:
    from aicd.scan.read.mails import Message

Declared = dict[Declaration, list[str]]
"""Each declaration, with the source files that it is about."""


def declared_in_commits(repository: Repository, commits: Sequence[Commit]) -> Declared:
    """Return these commits' declarations, each with the files that it covers. `commits` lists parents first."""
    if not commits:
        return {}
    records = LineRecords(repository, commits[-1].id)
    found = {commit: it for commit in commits if (it := declaration(commit, records.claims(commit.id)))}
    records.warn_of_unreadable()
    edits = edits_of(repository, list(found))
    return {
        declared: [as_text(edit.path) for edit in edits[commit.id]]
        if commit.signatures
        else [claim.path for claim in records.claims(commit.id) if claim.agent]
        for commit, declared in found.items()
    }


def declared_in_patch(messages: Sequence[tuple["Message", list[str]]], agents: Sequence[str]) -> Declared:
    declared: Declared = {}
    for message, paths in messages:
        commit = new_commit(message.commit, message.author, message.text, agents)
        if found := declaration(commit, claims_in_note(message.git_ai_note) or []):
            declared.setdefault(found, []).extend(paths)
    return declared


def declared_in_text(place: str, author: str, text: str, agents: Sequence[str]) -> Declared:
    found = declaration(new_commit("", author, text, agents), [])
    return {attrs.evolve(found, place=place): []} if found else {}
