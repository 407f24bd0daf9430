"""What every report of a scan says about its verdicts."""

from collections import Counter

from aicd.core.decisions import LIKELY_HUMAN, LIKELY_MACHINE, SKIPPED, UNCERTAIN
from aicd.output.text import printable
from aicd.scan.judging.rollup import by_submission, skip_counts
from aicd.scan.results import FileResult, Scan

LEADS = (
    "Verdicts are leads, never proof. People's own code is sometimes flagged, and a model's code often isn't. "
    "Read the code and talk to its author before you conclude anything."
)
_MAX_DECLARED = 10
STRONGEST_FIRST = (LIKELY_MACHINE, UNCERTAIN, LIKELY_HUMAN, SKIPPED)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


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
    return "\n".join([*lines, *declarations(scan), LEADS])


def declarations(scan: Scan) -> list[str]:
    """What a change's commits say about agents: a heading, and then a line for each of the first few commits."""
    if not scan.declared:
        return [] if scan.declared is None else ["Declared: nothing in this change names a coding agent."]
    agents = ", ".join(dict.fromkeys(it.agent for it in scan.declared))
    lines = [f"  {it.commit[:10] or 'patch'} ({it.role}): {it.evidence[0]}" for it in scan.declared[:_MAX_DECLARED]]
    return [printable(it) for it in (f"Declared: {agents}, in {counted(len(scan.declared), 'commit')}.", *lines)]


def strength(file: FileResult) -> tuple[int, bool, float]:
    """A key that sorts the strongest leads first."""
    return STRONGEST_FIRST.index(file.verdict), not file.spans, -(file.score or 0)


def false_flags(scan: Scan) -> str:
    """The false-positive rate, and what it comes to in a batch of this size."""
    limit, measured = scan.false_positive_limit, scan.measured
    if limit is None:
        return "This detector has no calibrated threshold, so it gives scores and flags nothing."
    if measured:
        rate = measured.false_positive_rate
        text = (
            f"The measured false-positive rate is {rate:.2%}, on {measured.human_rows:,} human samples that the "
            f"detector never saw; it flagged {measured.recall:.0%} of {measured.other_rows:,} others. "
        )
    else:
        rate, text = limit, f"This detector's false-positive rate is set to {limit:.2%}, and was not measured. "
    if judged := sum(file.verdict != SKIPPED for file in scan.files):
        # A test that happened to find no false flag doesn't show that there are none.
        expected = _about(rate * judged) if rate else f"up to {_about(limit * judged)}"
        text += f"If people wrote all of this, expect {expected} false flags in {counted(judged, 'judged file')}"
        if (submissions := sum(it.verdict != SKIPPED for it in by_submission(scan))) > 1:
            text += f", and up to {_about(limit * submissions)} in {submissions:,} submissions"
        text += ". "
    return f"{text}Code unlike the detector's training data can be flagged more often."


def _about(count: float) -> str:
    return f"about {count:,.0f}" if count >= 10 else f"about {count:.2g}"
