"""A member whose score is the sum of its lines' evidence."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise, starmap
from typing import Any, NamedTuple, cast

import attrs
import numpy as np

from aicd.code.lexing import split_lines
from aicd.core.decisions import Evidence
from aicd.core.examples import Features
from aicd.core.lines import LineEncoder, Lines
from aicd.core.plugin_calls import call
from aicd.core.rows import Array, Rows
from aicd.detector.fitted import FittedModel
from aicd.detector.member import Parts

_QUOTED_CHARACTERS = 70
_PAST_ANY_LINE = 2**31


class LineEvidence(NamedTuple):
    """A member's evidence for each line of some rows."""

    values: Array
    """Each line's bounded log-odds against the human class."""
    places: Array
    """Each line's row in the high 32 bits, and its number in the low ones."""
    baseline: float
    """The log-odds of a row without any evidence."""

    def runs(
        self, positions: Array, starts: Array | int = 0, stops: Array | int = _PAST_ANY_LINE
    ) -> tuple[Array, Array]:
        """Return the slice of `values` for the lines from `starts` up to `stops`, in each row of `positions`."""
        first, stop = (np.searchsorted(self.places, positions << 32 | line) for line in (starts, stops))
        return first, stop


class LineModel(FittedModel):
    """A `LineEncoder` with a fitted head. A line's evidence is the head's log-odds for that line alone."""

    def __init__(self, parts: Parts, class_count: int) -> None:
        super().__init__(parts, class_count)
        self.by_line = cast(LineEncoder, parts.encoder)

    @property
    def read(self) -> Callable[[Rows], Lines]:
        return partial(call, self.by_line.encode_lines)

    @property
    def reading_identity(self) -> str:
        """The encoder's identity without its pooling settings, which don't affect the lines' features."""
        pooling: dict[str, Any] = {field.name: field.default for field in attrs.fields(LineEncoder)}
        return attrs.evolve(self.by_line, **pooling).identity()

    def probabilities(self, encoded: Lines, rows: Rows) -> Array:
        return self.of_lines(self.evidence(encoded, rows), rows, np.arange(len(rows)), 0, _PAST_ANY_LINE)

    def evidence(self, lines: Lines, rows: Rows) -> LineEvidence:
        from scipy.sparse import csr_array

        (baseline,) = self._log_odds(csr_array((1, lines.features.shape[1]), dtype=np.float32), rows)
        values = self._log_odds(lines.features, rows) - baseline if len(lines.rows) else np.empty(0)
        return LineEvidence(self.by_line.bounded(values), lines.rows << 32 | lines.first_lines, baseline)

    def of_lines(
        self, evidence: LineEvidence, rows: Rows, positions: Array, starts: Array | int, stops: Array | int
    ) -> Array:
        """Return the class probabilities of the lines from `starts` up to `stops`, in the rows at these positions."""
        pooled = self.by_line.pool(evidence.values, *evidence.runs(positions, starts, stops))
        return _probabilities(evidence.baseline + pooled, rows)

    def against_rest(self, evidence: LineEvidence, rows: Rows, positions: Array, starts: Array, stops: Array) -> Array:
        """Return probabilities as `of_lines` does, but from how far the lines stand out from the rest of their row."""
        runs = evidence.runs(positions, starts, stops), evidence.runs(positions)
        return _probabilities(evidence.baseline + self.by_line.pool_against_rest(evidence.values, *runs), rows)

    @property
    def can_explain(self) -> bool:
        return True

    def strongest(self, encoded: Lines, rows: Rows, limit: int) -> Iterator[list[Evidence]]:
        values = self.evidence(encoded, rows).values
        bounds = np.searchsorted(encoded.rows, np.arange(len(rows) + 1))
        for code, own in zip(rows.code, starmap(slice, pairwise(bounds)), strict=True):
            yield self._quotations(code, values[own], encoded.first_lines[own], encoded.last_lines[own], limit)

    def _quotations(self, code: str, values: Array, firsts: Array, lasts: Array, limit: int) -> list[Evidence]:
        """Return the lines of one row with the strongest evidence for machine and for human."""
        weights = values * self.by_line.share(np.array(len(values)))
        order, text = np.argsort(weights, kind="stable"), split_lines(code)
        if len(order):
            weights[order[-1]] = min(weights[order[-1]], self.by_line.max_strongest)
        strongest = np.union1d(order[:limit], order[-limit:])
        places = zip(firsts[strongest].tolist(), lasts[strongest].tolist(), strict=True)
        return [
            Evidence(_quoted(text[first : last + 1]), weight, first + 1, text[first].strip())
            for (first, last), weight in zip(places, weights[strongest].tolist(), strict=True)
        ]

    def _log_odds(self, features: Features, rows: Rows) -> Array:
        logs, human = np.log(np.maximum(self.head.predict_proba(features), 1e-30)), rows.classes.human_id
        return np.asarray(logs[:, 1 - human] - logs[:, human])


def _probabilities(against_human: Array, rows: Rows) -> Array:
    logits = np.outer(against_human, np.arange(2) != rows.classes.human_id)
    return np.asarray(np.exp(logits - np.logaddexp(0, against_human)[:, None]))


def _quoted(lines: list[str]) -> str:
    text = " ".join(" ".join(lines).split())
    shown = text if len(text) <= _QUOTED_CHARACTERS else f"{text[: _QUOTED_CHARACTERS - 1]}\u2026"
    return f"the way that \u201c{shown}\u201d is written"
