"""The counts and sentences that the terminal and the page share."""

from collections import Counter
from collections.abc import Callable, Iterable

from aicd.core.decisions import SKIPPED
from aicd.output.text import counted, percent
from aicd.scan.history.claims import AGENT, ASSISTED
from aicd.scan.history.results import INFERRED, ORIGINS, UNKNOWN, CommitResult, History, Tally

LEADS = (
    "Declared figures are what the repository says of itself. Inferred ones are leads, never proof. "
    "Unknown means neither declared nor flagged, and can still be a model's work."
)
AUTHORS_WITHHELD = "Inferred figures count as unknown here, since false flags gather on a few people."
AUTHORS_SHOWN = "False flags gather on a few people, so one person's inferred share can be wrong from end to end."


def commits_by(commits: Iterable[CommitResult], names_of: Callable[[CommitResult], Iterable[str]]) -> Tally:
    tally: Tally = {}
    for commit in commits:
        for name in names_of(commit):
            tally.setdefault(name, Counter())[commit.origin] += 1
    return tally


def commits_by_month(history: History) -> Tally:
    return dict(sorted(commits_by(history.commits, lambda it: [f"{it.day:%Y-%m}"]).items()))


def commits_by_agent(history: History) -> Tally:
    return largest_first(commits_by(history.commits, lambda it: it.declaration.agents if it.declaration else ()))


def commits_by_author(history: History) -> Tally:
    tally = commits_by(history.commits, lambda it: [it.author])
    for counts in () if history.inferred_authors else tally.values():
        counts[UNKNOWN] += counts.pop(INFERRED, 0)
    return declared_first(tally)


def overview(history: History) -> dict[str, Counter[str]]:
    """The commits, their new lines and today's lines, each by origin."""
    columns = {"commits": Counter(it.origin for it in history.commits), "their new lines": Counter[str]()}
    for commit in history.commits:
        columns["their new lines"][commit.origin] += commit.lines
    return columns | ({"today's lines": history.lines.total} if history.lines else {})


def largest_first(tally: Tally) -> Tally:
    return dict(sorted(tally.items(), key=lambda it: (-it[1].total(), it[0])))


def declared_first(tally: Tally) -> Tally:
    return dict(sorted(largest_first(tally).items(), key=lambda it: -it[1][AGENT] - it[1][ASSISTED]))


def origins_in(tallies: Iterable[Counter[str]]) -> list[str]:
    total = sum(tallies, Counter[str]())
    return [origin for origin in ORIGINS if total[origin]]


def share(counts: Counter[str], origin: str) -> str:
    return percent(counts[origin] / counts.total()) if counts[origin] else "-"


def leads(history: History) -> list[CommitResult]:
    """The flagged commits that declare nothing, the strongest first."""
    flagged = [commit for commit in history.commits if commit.origin == INFERRED]
    return sorted(flagged, key=lambda it: (it.human_tail, -(it.score or 0)))


def headline(history: History) -> str:
    counts = Counter(commit.origin for commit in history.commits)
    declared = counts[AGENT] + counts[ASSISTED]
    total = counted(len(history.commits), "commit")
    return f"A model's part is declared in {declared:,} of {total}, and inferred in {counts[INFERRED]:,} more."


def false_flags(history: History) -> str:
    if history.false_positive_limit is None:
        return "This detector has no calibrated threshold, so it gives scores and flags nothing."
    judged = sum(it.verdict != SKIPPED and it.origin in (INFERRED, UNKNOWN) for it in history.commits)
    expected = history.false_positive_limit * judged
    return (
        f"If people wrote all {counted(judged, 'recent commit')} that were judged and declare "
        f"nothing, expect about {expected:,.{0 if expected >= 10 else 1}f} false flags."
    )
