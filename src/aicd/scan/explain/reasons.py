"""The reasons that a report gives for a file, on both sides."""

from collections.abc import Iterator, Sequence

import attrs

from aicd.core.decisions import Evidence
from aicd.core.parallel import batches_of
from aicd.detector.saved import Detector
from aicd.scan.explain.habits import habits_of
from aicd.scan.explain.peers import ANSWERS, Peers, Tally
from aicd.scan.score.scoring import explain_all
from aicd.scan.values.documents import Assignment, Document

# Explaining is slow, and of a large scan's files only the strongest leads are ever opened.
_ALWAYS_EXPLAINED = 60
_FURTHER_SHARE = 0.05
_MOST_OF_A_KIND = 3
_UNCOMMON_SHARE = 1 / 3
"""What more of the people have than this comes with the assignment, and points to no model."""
_RARE_SHARE = 0.1
_FILES_AT_ONCE = 50


@attrs.frozen
class Reason:
    """Something in a file that points to a model or to a person, with how many others have it."""

    text: str
    is_for_model: bool
    line: int | None = None
    """A position in the document's lines."""
    tallies: tuple[Tally, ...] = ()


_Quoted = tuple[Reason, str]
"""A reason, with the code that it quotes, if any."""


def explain(
    strongest_first: Sequence[Document], detector: Detector, judged: Assignment | None, *, every: bool = False
) -> dict[str, list[Reason]]:
    """Return the reasons for the strongest leads, or for `every` file, by path. `judged` is their class, if any."""
    most = len(strongest_first) if every else _ALWAYS_EXPLAINED + int(_FURTHER_SHARE * len(strongest_first))
    peers = Peers(judged) if judged and len(judged.submissions + judged.answers + judged.reference) > 1 else None
    return {
        document.path: _among_peers(document, found, peers) if peers else [reason for reason, _ in found]
        for batch in batches_of(strongest_first[:most], _FILES_AT_ONCE)
        for document, found in zip(batch, _of_detector(batch, detector), strict=True)
    }


def _of_detector(documents: list[Document], detector: Detector) -> Iterator[list[_Quoted]]:
    # To some encoders a form feed ends a line, which would shift the numbers.
    texts = ("".join(f"{' '.join(line.splitlines())}\n" for line in it.judged_lines) for it in documents)
    pieces = [(text, it.language) for text, it in zip(texts, documents, strict=True)]
    for document, evidence in zip(documents, explain_all(detector, pieces), strict=True):
        yield [_reason(it, document.judged) for it in evidence]


def _reason(evidence: Evidence, positions: Sequence[int]) -> _Quoted:
    line = positions[min(evidence.line, len(positions)) - 1] if evidence.line else None
    return Reason(evidence.text, evidence.weight > 0, line), evidence.quote


def _among_peers(document: Document, of_detector: list[_Quoted], peers: Peers) -> list[Reason]:
    """Only what can be counted among the others is given, and only if the counts bear it out."""
    student = str(document.submission)
    habits = [
        Reason(
            habit.description + (f" ({len(lines):,} times)" if len(lines) > 1 else ""),
            habit.is_models,
            document.judged[lines[0]],
            peers.tallies(habit, student),
        )
        for habit, lines in habits_of(document.code, document.language)
    ]
    quoted = [attrs.evolve(reason, tallies=peers.tallies(quote, student)) for reason, quote in of_detector if quote]
    kinds = [
        list(filter(_is_borne_out, kind)) for kind in (habits, _shared_with_answers(document, peers, student), quoted)
    ]
    chosen = [
        reason
        for side in (True, False)
        for kind in kinds
        for reason in [it for it in kind if it.is_for_model == side][:_MOST_OF_A_KIND]
    ]
    return list({reason.text: reason for reason in chosen}.values())


def _shared_with_answers(document: Document, peers: Peers, student: str) -> list[Reason]:
    """The best phrase of each line that the answers have and people seldom do, the most telling first."""

    def contrast(reason: Reason) -> float:
        return _of_answers(reason.tallies) - 3 * _of_people(reason.tallies)

    best: dict[str, Reason] = {}
    for at, line in zip(document.judged, document.judged_lines, strict=True):
        phrases = peers.answers_phrases(line)
        reasons = [Reason(f"It has `{it}`", True, at, peers.tallies(it, student)) for it in phrases]
        if rare := [it for it in reasons if _of_people(it.tallies) <= _RARE_SHARE]:
            reason = max(rare, key=contrast)
            best.setdefault(reason.text, reason)
    return sorted(best.values(), key=contrast, reverse=True)


def _is_borne_out(reason: Reason) -> bool:
    people, has_answers = _of_people(reason.tallies), any(it.group == ANSWERS for it in reason.tallies)
    if reason.is_for_model:
        return people <= _UNCOMMON_SHARE and not (has_answers and _of_answers(reason.tallies) < people)
    return _of_answers(reason.tallies) <= min(people, _UNCOMMON_SHARE)


def _of_people(tallies: Sequence[Tally]) -> float:
    return max((it.holders / it.size for it in tallies if it.group != ANSWERS), default=0)


def _of_answers(tallies: Sequence[Tally]) -> float:
    return next((it.holders / it.size for it in tallies if it.group == ANSWERS), 0)
