"""Decisions on some rows and on parts of them, from one pass over the code."""

from collections.abc import Sequence

import numpy as np

from aicd.code.lexing import split_lines
from aicd.code.windows import window_code
from aicd.core.decisions import Decisions
from aicd.core.lines import Lines
from aicd.core.rows import Rows
from aicd.detector.by_line import LineModel
from aicd.detector.saved import Detector
from aicd.detector.votes import votes_of


class Reading:
    """A member that scores each line gives a part the evidence of its lines. Any other scores the part's text anew."""

    def __init__(self, detector: Detector, rows: Rows) -> None:
        self._detector, self._rows = detector, detector.inputs(rows).with_languages()
        models = {name: voter.model for name, voter in detector.voters.items()}
        self._by_line = {name: it for name, it in models.items() if isinstance(it, LineModel) and not it.parts.chunker}
        self._others = {name: voter for name, voter in detector.voters.items() if name not in self._by_line}
        encoded: dict[str, Lines] = {}
        self._evidence = {}
        for name, model in self._by_line.items():
            key = model.encoder.identity() if detector.voters[name].encoder_is_stateless else name
            encoded[key] = encoded.get(key) or model.read(self._rows)
            self._evidence[name] = model.evidence(encoded[key], self._rows)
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
