"""A scan as a hook of the pre-commit program, which can ask about staged lines, a range of commits or whole files."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from aicd.code.exclusions import exclusion_reason
from aicd.code.git import Repository
from aicd.scan.api import scan_paths
from aicd.scan.diff import scan_diff
from aicd.scan.group.ambiguity import NONE
from aicd.scan.read.changes import attribute_rules
from aicd.scan.read.entries import Entry, as_text, is_code
from aicd.scan.read.ignoring import ProjectRules, exclude
from aicd.scan.read.revisions import changes_since, comparison
from aicd.scan.results import Scan
from aicd.scan.values.documents import Exemptions


def scan_for_hook(names: Sequence[str], *, everything: bool = False, **options: Any) -> Scan:
    """Judge what pre-commit was asked to check. `names` are the files that it passed, and `options` a scan's.

    A change is judged whole, since pre-commit leaves out of `names` the files that the work tree lacks.
    """
    start, end = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    if start and end:
        return scan_diff(f"{start}...{end}", everything=everything, **options)
    with Repository.around(Path()) as repository:
        bases, _ = comparison(repository, None, staged=True)
        staged = {change.path for base in bases for change in changes_since(repository, base, None)}
        # No variable tells of --all-files or --files. They show in names that aren't staged.
        files = [] if staged.issuperset(names) else list(filter(is_code, names))
        rules = attribute_rules(repository, bases[0]) if files and not everything else None
    # A scan takes the naming of a file as a wish to have it judged, so the project's rules are applied here.
    entries = exclude((Entry(as_text(name), as_text(name)) for name in files), options.get("exclude", ()))
    files = [
        name for name, it in zip(files, entries, strict=True) if not (it.reason or (rules and _is_exempt(it, rules)))
    ]
    if not files:
        return scan_diff(staged=True, everything=everything, **options)
    return scan_paths(files, group=NONE, everything=everything, **options)


def _is_exempt(entry: Entry, rules: ProjectRules) -> bool:
    entry = rules.apply(entry, entry.path)
    return bool(entry.reason or (entry.exemptions is not Exemptions.NONE and exclusion_reason(entry.path)))
