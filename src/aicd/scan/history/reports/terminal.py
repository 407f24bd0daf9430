"""Print a history as tables in the terminal."""

from contextlib import redirect_stdout
from itertools import islice
from typing import TextIO

from aicd.output.terminal import print_table, say
from aicd.output.text import counted, figure
from aicd.scan.history.reports import figures
from aicd.scan.history.results import ORIGINS, CommitResult, History, Tally

_MAX_ROWS = 12
_SUBJECT_WIDTH = 50


def write_table(history: History, out: TextIO) -> None:
    with redirect_stdout(out):
        say(f"History of {history.name} ({history.scope})", "bold")
        say()
        _print_declared([commit for commit in history.commits if commit.declaration])
        _print_leads(figures.leads(history), history)
        _print_tally("commits by month", dict(reversed(figures.commits_by_month(history).items())))
        _print_tally("commits by agent", figures.commits_by_agent(history))
        if lines := history.lines:
            _print_tally("today's lines by folder", figures.largest_first(lines.by_folder))
            _print_tally("today's lines by month", dict(sorted(lines.by_month.items(), reverse=True)))
            _print_tally("today's lines by agent", figures.largest_first(lines.by_agent))
            _print_tally("today's lines by author", figures.declared_first(lines.by_author))
        else:
            _print_tally("commits by author", figures.commits_by_author(history))
        say(figures.AUTHORS_SHOWN if history.inferred_authors else figures.AUTHORS_WITHHELD)
        say()
        _print_overview(history)
        if lines and lines.total:
            say(figures.answer(lines), "bold")
        say(figures.headline(history), "bold")
        say(f"Older than the models means written before {history.human_before}. {figures.false_flags(history)}")
        say(figures.LEADS)
        for warning in figures.warnings(history):
            say(warning, "yellow")


def _print_declared(commits: list[CommitResult]) -> None:
    rows = [
        [*_commit_cells(it), it.declaration.agent, it.declaration.role, f"{it.lines:,}", figure(it.score)]
        for it in commits[:_MAX_ROWS]
        if it.declaration
    ]
    _print_rows(["declared", "date", "subject", "agent", "role", "new lines", "score"], rows, len(commits), 5)


def _print_leads(commits: list[CommitResult], history: History) -> None:
    rows = [[*_commit_cells(it), f"{it.lines:,}", figure(it.score)] for it in commits[:_MAX_ROWS]]
    for row, commit in zip(rows, commits, strict=False):
        row[1] += " (rebased)" * bool(figures.rebase_notice(commit, history))
    _print_rows(["inferred", "date", "subject", "new lines", "score"], rows, len(commits), 3)


def _commit_cells(commit: CommitResult) -> list[str]:
    subject = commit.subject if len(commit.subject) <= _SUBJECT_WIDTH else f"{commit.subject[: _SUBJECT_WIDTH - 3]}..."
    return [commit.commit[:10], commit.day.isoformat(), subject]


def _print_tally(title: str, tally: Tally) -> None:
    origins = figures.origins_in(tally.values())
    rows = [
        [name, f"{counts.total():,}", *(figures.share(counts, origin) for origin in origins)]
        for name, counts in islice(tally.items(), _MAX_ROWS)
    ]
    _print_rows([title, "all", *origins], rows, len(tally), 1)


def _print_rows(headers: list[str], rows: list[list[str]], count: int, text_columns: int) -> None:
    more = [[f"({counted(count - len(rows), 'more row')})", *[""] * (len(headers) - 1)]] * (count > len(rows))
    if rows:
        print_table(headers, rows + more, text_columns=text_columns)


def _print_overview(history: History) -> None:
    columns = figures.overview(history)
    rows = [
        [ORIGINS[origin], *(cell for it in columns.values() for cell in (f"{it[origin]:,}", figures.share(it, origin)))]
        for origin in figures.origins_in(columns.values())
    ]
    _print_rows(["origin", *(header for name in columns for header in (name, "share"))], rows, len(rows), 1)
