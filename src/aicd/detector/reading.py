"""Decisions on some rows and on parts of them, from one pass over the code."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from aicd.code.lexing import split_lines
from aicd.code.windows import window_code
from aicd.core.decisions import Decisions
from aicd.core.rows import Array, Rows
from aicd.detector.by_line import LineModel
from aicd.detector.fitted import FittedModel
from aicd.detector.votes import votes_of

if TYPE_CHECKING:
    from aicd.detector.saved import Detector


class Reading:
    """Encodes rows once, and then scores the whole rows or ranges of their lines.

    If some members score each line, a range is scored by its lines' evidence, and the other members abstain.
    Otherwise every member scores the range's text anew.
    """

    def __init__(self, detector: Detector, rows: Rows) -> None:
        self._detector, self._rows = detector, detector.inputs(rows).with_languages()
        fitted = {name: it.model for name, it in detector.voters.items() if isinstance(it.model, FittedModel)}
        self._by_line = {name: it for name, it in fitted.items() if isinstance(it, LineModel) and not it.parts.chunker}
        sharing = {name: it for name, it in fitted.items() if self._by_line and not it.parts.chunker}
        encoded = encoded_once(detector, sharing, self._rows)
        self._evidence = {name: model.evidence(encoded[name], self._rows) for name, model in self._by_line.items()}
        self._votes = {
            name: it.probabilities(encoded[name], self._rows)
            for name, it in sharing.items()
            if name not in self._by_line
        }
        self._lines = [split_lines(code) for code in self._rows.code]

    @property
    def is_by_line(self) -> bool:
        """Whether a part's score comes from the evidence that its lines have within their row."""
        return bool(self._by_line)

    def wholes(self) -> Decisions:
        votes = self._votes | self._of_lines([(row, range(len(lines))) for row, lines in enumerate(self._lines)])
        votes |= votes_of({name: it for name, it in self._detector.voters.items() if name not in votes}, self._rows)
        return self._decide(self._rows, votes)

    def parts(self, parts: Sequence[tuple[int, range]], *, against_rest: bool = False) -> Decisions:
        """Return a decision for each part, which is a row's position and a range of its lines.

        With `against_rest`, members that score each line tell how far a part stands out from the rest of its row.
        """
        rows = self._rows.take([row for row, _ in parts])
        rows = rows.with_columns(code=[window_code(self._lines[row], it) for row, it in parts])
        if not self._by_line:
            return self._decide(rows, votes_of(self._detector.voters, rows))
        abstentions = {name: np.tile(it.priors, (len(rows), 1)) for name, it in self._detector.voters.items()}
        return self._decide(rows, abstentions | self._of_lines(parts, against_rest))

    def _of_lines(self, parts: Sequence[tuple[int, range]], against_rest: bool = False) -> dict[str, Array]:
        bounds = np.array([(row, lines.start, lines.stop) for row, lines in parts], dtype=np.int64).T
        score = LineModel.against_rest if against_rest else LineModel.of_lines
        return {name: score(it, self._evidence[name], self._rows, *bounds) for name, it in self._by_line.items()}

    def _decide(self, rows: Rows, votes: Mapping[str, Array]) -> Decisions:
        return self._detector.decide_from_votes(rows, {name: votes[name] for name in self._detector.voters})


def encoded_once(detector: Detector, models: Mapping[str, FittedModel], rows: Rows) -> dict[str, Any]:
    """Return each voter's encoding of the rows. Voters with equal encoders share one."""
    voters = detector.voters
    keys = {name: it.reading_identity if voters[name].encoder_is_stateless else name for name, it in models.items()}
    readers = {keys[name]: model.read for name, model in models.items()}
    encoded = {key: read(rows) for key, read in readers.items()}
    return {name: encoded[key] for name, key in keys.items()}
