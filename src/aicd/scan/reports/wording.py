"""What every report of a scan says about its verdicts."""

from collections import Counter
from collections.abc import Iterator

from aicd.core.decisions import SKIPPED
from aicd.output.text import about, counted, printable
from aicd.scan.decide.results import STRONGEST_FIRST, FileResult, skip_counts
from aicd.scan.reports.comparisons import comparisons
from aicd.scan.results import Scan, strongest_files
from aicd.scan.values.findings import Finding, Match, quotation

LEADS = (
    "Verdicts are leads, never proof. People's own code is sometimes flagged, and a model's code often isn't. "
    "Read the code and talk to its author before you conclude anything."
)
ALIKE = "A match shows that code is alike, not why: it may come from a lecture, a tutorial or pair work."
_MAX_DECLARED = 10
_MAX_FOUND = 20


def tally(noun: str, verdicts: list[str]) -> str:
    counts = Counter(verdicts)
    parts = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in STRONGEST_FIRST if counts[verdict])
    return f"{counted(len(verdicts), noun)}: {parts}." if parts else f"No {noun}s."


def summary(scan: Scan) -> str:
    """A few lines for the terminal, when the results themselves go elsewhere."""
    submissions = [it.verdict for it in scan.submissions]
    lines = [tally("submission", submissions)] if submissions else []
    lines.append(tally("file", [file.verdict for file in scan.files]))
    lines += [f"  skipped, {reason}: {count:,}" for reason, count in skip_counts(scan.files)]
    if found := sum(any(it.label for it in file.findings) for file in scan.files):
        lines.append(f"Found evidence, such as a match or text left from a chat, in {counted(found, 'file')}.")
    if scan.shared:
        lines.append("Code that most of the class shares was left out of the scores. The results show it.")
    return "\n".join([*lines, *declarations(scan), *comparisons(scan), LEADS])


def declarations(scan: Scan) -> list[str]:
    """What a change's commits say about agents: a heading, and then a line for each of the first few commits."""
    if not scan.declared:
        return [] if scan.declared is None else ["Declared: nothing in this change names a coding agent."]
    agents = ", ".join(dict.fromkeys(it.agent for it in scan.declared))
    lines = [f"  {it.source} ({it.role}): {it.evidence[0]}" for it in scan.declared[:_MAX_DECLARED]]
    return [printable(it) for it in (f"Declared: {agents}, in {counted(len(scan.declared), 'message')}.", *lines)]


def findings(scan: Scan) -> list[str]:
    """A line for each of the first few findings, and for the code that most of a class shares."""
    told = sorted(_told_once(scan), key=lambda pair: not pair[1].points_to_a_model)
    found = [f"  {file.path}{_detail(it)}" for file, it in told]
    more = [f"  and {len(found) - _MAX_FOUND:,} more, in the html, csv and jsonl formats"] * (len(found) > _MAX_FOUND)
    more += [f"  {ALIKE}"] * any(isinstance(it, Match) for _, it in told)
    shared = [
        f"  `{quotation(it.lines[0])}` and on, {counted(len(it.lines), 'line')}: {it.description}" for it in scan.shared
    ]
    lines = ["Found:", *found[:_MAX_FOUND], *more] * bool(found) + ["Shared code:", *shared[:_MAX_FOUND]] * bool(shared)
    return list(map(printable, lines))


def _told_once(scan: Scan) -> Iterator[tuple[FileResult, Finding]]:
    """Yield the findings to list. A match between two files is told from one side only."""
    pairs = set()
    for file in strongest_files(scan):
        for it in file.findings:
            if isinstance(it, Match):
                if (pair := (it.kind, frozenset((file.path, it.passages[0].other.document.path)))) in pairs:
                    continue
                pairs.add(pair)
            if it.label:
                yield file, it


def _detail(finding: Finding) -> str:
    if isinstance(finding, Match):
        return f": {finding.description} ({finding.other})"
    where = f", {finding.place.where}" if finding.place.lines else ""
    return f"{where}: {finding.description}" + (f" `{finding.quote}`" if finding.quote else "")


def false_flags(scan: Scan) -> str:
    """Say how often people's code is flagged, if that was measured on work of this kind."""
    limit, measured, comparison = scan.false_positive_limit, scan.measured, scan.comparison
    if comparison and comparison.is_calibrated:
        size = len(comparison.scores)
        return (
            f"On average, at most {comparison.limit * 100:g}% of honest submissions like the reference are flagged. "
            f"If people wrote all of this, expect up to {about(comparison.limit * size)} false flags in "
            f"{counted(size, 'submission')}."
        )
    if limit is None:
        return "This detector has no calibrated threshold, so it gives scores and flags nothing."
    if scan.submissions:
        unknown = "Nobody has measured how often honest work on this assignment is flagged"
        if comparison and comparison.is_class:
            return f"{unknown}. Someone comes first in an honest class too."
        return f"{unknown}, and some assignments make honest work score high. Scan the whole class to allow for that."
    if measured:
        rate = measured.false_positive_rate
        caught = " and ".join(f"{recall:.0%} of {kind}" for kind, recall in measured.recall_on.items())
        text = (
            f"The measured false-positive rate is {rate:.2%}, on {measured.human_rows:,} human samples that the "
            f"detector never saw; it flagged {caught or f'{measured.recall:.0%} of {measured.other_rows:,} others'}. "
        )
    else:
        rate, text = limit, f"This detector's false-positive rate is set to {limit:.2%}, and was not measured. "
    if judged := sum(file.verdict != SKIPPED for file in scan.files):
        # A test that happened to find no false flag doesn't show that there are none.
        expected = about(rate * judged) if rate else f"up to {about(limit * judged)}"
        text += f"If people wrote all of this, expect {expected} false flags in {counted(judged, 'judged file')}"
        text += ". That is an average: one author's files tend to be flagged together. " if judged > 1 else ". "
    return f"{text}Code unlike the detector's training data can be flagged more often."
