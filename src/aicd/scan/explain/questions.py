"""Questions to ask a student about their code. Whoever wrote the code can answer them."""

import re
from collections.abc import Iterator, Mapping, Sequence

from aicd.scan.compare.comments import without_comments
from aicd.scan.decide.results import FileResult
from aicd.scan.explain.reasons import Reason
from aicd.scan.values.findings import Match, Place, quotation

_MAX_QUESTIONS = 6
_ABOUT_A_LINE = {
    re.compile(r"^\W*(?:(?:else )?if|elif|while|unless|guard)\b"): (
        "Which input makes this condition true, and what would go wrong without it?"
    ),
    re.compile(r"^\W*(?:for|foreach)\b|\.(?:map|filter|reduce|forEach|each)\b"): (
        "For a small input of your choice, which values does this go through, and in what order?"
    ),
    re.compile(r"^\W*return\b\s*\w"): "What does this give back for the smallest possible input, and who uses it?",
}


def questions_about(strongest_first: Sequence[FileResult], reasons: Mapping[str, Sequence[Reason]]) -> list[str]:
    """Return questions about the findings, then about the most AI-like lines, then about changing the code."""
    found = list(_about_findings(strongest_first))[:2]
    judged = [file for file in strongest_first if file.lines]
    about_code = [
        question for file in judged[:_MAX_QUESTIONS] for question in _about_code(file, reasons.get(file.path, ()))
    ]
    last = "Change one requirement of the assignment. Which lines would you edit, and can you do it now?"
    return [*[*found, *about_code][: _MAX_QUESTIONS - 1], last]


def _about_findings(files: Sequence[FileResult]) -> Iterator[str]:
    asked = set()
    for finding in (it for file in files for it in file.findings if it.label):
        if finding.kind in asked:
            continue
        asked.add(finding.kind)
        if finding.quote:
            yield f"{_named(finding.place)}: `{finding.quote}`. Where did this come from?"
        elif isinstance(finding, Match) and finding.passages:
            place = max((it.own for it in finding.passages), key=lambda it: len(it.lines))
            yield f"{_named(place)}: how did you arrive at this, and did you use any source or work with anyone?"


def _about_code(file: FileResult, reasons: Sequence[Reason]) -> Iterator[str]:
    document = file.document
    pointed = [it.line for it in reasons if it.is_for_model]
    # Longer lines have more to explain.
    order = dict.fromkeys([*pointed, *sorted(document.judged, key=lambda at: -len(document.lines[at].strip()))])
    statements = {at: code for at in order if (code := without_comments(document.lines[at], document.language).strip())}

    def asked(at: int, question: str) -> str:
        return f"{_named(Place(document, range(at, at + 1)))}: `{quotation(statements.pop(at))}`. {question}"

    if (first := next((at for at, code in statements.items() if "(" in code or "=" in code), None)) is not None:
        yield asked(first, "What does each part of this do, and how else could you have written it?")
    for pattern, question in _ABOUT_A_LINE.items():
        if (at := next((at for at, code in statements.items() if pattern.search(code)), None)) is not None:
            yield asked(at, question)


def _named(place: Place) -> str:
    return f"{place.document.path.rpartition('/')[2]}, {place.where}"
