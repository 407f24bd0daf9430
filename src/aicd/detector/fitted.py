"""A feature encoder with a fitted head."""

from collections.abc import Sequence
from contextlib import closing
from functools import partial
from typing import cast

import numpy as np

from aicd.core.decisions import Evidence
from aicd.core.examples import Examples, Features
from aicd.core.interfaces import FeatureEncoder, FittedHead
from aicd.core.parallel import map_batches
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
    encoders = [group[0].encoder for group in groups]
    batches = map_batches(partial(_encode, encoders), rows, "Scoring", parallel=all(it.parallel for it in encoders))
    scored = [
        [model.head.predict_proba(block) for group, block in zip(groups, blocks, strict=True) for model in group]
        for blocks in batches
    ]
    return [np.vstack(parts).astype(np.float64) for parts in zip(*scored, strict=True)]


def _encode(encoders: Sequence[FeatureEncoder], rows: Rows) -> list[Features]:
    rows = rows.with_languages()
    return [encoder.encode(rows) for encoder in encoders]
