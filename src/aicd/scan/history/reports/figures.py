"""The counts and sentences that the terminal and the page share."""

from collections import Counter
from collections.abc import Callable, Iterable
from datetime import timedelta

from aicd.core.decisions import SKIPPED
from aicd.output.text import counted, percent
from aicd.scan.history.claims import AGENT, ASSISTED
from aicd.scan.history.results import INFERRED, ORIGINS, UNKNOWN, CommitResult, History, Lines, Tally
from aicd.scan.values.rates import flags_in_words, measured_rate

LEADS = (
    "Declared means that a commit or its records name an agent, which some editors do unasked. "
    "Inferred figures are the detector's estimates, never proof. "
    "Unknown means neither declared nor flagged, and can still be AI-written."
)
AUTHORS_WITHHELD = "Inferred figures count as unknown here, since false flags tend to fall on a few people."
AUTHORS_SHOWN = "False flags tend to fall on a few people, so one person's inferred share can be entirely wrong."

_LONG_WAIT = timedelta(days=90)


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
    """Return the number of commits, of their new lines and of current lines, each by origin."""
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
    """Return the flagged commits that declare nothing, the most suspicious first."""
    flagged = [commit for commit in history.commits if commit.origin == INFERRED]
    return sorted(flagged, key=lambda it: (it.human_tail, -(it.score or 0)))


def answer(lines: Lines) -> str:
    total = lines.total
    declared, inferred = (percent(it / total.total()) for it in (total[AGENT] + total[ASSISTED], total[INFERRED]))
    return (
        f"{declared} of today's code is declared to be written by or with AI, and {inferred} more is inferred to be. "
        f"The project has {counted(total.total(), 'line')} of code."
    )


def warnings(history: History) -> list[str]:
    """Return the caveats that a reader needs to interpret the figures."""
    partial = (
        "Only the commits that you asked for are listed and counted. "
        f"Today's lines are those of the whole project at {history.tip[:10]}, whichever commit wrote them."
    )
    return [partial] * bool(history.lines and not history.is_whole) + [history.hidden or ""] * bool(history.hidden)


def rebase_notice(commit: CommitResult, history: History) -> str | None:
    """Return a sentence that explains a misleadingly early author date, or None."""
    if commit.day < history.human_before and not commit.is_old:
        return f"It was rebased onto later work, and committed on {commit.committed}, so its early date proves nothing."
    is_late = commit.committed - commit.day > _LONG_WAIT
    return f"It was rebased or amended, and committed on {commit.committed}." if is_late else None


def headline(history: History) -> str:
    counts = Counter(commit.origin for commit in history.commits)
    declared = counts[AGENT] + counts[ASSISTED]
    total = counted(len(history.commits), "commit")
    return f"AI use is declared in {declared:,} of {total}, and inferred in {counts[INFERRED]:,} more."


def false_flags(history: History) -> str:
    if history.false_positive_limit is None:
        return "This detector has no calibrated threshold, so it gives scores and flags nothing."
    judged = sum(it.verdict != SKIPPED and it.origin in (INFERRED, UNKNOWN) for it in history.commits)
    limit = history.false_positive_limit
    rate = measured_rate(history.measured, limit)
    tested = "" if rate is None else f", and it flagged {rate:.2%} of their files in a test"
    setting = f"The detector is set to flag at most {limit * 100:g}% of people's commits{tested}."
    if not judged:
        return f"{setting} There is no recent commit without a declaration for it to judge."
    return (
        f"{setting} It judged {counted(judged, 'recent commit')} with no declaration. If that is all people's work, "
        f"expect up to {flags_in_words(limit * judged)}. Some projects get several times more."
    )
