"""The base of encoders that describe each line, so that a score is a sum of evidence that can be shown and bounded."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import attrs
import numpy as np

from aicd.core.component import fraction, non_negative, positive
from aicd.core.errors import SettingError
from aicd.core.examples import Features
from aicd.core.interfaces import FeatureEncoder
from aicd.core.rows import Array, Classes, Rows

# Where a row may be cut to score its start or its end alone, as shares of its lines.
_CUTS = np.arange(1, 8) / 8
_SMALLEST_PART = 0.25
# How much of the evidence in the rest of a row is taken for its author's habits, and how many lines make that reliable.
_HABIT_SHARE, _HABIT_SMOOTHING = 0.8, 20


class Lines(NamedTuple):
    """Sparse features of the lines of some rows, in the order of the text. One entry may span several lines."""

    features: Features
    rows: Array
    first_lines: Array
    """Counted from 0 within the row, as `aicd.split_lines` divides it."""
    last_lines: Array

    @staticmethod
    def concat(parts: Sequence[Lines], width: int) -> Lines:
        from scipy import sparse

        if not parts:
            return Lines(sparse.csr_array((0, width), dtype=np.float32), *np.empty((3, 0), dtype=np.int64))
        features, *places = zip(*parts, strict=True)
        return Lines(sparse.vstack(features, format="csr"), *map(np.concatenate, places))


@attrs.define(kw_only=True, slots=False)
class LineEncoder(FeatureEncoder):
    """Gives features for each line. A member then adds up its lines' evidence, in log-odds against the human class.

    Each of a row's n lines has the share (n + `smoothing`) ** -`power`, so that more lines are more evidence, up to
    `enough_lines`. A line's evidence is softly limited to `max_evidence` before its share is taken, and the strongest
    line adds at most `max_strongest` after that. With `part_penalty`, a row scores at least as high as its start or
    its end would alone, less that penalty, so that other code in the same file can't hide it.
    """

    smoothing: float = attrs.field(default=10.0, validator=non_negative)
    power: float = attrs.field(default=0.6, validator=fraction)
    enough_lines: int = attrs.field(default=300, validator=positive)
    max_evidence: float = attrs.field(default=8.0, validator=positive)
    max_strongest: float = attrs.field(default=1.0, validator=non_negative)
    part_penalty: float | None = attrs.field(default=None, validator=non_negative)

    def check(self, classes: Classes) -> None:
        if len(classes) != 2:
            raise SettingError("type", f"scores each line, which needs two classes, and the recipe has {len(classes)}.")

    @abstractmethod
    def encode_lines(self, rows: Rows) -> Lines:
        """Return the features of each line that has any. They may depend on its own row, but not on the other rows."""

    def encode(self, rows: Rows) -> Features:
        """Return the features that the head is fitted on: the sum of each row's lines, times their share."""
        from scipy.sparse import csr_array

        lines = self.encode_lines(rows)
        counts = np.bincount(lines.rows, minlength=len(rows))
        shares = self.share(counts).astype(np.float32).repeat(counts)
        pointers = np.append(0, counts.cumsum()).astype(np.int32)
        return (
            csr_array((shares, np.arange(len(shares), dtype=np.int32), pointers), (len(rows), len(shares)))
            @ lines.features
        )

    def share(self, counts: Array) -> Array:
        """Return the weight of one line, for rows with these numbers of lines."""
        total = (np.minimum(counts, self.enough_lines) + self.smoothing) ** (1 - self.power)
        return np.asarray(total / np.maximum(counts + self.smoothing, 1))

    def bounded(self, evidence: Array) -> Array:
        return np.asarray(self.max_evidence * np.tanh(evidence / self.max_evidence))

    def pool(self, evidence: Array, starts: Array, stops: Array) -> Array:
        """Return the log-odds of each range of lines, from the lines' bounded evidence."""
        whole = self._sum(evidence, starts, stops)
        if self.part_penalty is None:
            return whole
        cuts = starts + np.rint(np.outer(_CUTS, stops - starts)).astype(np.int64)
        beginnings = (self._sum(evidence, starts, cut) for cut in cuts[_SMALLEST_PART <= _CUTS])
        ends = (self._sum(evidence, cut, stops) for cut in cuts[_CUTS <= 1 - _SMALLEST_PART])
        return np.asarray(np.maximum(whole, np.max([*beginnings, *ends], axis=0) - self.part_penalty))

    def pool_against_rest(self, evidence: Array, run: tuple[Array, Array], row: tuple[Array, Array]) -> Array:
        """Return the log-odds of each run of lines, less those of as many average lines from the rest of its row.

        One author's lines lean the same way throughout, so a run that stands out from them tells more than its own sum.
        """
        totals, count = np.append(0, evidence.cumsum(dtype=np.float64)), run[1] - run[0]
        rest = totals[row[1]] - totals[row[0]] - (totals[run[1]] - totals[run[0]])
        usual = _HABIT_SHARE * rest / (row[1] - row[0] - count + _HABIT_SMOOTHING)
        return np.asarray(self._sum(evidence, *run) - usual * count * self.share(count))

    def _sum(self, evidence: Array, starts: Array, stops: Array) -> Array:
        bounds, padded = np.column_stack([starts, stops]).ravel(), np.append(evidence, 0)
        shares = self.share(stops - starts) * (stops > starts)
        strongest = shares * np.maximum.reduceat(padded, bounds)[::2]
        return np.asarray(shares * np.add.reduceat(padded, bounds)[::2] - np.maximum(strongest - self.max_strongest, 0))
