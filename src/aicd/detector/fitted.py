"""A feature encoder with a fitted head."""

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from typing import Any, cast

import numpy as np

from aicd.core.decisions import Evidence
from aicd.core.examples import Examples
from aicd.core.interfaces import FeatureEncoder, FittedHead
from aicd.core.parallel import BATCH_ROWS, map_batches
from aicd.core.rows import Array, Rows
from aicd.detector.member import Model, Parts


class FittedModel(Model):
    def __init__(self, parts: Parts, class_count: int) -> None:
        super().__init__(parts, class_count)
        self.encoder = cast(FeatureEncoder, parts.encoder)
        self.head = cast(FittedHead, parts.head)

    def fit(self, rows: Rows, rng: np.random.Generator) -> None:
        rows = self.as_examples(rows).with_languages()
        self.encoder.fit(rows)
        blocks = map_batches(self.encoder.encode, rows, "Encoding", parallel=self.encoder.parallel)
        with closing(Examples(rows, blocks)) as examples:
            self.head.fit(examples, rng)

    @property
    def read(self) -> Callable[[Rows], Any]:
        """The function that encodes rows for `probabilities`. Worker processes may run it."""
        return self.encoder.encode

    def probabilities(self, encoded: Any, rows: Rows) -> Array:
        return self.head.predict_proba(encoded)

    def score(self, rows: Rows) -> Array:
        return score_together([[self]], rows)[0]

    def explain(self, row: Rows, limit: int) -> list[Evidence]:
        row = row.with_languages()
        # With a chunker the score is pooled over chunks, so the row's own features don't explain it.
        found = None if self.parts.chunker else self.head.contributions(self.encoder.encode(row), row.classes.human_id)
        if found is None:
            return []
        columns, weights = found
        order = np.argsort(weights, kind="stable")
        strongest = np.union1d(order[:limit], order[-limit:])
        described = self.encoder.describe(row, columns[strongest].tolist()) or ()
        return [
            Evidence(text, float(weights[at]), line) for at, (text, line) in zip(strongest, described, strict=False)
        ]


def score_together(groups: Sequence[Sequence[FittedModel]], rows: Rows) -> list[Array]:
    """Each model's probabilities. The models in a group have equal encoders, so each group encodes the rows once."""
    work = partial(_encode, [group[0].read for group in groups])
    batches = map_batches(work, rows, "Scoring", parallel=all(group[0].encoder.parallel for group in groups))
    scored = [
        [model.probabilities(block, batch) for group, block in zip(groups, blocks, strict=True) for model in group]
        for blocks, batch in zip(batches, rows.batches(BATCH_ROWS), strict=True)
    ]
    return [np.vstack(parts).astype(np.float64) for parts in zip(*scored, strict=True)]


def _encode(readers: Sequence[Callable[[Rows], Any]], rows: Rows) -> list[Any]:
    rows = rows.with_languages()
    return [read(rows) for read in readers]
