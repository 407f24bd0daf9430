"""The sentences about verdicts that all reports of a scan share."""

from collections import Counter
from collections.abc import Iterator, Sequence

from aicd.core.decisions import LIKELY_HUMAN, LIKELY_MACHINE, SKIPPED, UNCERTAIN
from aicd.output.text import counted, printable
from aicd.scan.decide.decision import evidence_in
from aicd.scan.decide.results import STRONGEST_FIRST, FileResult, Rollup
from aicd.scan.results import Scan, strongest_files
from aicd.scan.values.findings import Finding, Match, quotation
from aicd.scan.values.rates import MIN_ROWS_FOR_RECALL, flags_in_words, measured_rate

LEADS = (
    "Verdicts are leads, never proof. People's own code is sometimes flagged, and AI-written code often isn't. "
    "Read the code and talk to its author before you conclude anything."
)
ALIKE = "A match shows that code is alike, not why: it may come from a lecture, a tutorial or pair work."
ONLY_THE_SCORE = "No single habit or line stands out, so there is only the score."
IN_WORDS = {
    LIKELY_MACHINE: "strong lead",
    UNCERTAIN: "worth a look",
    LIKELY_HUMAN: "nothing found",
    SKIPPED: "not judged",
}
MATCHING_CODE = "matching code"
_MAX_DECLARED = 10
_MAX_FOUND = 20


def in_words(scan: Scan, it: FileResult | Rollup) -> str:
    """Return a verdict's name in plain words, for people. JSONL and CSV records keep the verdict itself."""
    files = it.members if isinstance(it, Rollup) else [it]
    if it.verdict == LIKELY_HUMAN:
        found = [one for file in files for one in file.findings if one.label]
        if any(isinstance(one, Match) for one in found):
            return MATCHING_CODE
        return "something found" if found else IN_WORDS[it.verdict]
    # If the scores can't separate students, the whole class must not be labelled "worth a look".
    is_open = it.verdict == UNCERTAIN and (scan.high_class or scan.false_positive_limit is None)
    return IN_WORDS[it.verdict] if scan.submissions and (not is_open or evidence_in(files)) else it.verdict


def sentence(reason: str | None) -> str:
    return f"{reason[0].upper()}{reason[1:]}." if reason else ""


def tally(scan: Scan, noun: str, results: Sequence[FileResult | Rollup]) -> str:
    counts = Counter(in_words(scan, it) for it in sorted(results, key=lambda it: STRONGEST_FIRST.index(it.verdict)))
    parts = ", ".join(f"{count:,} {words}" for words, count in counts.items())
    return f"{counted(len(results), noun)}: {parts}." if parts else f"No {noun}s."


def declarations(scan: Scan) -> list[str]:
    """Return lines on what a change declares about agents: a heading, then each of the first few commits."""
    if not scan.declared:
        return [] if scan.declared is None else ["Declared: nothing in this change names a coding agent."]
    agents = ", ".join(dict.fromkeys(it.agent for it in scan.declared))
    lines = [f"  {it.source} ({it.role}): {it.evidence[0]}" for it in scan.declared[:_MAX_DECLARED]]
    return [printable(it) for it in (f"Declared: {agents}, in {counted(len(scan.declared), 'message')}.", *lines)]


def findings(scan: Scan) -> list[str]:
    """Return a line for each of the first few findings, and for the code that most of a class shares."""
    listed = sorted(_findings_to_list(scan), key=lambda pair: not pair[1].points_to_a_model)
    found = [f"  {file.path}{_detail(it)}" for file, it in listed]
    more = [f"  and {len(found) - _MAX_FOUND:,} more, in the html, csv and jsonl formats"] * (len(found) > _MAX_FOUND)
    more += [f"  {ALIKE}"] * any(isinstance(it, Match) for _, it in listed)
    shared = [
        f"  `{quotation(it.lines[0])}` and on, {counted(len(it.lines), 'line')}: {it.description}" for it in scan.shared
    ]
    lines = ["Found:", *found[:_MAX_FOUND], *more] * bool(found) + ["Shared code:", *shared[:_MAX_FOUND]] * bool(shared)
    return list(map(printable, lines))


def _findings_to_list(scan: Scan) -> Iterator[tuple[FileResult, Finding]]:
    """Yield the findings to list. A match between two files is listed from one side only."""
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
    """Return a paragraph on how often human code is flagged, if that was measured on work of this kind."""
    limit, measured, comparison = scan.false_positive_limit, scan.measured, scan.comparison
    if comparison and comparison.is_calibrated:
        size = len(comparison.scores)
        flags = flags_in_words(comparison.limit * size)
        return (
            f"On average, at most {comparison.limit * 100:g}% of honest submissions like the reference are flagged. "
            f"If people wrote all {counted(size, 'submission')}, expect up to {flags}."
        )
    if limit is None:
        return "This detector has no calibrated threshold, so it gives scores and flags nothing."
    if scan.submissions:
        unknown = "Nobody has measured how often honest work on this assignment is flagged"
        if comparison and comparison.is_class:
            return f"{unknown}. Someone comes first in an honest class too."
        return f"{unknown}, and some assignments make honest work score high. Scan the whole class to allow for that."
    if measured and (rate := measured_rate(measured, limit)) is not None:
        caught = " and ".join(f"{recall:.0%} of {kind}" for kind, recall in measured.recall_on.items())
        caught = caught or f"{measured.recall:.0%} of {measured.other_rows:,} others"
        text = (
            f"The measured false-positive rate is {rate:.2%}, on {measured.human_rows:,} human samples that the "
            f"detector never saw{f'; it flagged {caught}' * (measured.other_rows >= MIN_ROWS_FOR_RECALL)}. "
        )
    else:
        rate, text = limit, f"This detector's false-positive rate is set to {limit:.2%}, and was not measured"
        text += f": its test had only {counted(measured.human_rows, 'human sample')}. " if measured else ". "
    if judged := sum(file.verdict != SKIPPED for file in scan.files):
        # A test that happened to find no false flag doesn't show that there are none.
        expected = flags_in_words(rate * judged) if rate else f"up to {flags_in_words(limit * judged)}"
        text += f"If people wrote {f'all {judged:,} judged files' if judged > 1 else 'this'}, expect {expected}"
        text += ". That is an average: one author's files tend to be flagged together. " if judged > 1 else ". "
    return f"{text}Code unlike the detector's training data can be flagged more often."
