"""The detector's word on pieces of code."""

from collections.abc import Sequence
from contextvars import Context
from typing import NamedTuple

from aicd.core.decisions import UNCERTAIN
from aicd.core.rows import Rows
from aicd.detector.saved import Detector

_DIGITS = 6


class Score(NamedTuple):
    value: float
    verdict: str
    human_tail: float
    """The share of human code that scores at least as high. It is 1 if the detector isn't calibrated."""


def score_all(detector: Detector, pieces: Sequence[tuple[str, str]]) -> list[Score]:
    """Score each (code, language)."""
    if not pieces:
        return []
    rows = Rows({"code": [code for code, _ in pieces], "language": [language for _, language in pieces]})
    # An empty context has no listeners, so the detector shows no progress bar of its own for each batch.
    decisions = Context().run(detector.decide, rows)
    verdicts = [UNCERTAIN] * len(rows) if decisions.verdicts is None else decisions.verdicts.tolist()
    tails = [1.0] * len(rows) if decisions.human_tails is None else decisions.human_tails.tolist()
    return list(map(Score, decisions.scores.round(_DIGITS).tolist(), verdicts, tails))
