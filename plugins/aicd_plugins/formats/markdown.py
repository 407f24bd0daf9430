import re
from collections.abc import Iterator
from typing import TextIO

import attrs

from aicd import LIKELY_HUMAN, LIKELY_MACHINE, SKIPPED, UNCERTAIN, Format, counted, figure, printable
from aicd.scan import (
    LEADS,
    FileResult,
    Outcome,
    Scan,
    clean_line,
    false_flags,
    findings,
    is_clean,
    overall,
    strength,
    tally,
)

# With these, the summary stays within the 65,536 characters of a comment on GitHub.
_MAX_ROWS = 25
_LONGEST_TEXT = 200
_MAX_SPANS = 5

_FINDINGS = {
    LIKELY_MACHINE: "Some of this code looks machine-written.",
    UNCERTAIN: "The detector can't tell who wrote this code, which is not evidence against its author.",
    LIKELY_HUMAN: "This code does not look machine-written.",
    SKIPPED: "There was not enough code to judge.",
}


@attrs.define(kw_only=True, slots=False)
class Markdown(Format):
    """Writes a short summary for a CI job's page or a pull request comment, which the code's author may read."""

    suffixes = (".md",)

    def write(self, scan: Scan, out: TextIO) -> None:
        if is_clean(scan):
            out.write(f"{clean_line(scan)}\n")
            return
        outcome = scan.outcome
        blocks = _failure(outcome) if outcome and outcome.fails else _report(scan)
        notice = [_code(scan.notice)] if scan.notice else []
        is_scored = overall(scan).verdict in (LIKELY_MACHINE, UNCERTAIN)
        caution = [f"<sub>{LEADS} {false_flags(scan)}</sub>"] if is_scored or not scan.is_change else []
        out.write("\n\n".join([f"### aicd: {_code(scan.subject)}", *blocks, *notice, *caution]) + "\n")


def _failure(outcome: Outcome) -> Iterator[str]:
    yield f"**The check `{outcome.gate}` fails.** {outcome.remark}".strip()
    for problem in outcome.problems:
        yield problem.summary
        yield _some([f"- {_code(line)}" for line in problem.evidence])
        yield f"**What you can do.** {problem.advice}"


def _report(scan: Scan) -> Iterator[str]:
    if scan.outcome:
        yield f"**The check `{scan.outcome.gate}` passes:** {scan.outcome.remark}."
    if scan.declared:
        yield "**Declared.** The change names a coding agent."
        yield _some([f"- {_code(it.source)} names {_code(it.agent)}: {_code(it.evidence[0])}" for it in scan.declared])
    if found := [f"- {_code(line.strip())}" for line in findings(scan) if line.startswith(" ")]:
        yield from ["**Found.** These passages may be worth a look.", _some(found)]
    verdict = overall(scan).verdict
    yield f"**Inferred: {verdict}.** {_FINDINGS[verdict]} {tally(scan, 'file', scan.files)}"
    if flagged := sorted((file for file in scan.files if file.spans or file.verdict == LIKELY_MACHINE), key=strength):
        yield _some([_flagged(file) for file in flagged])
    if classed := sorted((file for file in scan.files if file.probabilities), key=strength):
        yield "The detector's probabilities of each class:"
        yield _some([f"- {_code(it.path)}: {_code(f'{it.predicted_class} ({it.likely_classes})')}" for it in classed])
    if unjudged := [f"- {_code(file.path)}: {_code(str(file.reason))}" for file in scan.files if file.unjudged]:
        yield from ["These files could not be judged, which says nothing of who wrote them:", _some(unjudged)]


def _flagged(file: FileResult) -> str:
    spans = ", ".join(map(str, file.spans[:_MAX_SPANS])) + " and more" * (len(file.spans) > _MAX_SPANS)
    lines = f", lines {spans}" if spans else ""
    declared = f", declared as {_code(file.declared)}" if file.declared else ""
    return f"- {_code(file.path)}: {file.verdict}, score {figure(file.score)}{lines}{declared}"


def _some(rows: list[str]) -> str:
    more = [f"- and {counted(len(rows) - _MAX_ROWS, 'more row')}"] * (len(rows) > _MAX_ROWS)
    return "\n".join(rows[:_MAX_ROWS] + more)


def _code(text: str) -> str:
    """Return the text as a code span, so that it can't become a link, an image, a mention or HTML."""
    text = printable(text)
    text = text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}..."
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text or not text.strip() else f"`{text}`"
