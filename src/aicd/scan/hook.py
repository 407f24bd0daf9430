"""A scan as a hook of the pre-commit program, which can ask about staged lines, a range of commits or whole files."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from aicd.code.exclusions import exclusion_reason
from aicd.code.git import Repository
from aicd.scan.api import scan_diff, scan_paths
from aicd.scan.classes.grouping import NONE
from aicd.scan.reading.changes import attribute_rules
from aicd.scan.reading.entries import Entry, Exemptions, as_text, is_code
from aicd.scan.reading.revisions import changes_since, comparison
from aicd.scan.results import Scan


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
        if files and not everything:
            files = _own_files(files, repository, bases[0])
    if not files:
        return scan_diff(staged=True, everything=everything, **options)
    return scan_paths(files, group=NONE, everything=everything, **options)


def _own_files(names: list[str], repository: Repository, commit: str) -> list[str]:
    """Without vendored and generated files. A scan would take their being named as a wish to have them judged."""
    rules, kept = attribute_rules(repository, commit), []
    for name in names:
        rules.apply(entry := Entry(as_text(name), as_text(name)), entry.path)
        if not entry.reason and (entry.exemptions is Exemptions.NONE or not exclusion_reason(entry.path)):
            kept.append(name)
    return kept
