"""Turn the commits of submitted git repositories into findings."""

from collections.abc import Iterator, Mapping, Sequence

from aicd.scan.history.timeline import Timeline
from aicd.scan.values.documents import Submission
from aicd.scan.values.findings import Finding, Place

_LABELS = {
    "declared-agent": "a commit that names an agent",
    "comments-deleted": "an earlier version that looks machine-written",
}


def commit_findings(submissions: Sequence[Submission], timelines: Mapping[str, Timeline]) -> Iterator[Finding]:
    """Yield the findings in the commits. One that is about no particular file goes to the submission's largest."""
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
