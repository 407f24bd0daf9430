"""Helpers for the templates of the scan page and the case file."""

import platform
from collections.abc import Iterator, Sequence
from datetime import datetime
from importlib.metadata import version
from typing import NamedTuple
from urllib.parse import urlencode

from markupsafe import Markup

from aicd.output.text import printable
from aicd.scan.compare.results import Comparison
from aicd.scan.decide.results import FileResult
from aicd.scan.explain.questions import questions_about as questions_about
from aicd.scan.reports.side_by_side import WORD
from aicd.scan.reports.side_by_side import side_by_side as side_by_side
from aicd.scan.reports.wording import ONLY_THE_SCORE as ONLY_THE_SCORE
from aicd.scan.reports.wording import sentence as sentence
from aicd.scan.results import Scan
from aicd.scan.values.documents import Document
from aicd.scan.values.findings import Finding, Match, Place

_GOLDEN_RATIO = 0.618034


class Dot(NamedTuple):
    score: float
    height: float
    """A vertical offset from 0 to 1, which only keeps the dots apart."""
    name: str | None


class Line(NamedTuple):
    number: str
    text: str
    kind: str = ""


def plot_rows(comparison: Comparison) -> dict[str, list[Dot]]:
    """Return the dots of each row of the score plot. In a case file, only the student's own dot has a name."""
    names: dict[float, list[str]] = {}
    for name, standing in comparison.standings.items():
        names.setdefault(standing.score, []).append(name)
    rows = {
        "Class": comparison.scores,
        "Reference": comparison.reference.scores,
        "AI answers": comparison.answers.scores,
    }
    return {
        title: [
            Dot(
                score,
                (0.5 + at * _GOLDEN_RATIO) % 1,
                names[score].pop() if title == "Class" and names.get(score) else None,
            )
            for at, score in enumerate(scores)
        ]
        for title, scores in rows.items()
        if scores
    }


def link_to(submission: str) -> str:
    return "#" + urlencode({"view": "files", "of": "submissions", "name": printable(submission)})


def link_to_file(path: str) -> str:
    return "#" + urlencode({"view": "files", "file": printable(path)})


def residue_in(files: Sequence[FileResult]) -> list[Finding]:
    return [
        it
        for file in files
        for it in file.findings
        if it.label and not isinstance(it, Match) and "commit" not in it.details
    ]


def matches_in(files: Sequence[FileResult]) -> list[Match]:
    """Return the matches in these files. A match appears once for each file that has a passage of it."""
    return [it for file in files for it in file.findings if isinstance(it, Match)]


def lines_at(place: Place) -> Iterator[Line]:
    document = place.document
    return (Line(str(document.place(at)[1]), _visible(document.lines[at])) for at in place.lines)


def marked(line: str, words: Sequence[str]) -> Markup:
    """Escape a line of code, and mark these words in it."""
    return Markup().join(
        Markup("<mark>{}</mark>").format(it) if it in words else it for it in WORD.split(_visible(line))
    )


def lines_of(file: FileResult) -> Iterator[Line]:
    """Yield all of a file's lines for display, with a heading for each notebook cell."""
    judged, last_cell = set(file.document.judged if file.lines else ()), None
    flagged = {(span.cell, number) for span in file.spans for number in range(span.start_line, span.end_line + 1)}
    for at, text in enumerate(file.document.lines):
        cell, number = place = file.document.place(at)
        if cell != last_cell:
            yield Line("", f"Cell {cell}", "cell")
        last_cell = cell
        kind = "flagged" if place in flagged else "unjudged" if judged and at not in judged else ""
        yield Line(str(number), _visible(text), kind)


def where(document: Document, position: int) -> str:
    return Place(document, range(position, position + 1)).where


def with_code(text: str) -> Markup:
    """Escape a sentence, and set what lies between its first and last backtick as code."""
    before, _, rest = _visible(text).partition("`")
    code, found, after = rest.rpartition("`")
    return Markup("{}<code>{}</code>{}").format(before, code, after) if found else Markup("{}").format(_visible(text))


def with_quotes(text: str) -> Markup:
    """Escape a sentence, and set each piece between two backticks as code."""
    pieces = _visible(text).split("`")
    if len(pieces) % 2 == 0:
        return with_code(text)
    return Markup().join(Markup("<code>{}</code>" if at % 2 else "{}").format(it) for at, it in enumerate(pieces))


def timeline(scan: Scan, submission: str) -> Markup:
    if submission not in scan.timelines:
        return Markup()
    from aicd.scan.history.reports.timeline import timeline_html

    return timeline_html(scan.timelines[submission])


def date() -> str:
    return datetime.now().astimezone().strftime("%Y-%m-%d at %H:%M %Z")


def css_string(text: str) -> Markup:
    """Quote text for a style sheet. Every character is escaped, so that none can end the string or the sheet."""
    return Markup('"{}"').format("".join(f"\\{ord(it):06x}" for it in printable(text)))


def versions() -> str:
    return f"aicd {version('aicd-detect')}, Python {platform.python_version()}, NumPy {version('numpy')}"


def _visible(line: str) -> str:
    """Escape control and direction marks, which would hide or reorder the code around them."""
    return "\t".join(map(printable, line.split("\t")))
