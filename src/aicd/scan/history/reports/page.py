"""Write a history as one HTML page, whose script draws the folders and commits."""

from base64 import b64encode
from collections import Counter
from typing import Any, TextIO

from aicd.output.pages import render_page
from aicd.output.text import printable
from aicd.scan.history.reports import figures
from aicd.scan.history.results import INFERRED, ORIGINS, CommitResult, History, Tally

MAX_ROWS = 500
LISTED_BYTES = 20 * 2**20
_MAX_BARS = 80
# The months in one bar of a chart. A wrong clock can date a commit centuries away.
_PERIODS = {1: "month", 3: "quarter", 12: "year", 120: "decade", 1200: "century"}


def write_page(history: History, out: TextIO) -> None:
    listings = _listings_that_fit(history)
    render_page(
        out,
        "aicd.scan.history.reports",
        "history.html",
        history=history,
        figures=figures,
        origins=ORIGINS,
        charted=charted,
        printable=printable,
        max_rows=MAX_ROWS,
        commits=[_row(commit, history, listings.get(commit.commit)) for commit in history.commits],
        folders={printable(name): it for name, it in history.lines.by_folder.items()} if history.lines else {},
    )


def charted(by_month: Tally) -> tuple[str, Tally]:
    """Return the shortest period that lets a chart show every month, and the counts of each such period in order."""
    months = {int(month[:4]) * 12 + int(month[5:]) - 1: counts for month, counts in by_month.items()}
    first, last = min(months), max(months)
    step = next((it for it in _PERIODS if last // it - first // it < _MAX_BARS), max(_PERIODS))
    bars = {at: Counter[str]() for at in range(first - first % step, last + 1, step)}
    for at, counts in months.items():
        bars[at - at % step].update(counts)
    names = {1: "{}-{:02}", 3: "{0} Q{2}"}.get(step, "{}")
    return _PERIODS[step], {names.format(at // 12, at % 12 + 1, at % 12 // 3 + 1): it for at, it in bars.items()}


def _listings_that_fit(history: History) -> dict[str, str]:
    """Return the listings that fit in the page, preferring flagged commits, then declared ones, then the newest."""
    listings, room = {}, LISTED_BYTES
    for commit in sorted(history.commits, key=lambda it: (it.origin != INFERRED, not it.declaration)):
        if 0 < len(commit.listing) <= room:
            listings[commit.commit] = b64encode(commit.listing).decode()
            room -= len(commit.listing)
    return listings


def _row(commit: CommitResult, history: History, listing: str | None) -> dict[str, Any]:
    declared = commit.declaration
    return {
        "id": commit.commit,
        "date": commit.day.isoformat(),
        "rebased": figures.rebase_notice(commit, history),
        "subject": printable(commit.subject),
        # As in the tables by author, a flag is not put beside a name unless the user asks for that.
        "author": printable(commit.author) if commit.origin != INFERRED or history.inferred_authors else "",
        "origin": commit.origin,
        "agents": printable(declared.agent) if declared else "",
        "evidence": [printable(it) for it in declared.evidence] if declared else [],
        "verdict": commit.verdict,
        "reason": commit.reason,
        "tail": commit.human_tail,
        "lines": commit.lines,
        "listing": listing,
    }
