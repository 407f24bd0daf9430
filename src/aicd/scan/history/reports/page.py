"""A history as one page, which needs no script."""

from collections import Counter
from typing import TextIO

from aicd.output.pages import render_page
from aicd.output.text import printable
from aicd.scan.history.reports import figures
from aicd.scan.history.results import ORIGINS, History, Tally

MAX_ROWS = 500
_CHART_MONTHS = 60


def write_page(history: History, out: TextIO) -> None:
    render_page(
        out,
        "aicd.scan.history.reports",
        "history.html",
        history=history,
        declared=[commit for commit in history.commits if commit.declaration],
        figures=figures,
        origins=ORIGINS,
        charted=charted_months,
        printable=printable,
        max_rows=MAX_ROWS,
    )


def charted_months(by_month: Tally) -> Tally:
    """The latest months in order, with the empty ones between them."""
    if not by_month:
        return {}
    first, last = (int(month[:4]) * 12 + int(month[5:]) - 1 for month in (min(by_month), max(by_month)))
    months = (f"{at // 12}-{at % 12 + 1:02}" for at in range(max(first, last + 1 - _CHART_MONTHS), last + 1))
    return {month: by_month.get(month, Counter()) for month in months}
