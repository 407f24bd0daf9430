"""The `lines` chunker."""

from typing import Literal

import attrs
import numpy as np

from aicd import Array, Chunker, Encoder, Rows, positions_by_cell, positive

Span = tuple[int, int, int]
"""A chunk: its row's position, and its start and end offsets in characters."""

_TRIMMED_SHARE = 0.2


@attrs.define(kw_only=True, slots=False)
class LineChunks(Chunker):
    """Halves a row at line ends until every chunk fits the encoder and has at most `max_lines` lines.

    `pooling` is `mean` (weighted by length), `trimmed_mean`, or `max`, which takes the most machine-like chunk. With
    `together`, a gradient member's loss is computed on the pooled score rather than on each chunk.
    """

    max_lines: int | None = attrs.field(default=None, validator=positive)
    pooling: Literal["mean", "trimmed_mean", "max"] = "mean"
    together: bool = False

    @property
    def trains_together(self) -> bool:
        return self.together

    def split(self, rows: Rows, encoder: Encoder) -> Rows:
        rows = rows.with_languages()  # Guess from the whole row, since a fragment's guess often differs.
        pending: list[Span] = [(row, 0, len(code)) for row, code in enumerate(rows.code)]
        done: list[Span] = []
        while pending:
            chunks, spans, pending = _chunks(rows, pending), pending, []
            fits = np.concatenate([encoder.fits(batch) for batch in chunks.batches(1024)])
            for (row, start, end), code, fit in zip(spans, chunks.code, fits, strict=True):
                if len(code) < 2 or (fit and code.count("\n", 0, -1) < (self.max_lines or np.inf)):
                    done.append((row, start, end))
                else:
                    middle = start + _middle(code)
                    pending += [(row, start, middle), (row, middle, end)]
        return _with_lines(_chunks(rows, sorted(done)))

    def pool(self, chunks: Rows, probabilities: Array) -> Array:
        weighted = probabilities * self.shares(chunks, probabilities)[:, None]
        return np.array([weighted[positions].sum(axis=0) for positions in positions_by_cell(chunks["parent"])])

    def shares(self, chunks: Rows, probabilities: Array) -> Array:
        lengths, shares = np.array([len(code) + 1 for code in chunks.code]), np.zeros(len(chunks))
        for positions in positions_by_cell(chunks["parent"]):
            ranked = positions[np.argsort(probabilities[positions, chunks.classes.human_id], kind="stable")]
            trimmed = int(_TRIMMED_SHARE * len(ranked)) if self.pooling == "trimmed_mean" else 0
            kept = ranked[:1] if self.pooling == "max" else ranked[trimmed : len(ranked) - trimmed]
            shares[kept] = lengths[kept] / lengths[kept].sum()
        return shares


def _chunks(rows: Rows, spans: list[Span]) -> Rows:
    parents = np.array([row for row, _, _ in spans], dtype=np.int64)
    return rows.take(parents).with_columns(
        parent=parents, code=[rows.code[row][start:end] for row, start, end in spans]
    )


def _middle(code: str) -> int:
    """Return the offset of the line start nearest to the middle or, for a single line, of the middle itself."""
    half = len(code) // 2
    starts = [code.rfind("\n", 0, half) + 1, code.find("\n", half, -1) + 1]
    return min((start for start in starts if start), key=lambda start: abs(start - half), default=half)


def _with_lines(chunks: Rows) -> Rows:
    starts, ends, line, previous = [], [], 1, -1
    for parent, code in zip(chunks["parent"], chunks.code, strict=True):
        line = line if parent == previous else 1
        starts.append(line)
        ends.append(line + code.count("\n", 0, -1))
        line, previous = line + code.count("\n"), parent
    return chunks.with_columns(start_line=np.array(starts), end_line=np.array(ends))
