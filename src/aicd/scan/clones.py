"""The commits of submissions that are git repositories."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from aicd.scan.history.timeline import Timeline
from aicd.scan.read.entries import Entry
from aicd.scan.values.documents import Submission
from aicd.scan.values.findings import Finding, Place

_LABELS = {
    "declared-agent": "a commit that names an agent",
    "comments-deleted": "an earlier version that looks machine-written",
}


def clones_among(entries: Sequence[Entry]) -> dict[str, Path]:
    """Return each submission's own folder, or the one just below it, if that is the top of a repository."""
    folders: dict[str, dict[Path, None]] = defaultdict(dict)
    for entry in entries:
        if entry.submission and isinstance(entry.location, str) and (depth := entry.own_path.count("/")):
            above = list(Path(entry.location).parents)[:depth]
            folders[entry.submission] |= dict.fromkeys(above[:-3:-1])
    tops = {name: next((it for it in own if (it / ".git").is_dir()), None) for name, own in folders.items()}
    return {name: top for name, top in tops.items() if top}


def commit_findings(submissions: Sequence[Submission], timelines: Mapping[str, Timeline]) -> Iterator[Finding]:
    """Yield what the commits show. A finding about no one file goes to the submission's largest."""
    for submission in (it for it in submissions if it.name in timelines):
        largest = max(submission.documents, key=lambda it: len(it.lines))
        for record in timelines[submission.name].findings():
            document = next((it for it in submission.documents if it.path.endswith(f"/{record.get('path')}")), largest)
            yield Finding(
                kind=record["kind"],
                label=_LABELS[record["kind"]],
                description=record["text"],
                place=Place(document),
                details={"commit": record["commit"]},
            )
