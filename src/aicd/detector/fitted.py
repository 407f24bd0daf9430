"""A feature encoder with a fitted head."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from functools import partial
from typing import Any, cast

import numpy as np

from aicd.core.decisions import Evidence
from aicd.core.examples import Examples, Features
from aicd.core.interfaces import FeatureEncoder, FittedHead
from aicd.core.parallel import BATCH_ROWS, map_batches
from aicd.core.plugin_calls import call, call_fit, call_for_probabilities, fault
from aicd.core.rows import Array, Rows
from aicd.detector.member import Model, Parts


class FittedModel(Model):
    def __init__(self, parts: Parts, class_count: int) -> None:
        super().__init__(parts, class_count)
        self.encoder = cast(FeatureEncoder, parts.encoder)
        self.head = cast(FittedHead, parts.head)

    def fit(self, rows: Rows, rng: np.random.Generator) -> None:
        rows = self.as_examples(rows).with_languages()
        call_fit(self.encoder, rows)
        blocks = map_batches(partial(_features, self.encoder), rows, "Encoding", parallel=self.encoder.parallel)
        with closing(Examples(rows, blocks)) as examples:
            call_fit(self.head, examples, rng)

    @property
    def read(self) -> Callable[[Rows], Any]:
        """The function that encodes rows for `probabilities`. Worker processes may run it."""
        return partial(_features, self.encoder)

    def probabilities(self, encoded: Any, rows: Rows) -> Array:
        return call_for_probabilities(self.head.predict_proba, encoded, shape=(len(rows), self.class_count))

    def score(self, rows: Rows) -> Array:
        return score_together([[self]], rows)[0]

    def explain(self, row: Rows, limit: int) -> list[Evidence]:
        row = row.with_languages()
        # With a chunker the score is pooled over chunks, so the row's own features don't explain it.
        if self.parts.chunker:
            return []
        found = call(self.head.contributions, _features(self.encoder, row), row.classes.human_id)
        if found is None:
            return []
        columns, weights = found
        order = np.argsort(weights, kind="stable")
        strongest = np.union1d(order[:limit], order[-limit:])
        described = call(self.encoder.describe, row, columns[strongest].tolist()) or ()
        return [
            Evidence(text, float(weights[at]), line) for at, (text, line) in zip(strongest, described, strict=False)
        ]


def score_together(groups: Sequence[Sequence[FittedModel]], rows: Rows) -> list[Array]:
    """Each model's probabilities. The models in a group have equal encoders, so each group encodes the rows once."""
    work = partial(_encode, [group[0].read for group in groups])
    batches = map_batches(work, rows, "Scoring", parallel=all(group[0].encoder.parallel for group in groups))
    # If a head fails, the workers and the progress bar must end now, and not when the error is collected.
    with closing(cast(Generator[list[Any], None, None], batches)):
        scored = [
            [model.probabilities(block, batch) for group, block in zip(groups, blocks, strict=True) for model in group]
            for blocks, batch in zip(batches, rows.batches(BATCH_ROWS), strict=True)
        ]
    return [np.vstack(parts).astype(np.float64) for parts in zip(*scored, strict=True)]


def _features(encoder: FeatureEncoder, rows: Rows) -> Features:
    features = call(encoder.encode, rows, rows=len(rows))
    if getattr(features, "ndim", 0) != 2:
        raise fault(encoder, "must return a NumPy or SciPy array of rows x features from `encode`.")
    return features


def _encode(readers: Sequence[Callable[[Rows], Any]], rows: Rows) -> list[Any]:
    rows = rows.with_languages()
    return [read(rows) for read in readers]
