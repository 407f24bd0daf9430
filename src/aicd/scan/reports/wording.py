"""What every report of a scan says about its verdicts."""

from collections import Counter
from collections.abc import Iterator

from aicd.core.decisions import SKIPPED
from aicd.output.text import about, counted, printable
from aicd.scan.find.results import Match, Residue, SharedCode, quotation
from aicd.scan.reports.comparisons import comparisons
from aicd.scan.results import FileResult, Finding, Scan
from aicd.scan.score.found_kinds import points_to_a_model
from aicd.scan.score.rollup import STRONGEST_FIRST, by_submission, skip_counts, strongest_files

LEADS = (
    "Verdicts are leads, never proof. People's own code is sometimes flagged, and a model's code often isn't. "
    "Read the code and talk to its author before you conclude anything."
)
ALIKE = "A match shows that code is alike, not why: it may come from a lecture, a tutorial or pair work."
_MAX_DECLARED = 10
_MAX_FOUND = 20


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def tally(noun: str, verdicts: list[str]) -> str:
    counts = Counter(verdicts)
    parts = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in STRONGEST_FIRST if counts[verdict])
    return f"{counted(len(verdicts), noun)}: {parts}." if parts else f"No {noun}s."


def summary(scan: Scan) -> str:
    """A few lines for the terminal, when the results themselves go elsewhere."""
    submissions = [it.verdict for it in by_submission(scan)]
    lines = [tally("submission", submissions)] if submissions else []
    lines.append(tally("file", [file.verdict for file in scan.files]))
    lines += [f"  skipped, {reason}: {count:,}" for reason, count in skip_counts(scan.files)]
    if found := sum(any(not isinstance(it, SharedCode) for it in file.findings) for file in scan.files):
        lines.append(f"Found evidence, such as a match or chat residue, in {counted(found, 'file')}.")
    if scan.shared:
        lines.append("Code that most of the class shares was left out of the scores. The results show it.")
    return "\n".join([*lines, *declarations(scan), *comparisons(scan), LEADS])


def declarations(scan: Scan) -> list[str]:
    """What a change's commits say about agents: a heading, and then a line for each of the first few commits."""
    if not scan.declared:
        return [] if scan.declared is None else ["Declared: nothing in this change names a coding agent."]
    agents = ", ".join(dict.fromkeys(it.agent for it in scan.declared))
    lines = [f"  {it.commit[:10] or 'patch'} ({it.role}): {it.evidence[0]}" for it in scan.declared[:_MAX_DECLARED]]
    return [printable(it) for it in (f"Declared: {agents}, in {counted(len(scan.declared), 'commit')}.", *lines)]


def findings(scan: Scan) -> list[str]:
    """A line for each of the first few findings, and for the code that most of a class shares."""
    told = sorted(_told_once(scan), key=lambda pair: not points_to_a_model(pair[1]))
    found = [f"  {file.path}{_detail(it)}" for file, it in told]
    more = [f"  and {len(found) - _MAX_FOUND:,} more, in the html, csv and jsonl formats"] * (len(found) > _MAX_FOUND)
    more += [f"  {ALIKE}"] * any(isinstance(it, Match) for _, it in told)
    shared = [
        f"  `{quotation(it.lines[0])}` and on, {counted(len(it.lines), 'line')}: {it.description}" for it in scan.shared
    ]
    lines = ["Found:", *found[:_MAX_FOUND], *more] * bool(found) + ["Shared code:", *shared[:_MAX_FOUND]] * bool(shared)
    return list(map(printable, lines))


def _told_once(scan: Scan) -> Iterator[tuple[FileResult, Finding]]:
    """A match is told from one side only, and in one of its files."""
    pairs = set()
    for file in strongest_files(scan):
        for it in file.findings:
            if isinstance(it, Match):
                if (pair := (it.kind, frozenset((it.submission, it.other)))) in pairs:
                    continue
                pairs.add(pair)
            if not isinstance(it, SharedCode):
                yield file, it


def _detail(finding: Finding) -> str:
    if isinstance(finding, Residue):
        return f", {finding.place.where}: {finding.description}" + (f" `{finding.quote}`" if finding.quote else "")
    return f": {finding.description}" + (f" ({finding.other})" if isinstance(finding, Match) else "")


def false_flags(scan: Scan) -> str:
    """The false-positive rate, and what it comes to in a batch of this size. A case file counts its whole class."""
    limit, measured, cohort = scan.false_positive_limit, scan.measured, scan.cohort
    if limit is None:
        return "This detector has no calibrated threshold, so it gives scores and flags nothing."
    submissions = len(cohort.scores) if cohort else 0
    if cohort and cohort.is_calibrated:
        if cohort.threshold is None:
            return "With so small a reference, no verdict is stronger than uncertain."
        return (
            f"On average, at most {limit * 100:g}% of honest submissions like the reference are flagged. "
            f"If people wrote all of this, expect up to {about(limit * submissions)} false flags in "
            f"{counted(submissions, 'submission')}."
        )
    if measured:
        rate = measured.false_positive_rate
        caught = " and ".join(f"{recall:.0%} of {kind}" for kind, recall in measured.recall_on.items())
        text = (
            f"The measured false-positive rate is {rate:.2%}, on {measured.human_rows:,} human samples that the "
            f"detector never saw; it flagged {caught or f'{measured.recall:.0%} of {measured.other_rows:,} others'}. "
        )
    else:
        rate, text = limit, f"This detector's false-positive rate is set to {limit:.2%}, and was not measured. "
    if judged := cohort.judged_files if cohort else sum(file.verdict != SKIPPED for file in scan.files):
        # A test that happened to find no false flag doesn't show that there are none.
        expected = about(rate * judged) if rate else f"up to {about(limit * judged)}"
        text += f"If people wrote all of this, expect {expected} false flags in {counted(judged, 'judged file')}"
        if submissions > 1:
            text += f", and up to {about(limit * submissions)} in {submissions:,} submissions"
        text += ". That is an average: one author's files tend to be flagged together. " if judged > 1 else ". "
    return f"{text}Code unlike the detector's training data can be flagged more often."
