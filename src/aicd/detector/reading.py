"""Decisions on some rows and on parts of them, from one pass over the code."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from aicd.code.lexing import split_lines
from aicd.code.windows import window_code
from aicd.core.decisions import Decisions
from aicd.core.rows import Rows
from aicd.detector.by_line import LineModel
from aicd.detector.fitted import FittedModel
from aicd.detector.votes import votes_of

if TYPE_CHECKING:
    from aicd.detector.saved import Detector


class Reading:
    """A member that scores each line gives a part the evidence of its lines. Any other scores the part's text anew."""

    def __init__(self, detector: Detector, rows: Rows) -> None:
        self._detector, self._rows = detector, detector.inputs(rows).with_languages()
        models = {name: voter.model for name, voter in detector.voters.items()}
        self._by_line = {name: it for name, it in models.items() if isinstance(it, LineModel) and not it.parts.chunker}
        self._others = {name: voter for name, voter in detector.voters.items() if name not in self._by_line}
        encoded = encoded_once(detector, self._by_line, self._rows)
        self._evidence = {name: model.evidence(encoded[name], self._rows) for name, model in self._by_line.items()}
        self._lines = [split_lines(code) for code in self._rows.code]

    @property
    def is_by_line(self) -> bool:
        """Whether a part's score comes wholly from the evidence that its lines have within their row."""
        return bool(self._by_line) and not self._others

    def wholes(self) -> Decisions:
        return self._decide(self._rows, [(row, range(len(lines))) for row, lines in enumerate(self._lines)])

    def parts(self, parts: Sequence[tuple[int, range]]) -> Decisions:
        """Each part is a row's position, and a range of its lines."""
        rows = self._rows.take([row for row, _ in parts])
        return self._decide(rows.with_columns(code=[window_code(self._lines[row], it) for row, it in parts]), parts)

    def _decide(self, rows: Rows, parts: Sequence[tuple[int, range]]) -> Decisions:
        bounds = np.array([(row, lines.start, lines.stop) for row, lines in parts], dtype=np.int64).T
        votes = votes_of(self._others, rows)
        votes |= {name: model.of_lines(self._evidence[name], rows, *bounds) for name, model in self._by_line.items()}
        return self._detector.decide_from_votes(rows, {name: votes[name] for name in self._detector.voters})


def encoded_once(detector: Detector, models: Mapping[str, FittedModel], rows: Rows) -> dict[str, Any]:
    """What each of these voters reads of the rows. Those with equal encoders share it."""
    voters = detector.voters
    keys = {name: it.encoder.identity() if voters[name].encoder_is_stateless else name for name, it in models.items()}
    readers = {keys[name]: model.read for name, model in models.items()}
    encoded = {key: read(rows) for key, read in readers.items()}
    return {name: encoded[key] for name, key in keys.items()}
