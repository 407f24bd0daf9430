"""Build the opening of a report: whom to talk to, and why."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from aicd.core.decisions import LIKELY_HUMAN, LIKELY_MACHINE, SKIPPED, UNCERTAIN
from aicd.output.text import counted, listed, printable
from aicd.scan.decide.decision import evidence_in
from aicd.scan.decide.results import FileResult, Rollup, skip_counts
from aicd.scan.find.pairs import clusters
from aicd.scan.reports.comparisons import comparisons
from aicd.scan.reports.wording import IN_WORDS, LEADS, ONLY_THE_SCORE, declarations, in_words, sentence, tally
from aicd.scan.results import Scan, strongest_files
from aicd.scan.values.findings import Finding, Match, Place

_MAX_LEADS, _MAX_NAMED, _MAX_REASONS = 15, 3, 2


class Lead(NamedTuple):
    name: str
    """The name of a submission, or the path of a project's file."""
    reason: str
    checks: list[str]
    """Sentences that a reader can check in the code. Code within them stands between backticks."""


class Opening(NamedTuple):
    headline: str
    leads: list[Lead]
    """The strong leads and the submissions with found evidence, by rank. In a project, the files with such evidence."""
    groups: Sequence[tuple[str, ...]]
    """The classmates that matching code links."""
    rest: str
    """A sentence on the leads and groups that there was no room for."""


def opening_of(scan: Scan) -> Opening:
    groups = clusters(scan.pairs)
    if len(scan.submissions) > 1:
        first = [it for it in scan.submissions if it.verdict == LIKELY_MACHINE or evidence_in(it.members)]
        headline = _of_class(scan, [name for group in groups for name in group])
        leads = [Lead(it.name, sentence(it.reason), checks_of(scan, it)) for it in first]
    else:
        leads = [Lead(it.path, "", list(_found_in([it]))) for it in strongest_files(scan) if evidence_in([it])]
        headline = _of_files(scan, len(leads))
    more = len(leads[_MAX_LEADS:]) + sum(map(len, groups[_MAX_LEADS:]))
    rest = f"The table below has {more:,} more of these." if more else ""
    return Opening(headline, leads[:_MAX_LEADS], groups[:_MAX_LEADS], rest)


def summary(scan: Scan) -> str:
    """Return a few lines for the terminal, when the results themselves go elsewhere."""
    lines = [
        printable(opening_of(scan).headline),
        *[tally(scan, "submission", scan.submissions)] * bool(scan.submissions),
    ]
    lines.append(tally(scan, "file", scan.files))
    lines += [f"  skipped, {reason}: {count:,}" for reason, count in skip_counts(scan.files)]
    if scan.shared:
        lines.append("Code that most of the class shares was left out of the scores. The results show it.")
    return "\n".join([*lines, *declarations(scan), *comparisons(scan), LEADS])


def checks_of(scan: Scan, submission: Rollup) -> list[str]:
    """Return sentences on what was found or declared in a submission, and on what else in it points to AI."""
    found = list(_found_in(submission.members))
    explained = [it for it in submission.members if it.path in scan.reasons]
    if submission.verdict in (LIKELY_HUMAN, SKIPPED) or evidence_in(submission.members) or not explained:
        return found
    reasons = [
        f"{_where(Place(file.document, range(it.line, it.line + 1)))}: {it.text}"
        for file in sorted(explained, key=lambda it: (it.verdict != submission.verdict, -it.lines))
        for it in scan.reasons[file.path]
        if it.is_for_model
    ]
    return found + (reasons[:_MAX_REASONS] or [ONLY_THE_SCORE])


def _of_class(scan: Scan, sharing: Sequence[str]) -> str:
    """Return a headline in the words and the order of the table's verdicts."""
    size = counted(len(scan.submissions), "submission")
    words = [in_words(scan, it) for it in scan.submissions]
    strong = [it.name for it in scan.submissions if it.verdict == LIKELY_MACHINE]
    sentences = [f"Talk to {_named(strong)} first."] if strong else []
    if doubtful := words.count(IN_WORDS[UNCERTAIN]):
        count = f"{doubtful:,} more" if strong else f"There is no strong lead, but {doubtful:,} of {size}"
        sentences.append(f"{count} {'is' if doubtful == 1 else 'are'} worth a look.")
    if UNCERTAIN in words:
        sentences.append(f"The scores can't settle {'the rest of ' * bool(sentences)}this class.")
    if sharing:
        sentences.append(f"Ask {_named(sharing)} about matching code.")
    judged = sum(it.verdict != SKIPPED for it in scan.submissions)
    nothing = f"Nothing was found in {counted(judged, 'judged submission')}. That doesn't rule out AI use."
    return " ".join(sentences) or (nothing if judged else f"None of the {size} could be judged.")


def _of_files(scan: Scan, found: int) -> str:
    prefix = f"Signs of AI that you can check were found in {counted(found, 'file')}. " if found else ""
    if not (judged := sum(it.verdict != SKIPPED for it in scan.files)):
        return f"{prefix}There is nothing to score."
    if scan.false_positive_limit is None:
        return f"{prefix}This detector scores {counted(judged, 'file')}, and flags nothing."
    flagged = sum(it.verdict == LIKELY_MACHINE for it in scan.files)
    return f"{prefix}The detector flags {flagged:,} of {counted(judged, 'judged file')}."


def _found_in(files: Sequence[FileResult]) -> Iterator[str]:
    """Yield a sentence for each kind of finding. Of several matches, the longest stands for all."""
    kinds: dict[str, Finding] = {}
    for it in sorted((it for file in files for it in file.findings if it.label), key=_weight, reverse=True):
        kinds.setdefault(it.kind, it)
    for it in kinds.values():
        where = "" if "commit" in it.details else f"{_where(it.place)}: "
        yield where + it.description + (f" `{it.quote}`" if it.quote else "")


def _weight(finding: Finding) -> tuple[bool, int]:
    lines = sum(len(it.own.lines) for it in finding.passages) if isinstance(finding, Match) else 0
    return finding.points_to_a_model, lines


def _where(place: Place) -> str:
    return place.document.path.rpartition("/")[2] + (f", {place.where}" if place.lines else "")


def _named(names: Sequence[str]) -> str:
    return listed(names) if len(names) <= _MAX_NAMED else counted(len(names), "student")
