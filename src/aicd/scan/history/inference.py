"""Combine a commit's declaration with the verdict on its code, which its age or an ignore list can override."""

from datetime import UTC, datetime

from aicd.core.decisions import LIKELY_HUMAN
from aicd.scan.history.blame import IGNORE_REVS
from aicd.scan.history.log import Commit
from aicd.scan.history.project import Project
from aicd.scan.history.results import OLDER, ORIGINS, CommitResult


def commit_result(project: Project, commit: Commit, *, is_ignored: bool) -> CommitResult:
    result = CommitResult(
        commit=commit.id,
        day=commit.day,
        committed=datetime.fromtimestamp(commit.committed, UTC).date(),
        author=commit.author,
        subject=commit.subject,
        is_merge=len(commit.parents) > 1,
        is_old=commit.id in project.old,
        declaration=project.declaration(commit),
    )
    summary = project.cache.summary(commit)
    if commit.id in project.cut_off:
        result.reason = "this shallow clone lacks its parent, so what it added is unknown"
    elif is_ignored:
        result.reason, result.moved_lines = f"listed in {IGNORE_REVS}", summary.lines + summary.moved_lines
    else:
        result.lines, result.moved_lines, result.reason = summary.lines, summary.moved_lines, summary.reason
        result.score, result.verdict, result.human_tail = summary.score, summary.verdict, summary.human_tail
        if result.is_old and result.human_tail is not None and not result.declaration:
            result.verdict, result.reason = LIKELY_HUMAN, ORIGINS[OLDER]
    return result
