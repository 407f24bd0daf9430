"""A student's verdict, rank and reason for a whole term. benchmarks/course_quality.py measures the thresholds."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import attrs

from aicd.core.decisions import LIKELY_HUMAN, LIKELY_MACHINE, SKIPPED, UNCERTAIN
from aicd.output.text import listed
from aicd.scan.compare.terms import TermStanding
from aicd.scan.decide.classes import SHORT_MATCH
from aicd.scan.decide.results import STRONGEST_FIRST, ranks_of

_FLAG_LOG_ODDS, _UNCERTAIN_LOG_ODDS = 6.5, 2
# A reason mentions a kind of evidence if it contributes at least these log-odds.
_MIN_MENTIONED_LOG_ODDS = 1


@attrs.frozen(kw_only=True)
class Outcome:
    """What the scan of one assignment decided about one submission."""

    verdict: str
    reason: str | None
    evidence: str = ""
    """The labels of its findings that point to AI."""
    is_pasted_answer: bool = False
    is_short_match: bool = False
    is_unsettled: bool = False
    """Whether much of its class scores high, so that its own score is not evidence either way."""
    uses_answers: bool = False


@attrs.frozen(kw_only=True)
class StudentTerm:
    """One student's term, by assignment."""

    own: Mapping[str, Outcome]
    in_groups: Mapping[str, Outcome]
    standing: TermStanding


@attrs.frozen(kw_only=True)
class TermDecision:
    verdict: str
    reason: str | None = None
    rank: int | None = None
    concerns: tuple[str, ...] = ()
    """The assignments that the verdict is about. A student with any is on the short list."""
    changed_in: str | None = None
    """The first assignment that is unlike the student's other work, if any is."""
    verdicts: Mapping[str, str] = attrs.Factory(dict)
    """The verdict on each assignment that they handed in. None is stronger than the term's."""


def decide_term(records: Sequence[StudentTerm], assignments: Sequence[str]) -> list[TermDecision]:
    """Judge and rank every student. The order is by verdict, then by found evidence, then by score."""
    decisions = [_decided(it, assignments) for it in records]
    keys = [
        (STRONGEST_FIRST.index(it.verdict), not _with_evidence(record), not it.concerns, -record.standing.log_odds)
        for it, record in zip(decisions, records, strict=True)
    ]
    return [
        attrs.evolve(it, rank=None if it.verdict == SKIPPED else rank)
        for it, rank in zip(decisions, ranks_of(keys), strict=True)
    ]


def _with_evidence(record: StudentTerm) -> dict[str, Outcome]:
    return {name: it for name, it in (*record.own.items(), *record.in_groups.items()) if it.evidence}


def _decided(record: StudentTerm, assignments: Sequence[str]) -> TermDecision:
    standing, outcomes = record.standing, {**record.in_groups, **record.own}
    inferred = [assignments[at] for at in standing.assignments] if standing.log_odds >= _UNCERTAIN_LOG_ODDS else []
    # Single scans flag a few honest students each term, so such a flag only puts a student on the short list.
    by_scan = {name: it for name, it in outcomes.items() if it.verdict == LIKELY_MACHINE and name not in inferred}
    found = _with_evidence(record)
    flagged = {name for name, it in record.own.items() if it.is_pasted_answer}
    flagged |= set(inferred if standing.cautious_log_odds >= _FLAG_LOG_ODDS else ())
    concerns = tuple(name for name in assignments if name in inferred or name in by_scan or name in found)
    unsettled = [name for name in assignments if name in outcomes and outcomes[name].is_unsettled]

    def whose(name: str) -> str:
        return name if name in record.own else f"{name} (in a group)"

    by_evidence = defaultdict(list)
    for name, it in found.items():
        by_evidence[it.evidence].append(whose(name))
    reasons = [f"their work on {listed(names)} has {evidence}" for evidence, names in by_evidence.items()]
    reasons += [SHORT_MATCH] * (not flagged and any(it.is_short_match for it in found.values()))
    reasons += [_inferred_reason(record, inferred, assignments)] if inferred else []
    reasons += [f"in {whose(name)}, {it.reason}" for name, it in by_scan.items() if name not in found]
    if concerns:
        verdict = LIKELY_MACHINE if flagged else UNCERTAIN
    elif unsettled:
        verdict, reasons = (
            UNCERTAIN,
            [f"much of the class scores high in {listed(unsettled)}, so those scores are not evidence either way"],
        )
    elif all(it.verdict == SKIPPED for it in outcomes.values()):
        verdict, reasons = SKIPPED, ["none of their work could be judged" if outcomes else "they handed in nothing"]
    else:
        verdict = LIKELY_HUMAN
    verdicts = {name: SKIPPED if it.verdict == SKIPPED else LIKELY_HUMAN for name, it in outcomes.items()}
    verdicts |= dict.fromkeys([*concerns, *unsettled], UNCERTAIN) | dict.fromkeys(flagged, LIKELY_MACHINE)
    return TermDecision(
        verdict=verdict,
        reason="; ".join(reasons) or None,
        concerns=concerns,
        changed_in=inferred[0] if inferred and standing.from_own_work >= _MIN_MENTIONED_LOG_ODDS else None,
        verdicts=verdicts,
    )


def _inferred_reason(record: StudentTerm, names: list[str], assignments: Sequence[str]) -> str:
    standing, handed_in = record.standing, [name for name in assignments if name in record.own]
    is_a_run = len(names) > 3 and names == handed_in[-len(names) :]
    work = f"their work from {names[0]} on" if is_a_run else f"their work on {listed(names)}"
    has_answers = any(record.own[name].uses_answers for name in names)
    like = (
        "is more like the AI answers than their classmates' work is"
        if has_answers
        else "looks more machine-written than their classmates' work does"
    )
    if standing.from_models < _MIN_MENTIONED_LOG_ODDS <= standing.from_own_work:
        return f"{work} is unlike their other work, which a tutor, a friend or a new editor could also explain"
    return f"{work} {like}" + ", and is unlike their other work" * (standing.from_own_work >= _MIN_MENTIONED_LOG_ODDS)
