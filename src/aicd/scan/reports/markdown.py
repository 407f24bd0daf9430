"""A scan as a short summary for a job's page or a comment, which the code's author may well read."""

import re
from typing import TextIO

from aicd.core.decisions import LIKELY_HUMAN, LIKELY_MACHINE, SKIPPED, UNCERTAIN
from aicd.output.text import counted, figure, printable
from aicd.scan.decide.results import FileResult, strength
from aicd.scan.reports.wording import LEADS, false_flags, findings, tally
from aicd.scan.results import Scan, overall

# With these, the summary stays within the 65,536 characters of a comment on GitHub.
_MAX_ROWS = 25
_LONGEST_TEXT = 200
_MAX_SPANS = 5

_FINDINGS = {
    LIKELY_MACHINE: "Some of this code resembles what a model writes.",
    UNCERTAIN: "The detector can't tell who wrote this code. That is common, and counts against nobody.",
    LIKELY_HUMAN: "This code does not look machine-written.",
    SKIPPED: "There was not enough code to judge.",
}
_REQUEST = (
    "If a model helped, please say so in a commit, for example with a line `Assisted-by: NAME_OF_THE_TOOL`. "
    "If none did, please tell the maintainers: the detector is sometimes wrong."
)


def write_markdown(scan: Scan, out: TextIO) -> None:
    whole, flagged = (
        overall(scan),
        sorted((file for file in scan.files if file.spans or file.verdict == LIKELY_MACHINE), key=strength),
    )
    declared = [
        f"- {_code(it.commit[:10]) if it.commit else 'The patch'} names {_code(it.agent)}: {_code(it.evidence[0])}"
        for it in scan.declared or ()
    ]
    blocks = [f"### aicd: {_code(scan.subject)}"]
    if declared:
        blocks += ["**Declared.** Thank you for saying that a model took part.", _some(declared)]
    elif scan.declared is not None:
        blocks.append("**Declared.** Nothing in this change names a coding agent.")
    if found := [f"- {_code(line.strip())}" for line in findings(scan) if line.startswith(" ")]:
        blocks += ["**Found.** These passages may be worth a look.", _some(found)]
    finding = f"**Inferred: {whole.verdict}.** {_FINDINGS[whole.verdict]}"
    blocks.append(f"{finding} {_REQUEST}" if whole.verdict == LIKELY_MACHINE and scan.declared == () else finding)
    blocks.append(tally("file", [file.verdict for file in scan.files]))
    if flagged:
        blocks.append(_some([_flagged(file) for file in flagged]))
    if unjudged := [f"- {_code(file.path)}: {_code(str(file.reason))}" for file in scan.files if file.unjudged]:
        blocks += ["These files could not be judged, which says nothing of who wrote them:", _some(unjudged)]
    notice = [_code(scan.notice)] if scan.notice else []
    out.write("\n\n".join([*blocks, *notice, f"<sub>{LEADS} {false_flags(scan)}</sub>"]) + "\n")


def _flagged(file: FileResult) -> str:
    spans = ", ".join(map(str, file.spans[:_MAX_SPANS])) + " and more" * (len(file.spans) > _MAX_SPANS)
    lines = f", lines {spans}" if spans else ""
    declared = f", declared as {_code(file.declared)}" if file.declared else ""
    return f"- {_code(file.path)}: {file.verdict}, score {figure(file.score)}{lines}{declared}"


def _some(rows: list[str]) -> str:
    more = [f"- and {counted(len(rows) - _MAX_ROWS, 'more row')}"] * (len(rows) > _MAX_ROWS)
    return "\n".join(rows[:_MAX_ROWS] + more)


def _code(text: str) -> str:
    """A code span, in which a name can't become a link, an image, a mention or HTML."""
    text = printable(text)
    text = text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}..."
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text or not text.strip() else f"`{text}`"
