"""Run a scan as a pre-commit hook, on staged lines, a range of commits or whole files."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from aicd.code.decoding import decode_source
from aicd.code.git import Repository
from aicd.scan.api import scan_paths
from aicd.scan.diff import scan_diff
from aicd.scan.group.ambiguity import NONE
from aicd.scan.read.entries import is_code
from aicd.scan.read.ignoring import ProjectRules
from aicd.scan.read.revisions import changes_since, commits_to_compare
from aicd.scan.read.versions import Selection, attribute_rules
from aicd.scan.results import Scan
from aicd.scan.values.documents import Exemptions

_SCISSORS = " ------------------------ >8 ------------------------"


def scan_for_hook(names: Sequence[str], *, everything: bool = False, **options: Any) -> Scan:
    """Judge what pre-commit was asked to check. `names` are the files that it passed, and `options` a scan's.

    A change is judged whole, since pre-commit leaves out of `names` the files that the work tree lacks. As a
    `commit-msg` hook, it is given the file of the commit's message alone.
    """
    start, end = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    if start and end:
        return scan_diff(f"{start}...{end}", everything=everything, **options)
    with Repository.around(Path()) as repository:
        if len(names) == 1 and (pending := _pending_commit(repository, Path(names[0]))):
            return scan_diff(staged=True, everything=everything, pending=pending, **options)
        bases = commits_to_compare(repository, None, staged=True).bases
        staged = {change.path for base in bases for change in changes_since(repository, base, None)}
        # pre-commit sets no variable for --all-files or --files, so they are recognised by names that aren't staged.
        files = [] if staged.issuperset(names) else list(filter(is_code, names))
        rules = attribute_rules(repository, bases[0]) if files and not everything else ProjectRules()
    # A scan judges any file that is named explicitly, so the project's rules must be applied here.
    exemptions = Exemptions.NONE if everything else Exemptions.TRUSTED
    selection = Selection(rules, tuple(options.get("exclude", ())), exemptions=exemptions)
    if not (files := [name for name in files if not selection.entry(name).reason]):
        return scan_diff(staged=True, everything=everything, **options)
    options.pop("policy", None)
    return scan_paths(files, group=NONE, everything=everything, **options)


def _pending_commit(repository: Repository, path: Path) -> tuple[str, str] | None:
    """Return the author and the message of the commit under way, if `path` is git's file for that message."""
    if path.resolve().parent != Path(repository.answer("rev-parse", "--absolute-git-dir") or "").resolve():
        return None
    # `git commit --verbose` puts the diff below a line of scissors.
    lines = (decode_source(path.read_bytes()) or "").partition(_SCISSORS)[0].splitlines()
    author = repository.answer("var", "GIT_AUTHOR_IDENT") or ""
    return author.rsplit(" ", 2)[0], repository.output("stripspace", "--strip-comments", lines=lines).decode()
