"""Score pieces of code with a detector."""

from collections.abc import Callable, Sequence
from contextvars import Context
from functools import partial
from typing import NamedTuple

from aicd.core.decisions import UNCERTAIN, Decisions
from aicd.core.rows import Rows
from aicd.detector.reading import Reading
from aicd.detector.saved import Detector

_DIGITS = 6


class Score(NamedTuple):
    value: float
    verdict: str
    human_tail: float
    """The p-value: the share of human code that scores at least as high. It is 1 for an uncalibrated detector."""
    predicted_class: str | None = None
    probabilities: dict[str, float] | None = None
    """The predicted class and the class probabilities are given only by a detector of more than two classes."""


class Scorer:
    """Scores whole (code, language) pairs, and then line ranges within them."""

    def __init__(self, detector: Detector, pieces: Sequence[tuple[str, str]]) -> None:
        self._reading = Reading(detector, _as_rows(pieces))
        self.is_by_line = self._reading.is_by_line

    def wholes(self) -> list[Score]:
        return _scores(self._reading.wholes)

    def parts(self, parts: Sequence[tuple[int, range]], *, against_rest: bool = False) -> list[Score]:
        """Return a score for each part, which is the position of a piece and a range of its lines."""
        return _scores(partial(self._reading.parts, parts, against_rest=against_rest)) if parts else []


def score_all(detector: Detector, pieces: Sequence[tuple[str, str]]) -> list[Score]:
    """Return a score for each (code, language) pair."""
    return _scores(partial(detector.decide, _as_rows(pieces))) if pieces else []


def _as_rows(pieces: Sequence[tuple[str, str]]) -> Rows:
    return Rows({"code": [code for code, _ in pieces], "language": [language for _, language in pieces]})


def _scores(decide: Callable[[], Decisions]) -> list[Score]:
    # An empty context has no listeners, so the detector shows no progress bar of its own for each batch.
    decisions = Context().run(decide)
    count = len(decisions.labels)
    verdicts = [UNCERTAIN] * count if decisions.verdicts is None else decisions.verdicts.tolist()
    tails = [1.0] * count if decisions.human_tails is None else decisions.human_tails.tolist()
    columns, names = [decisions.scores.round(_DIGITS).tolist(), verdicts, tails], decisions.classes.names
    if len(names) > 2:
        columns.append([names[label] for label in decisions.labels])
        columns.append([dict(zip(names, row, strict=True)) for row in decisions.probabilities.round(_DIGITS).tolist()])
    return list(map(Score, *columns))
