"""A feature encoder with a fitted head."""

from contextlib import closing
from typing import cast

import numpy as np

from aicd.data.examples import Examples
from aicd.data.rows import Array, Rows
from aicd.interfaces import FeatureEncoder, FittedHead
from aicd.models.base import Model, Parts
from aicd.parallel import map_batches


class FittedModel(Model):
    def __init__(self, parts: Parts, class_count: int) -> None:
        super().__init__(parts, class_count)
        self.encoder = cast(FeatureEncoder, parts.encoder)
        self.head = cast(FittedHead, parts.head)

    def fit(self, rows: Rows, rng: np.random.Generator) -> None:
        rows = self.as_examples(rows)
        self.encoder.fit(rows)
        blocks = map_batches(self.encoder.encode, rows, "Encoding", parallel=self.encoder.parallel)
        with closing(Examples(rows, blocks)) as examples:
            self.head.fit(examples, rng)

    def score(self, rows: Rows) -> Array:
        encoder = self.encoder
        blocks = map_batches(encoder.encode, rows, "Scoring", parallel=encoder.parallel)
        return np.vstack([self.head.predict_proba(block) for block in blocks]).astype(np.float64)
