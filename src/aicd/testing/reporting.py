"""Checks for a report format."""

import io
from contextlib import redirect_stdout

import attrs

from aicd.core.decisions import LIKELY_HUMAN, LIKELY_MACHINE, SKIPPED, UNCERTAIN
from aicd.scan.decide.decision import decide
from aicd.scan.reports.formats import Format, suffix_problem
from aicd.scan.results import Scan
from aicd.scan.score.files import Scored, Span
from aicd.scan.score.scoring import Score
from aicd.scan.values.documents import documents_of
from aicd.scan.values.findings import Finding, Place
from aicd.testing.common import require
from aicd.testing.finding import make_assignment

_LINES = 40
_LIMIT = 0.01
_SCORES = (Score(0.99, LIKELY_MACHINE, 1e-4), Score(0.6, UNCERTAIN, 0.03), Score(0.1, LIKELY_HUMAN, 0.6), None)


def sample_scan(file_name: str = "main.py", *, is_class: bool = True) -> Scan:
    """Return a made-up scan with a file of each verdict, a span and a finding. No detector runs."""
    code = "".join(f"value_{at} = {at}\n" for at in range(_LINES))
    students = make_assignment({f"student-0{at + 1}/{file_name}": code for at in range(len(_SCORES))}).submissions
    documents = [it if is_class else attrs.evolve(it, submission=None) for it in documents_of(students)]
    scored = [
        Scored(document, score, lines=_LINES) if score else Scored(document, note=f"{SKIPPED} for this sample")
        for document, score in zip(documents, _SCORES, strict=True)
    ]
    scored[0] = attrs.evolve(scored[0], spans=(Span(1, _LINES, 0.99),), flagged_lines=_LINES)
    place = Place(documents[1], range(1))
    finding = Finding(kind="sample", label="a sample", description="It is a sample.", place=place, quote=place.code[0])
    decision = decide(scored, [finding], _LIMIT)
    return Scan(
        subject="sample",
        files=decision.files,
        submissions=decision.submissions,
        detector="sample",
        false_positive_limit=_LIMIT,
        measured=None,
    )


def has_valid_suffixes(output_format: Format) -> None:
    problem = suffix_problem(output_format)
    require(not problem, f"It {problem}")


def reports_the_flagged_file(output_format: Format) -> None:
    for scan in (sample_scan(), sample_scan(is_class=False)):
        require("student-01" in _written(output_format, scan), "It names neither the flagged file nor its submission.")


def writes_only_to_its_file(output_format: Format) -> None:
    with redirect_stdout(io.StringIO()) as printed:
        _written(output_format, sample_scan())
    require(not printed.getvalue(), "It prints to standard output. Write to `out`.")


def takes_odd_scans(output_format: Format) -> None:
    """Check that it handles a scan with no files, a detector with no threshold, and a file with no text."""
    scan = sample_scan(is_class=False)
    bare = [attrs.evolve(it, document=attrs.evolve(it.document, lines=[]), findings=()) for it in scan.files]
    _written(output_format, attrs.evolve(scan, files=[]))
    _written(output_format, attrs.evolve(scan, files=bare, false_positive_limit=None, is_change=True))


def escapes_control_characters(output_format: Format) -> None:
    text = _written(output_format, sample_scan("\x1b[2Jé\udcff.py", is_class=False))
    require(
        "\x1b[2J" not in text, "It writes control characters from a file's name. Escape them with `aicd.printable`."
    )


def _written(output_format: Format, scan: Scan) -> str:
    output_format.write(scan, out := io.StringIO())
    return out.getvalue()
