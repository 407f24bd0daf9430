"""List the changed files and hunks of many commits with a few calls to git."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

from aicd.code.git import Repository
from aicd.code.languages import EXTENSIONS
from aicd.core.errors import InputError
from aicd.scan.history.log import Commit
from aicd.scan.read import limits
from aicd.scan.read.entries import EMBEDDING_SUFFIXES
from aicd.scan.read.hunks import COMPARING, Hunks, hunks_in
from aicd.scan.read.revisions import RAW_DIFF, Edit, parse_edits, present_blobs

_PATCH = ("diff-tree", "--stdin", "-r", "--find-renames", "--patch", "--full-index", "--diff-filter=MR", *COMPARING)
_SOURCE_FILES = [f":(icase)*{suffix}" for suffixes in (*EXTENSIONS.values(), EMBEDDING_SUFFIXES) for suffix in suffixes]
_FILE_START = re.compile(rb"^index ([0-9a-f]+)\.\.([0-9a-f]+).*\n", re.MULTILINE)
_MAX_NAMED_PATHS = 200


def edits_of(repository: Repository, commits: Sequence[Commit]) -> dict[str, list[Edit]]:
    """Return each commit's changed source files. A merge has only those that differ from every parent."""
    with suppress(InputError):
        return _edits(repository, commits, "--find-renames")
    # To find a file that was renamed and changed, git needs its text, which a partial clone may lack.
    edits = _edits(repository, commits, "--find-renames=100%")
    present = present_blobs(repository, {blob for found in edits.values() for it in found for blob in it.blobs})
    with suppress(InputError):
        whole = [it for it in commits if all(present.issuperset(edit.blobs) for edit in edits[it.id])]
        edits |= _edits(repository, whole, "--find-renames")
    return edits


def _edits(repository: Repository, commits: Sequence[Commit], *options: str) -> dict[str, list[Edit]]:
    if not commits:
        return {}
    command = ("diff-tree", "--stdin", *RAW_DIFF, "-c", "--root", "--always", *options, "--", *_SOURCE_FILES)
    edits = parse_edits(repository.output(*command, lines=[it.id for it in commits]))
    return {commit.id: edits[commit.id] for commit in commits}


def hunks_of(
    repository: Repository, commits: Sequence[Commit], edits: dict[str, list[Edit]]
) -> dict[tuple[str, str], Hunks]:
    """Return the hunks of each (old blob, new blob), ignoring white space. Pairs that git can't compare are omitted."""
    found: dict[tuple[str, str], Hunks] = {}
    for is_merge in (False, True):
        changed = [
            (commit, edit.path)
            for commit in commits
            for edit in edits[commit.id]
            if edit.blob and edit.earlier and edit.blob not in edit.earlier and (len(commit.parents) > 1) == is_merge
        ]
        pairs = dict.fromkeys(f"{commit.id} {parent}" for commit, _ in changed for parent in commit.parents)
        with suppress(InputError):  # A partial clone lacks one of the files.
            found |= _compare(repository, pairs, _pathspecs({path for _, path in changed}, exactly=is_merge))
    return found


def _pathspecs(paths: set[str], *, exactly: bool) -> list[str]:
    """Return the pathspecs for a diff: exact paths for merges, and otherwise patterns, so that git sees renames."""
    if exactly and len(paths) <= _MAX_NAMED_PATHS:
        return [f":(literal){path}" for path in paths]
    return list({f"*.{path.rpartition('.')[2]}" for path in paths})


def _compare(repository: Repository, pairs: Iterable[str], pathspecs: list[str]) -> dict[tuple[str, str], Hunks]:
    if not pathspecs:
        return {}
    size_limit = ("-c", f"core.bigFileThreshold={limits.SOURCE_BYTES}")
    _, *parts = _FILE_START.split(repository.output(*size_limit, *_PATCH, "--", *pathspecs, lines=pairs))
    return {
        (old.decode(), new.decode()): hunks_in(patch)
        for old, new, patch in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
        if patch.startswith(b"--- ")
    }
