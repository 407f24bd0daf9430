"""A feature encoder with a fitted head."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from typing import Any, cast

import numpy as np

from aicd.core.decisions import Evidence
from aicd.core.examples import Examples, Features
from aicd.core.interfaces import FeatureEncoder, FittedHead
from aicd.core.parallel import BATCH_ROWS, map_batches
from aicd.core.plugin_calls import PluginError, call, call_fit, call_for_probabilities, fault
from aicd.core.rows import Array, Rows
from aicd.detector.member import Model, Parts


class FittedModel(Model):
    def __init__(self, parts: Parts, class_count: int) -> None:
        super().__init__(parts, class_count)
        self.encoder = cast(FeatureEncoder, parts.encoder)
        self.head = cast(FittedHead, parts.head)
        self._width: int | None = None
        self._fitted_on_finite = True

    def fit(self, rows: Rows, rng: np.random.Generator) -> None:
        rows = self.as_examples(rows).with_languages()
        call_fit(self.encoder, rows)
        blocks = map_batches(partial(features_of, self.encoder), rows, "Encoding", parallel=self.encoder.parallel)
        self._width, self._fitted_on_finite = None, True
        with closing(Examples(rows, map(self._checked_block, blocks))) as examples, self._blaming_the_features():
            call_fit(self.head, examples, rng)

    @property
    def read(self) -> Callable[[Rows], Any]:
        """The function that encodes rows for `probabilities`. Worker processes may run it."""
        return partial(features_of, self.encoder)

    @property
    def reading_identity(self) -> str:
        """A string that is equal for models whose `read` gives the same result, if their encoders are stateless."""
        return self.encoder.identity()

    def probabilities(self, encoded: Any, rows: Rows) -> Array:
        self._require_same_width(encoded)
        with self._blaming_the_features(encoded):
            return call_for_probabilities(self.head.predict_proba, encoded, shape=(len(rows), self.class_count))

    def score(self, rows: Rows) -> Array:
        return score_together([[self]], rows)[0]

    @property
    def can_explain(self) -> bool:
        # With a chunker the score is pooled over chunks, so the row's own features don't explain it.
        return not self.parts.chunker

    def strongest(self, encoded: Any, rows: Rows, limit: int) -> Iterator[list[Evidence]]:
        """Yield, for each row, up to `limit` pieces of evidence on each side, if the encoder and head can give any."""
        features = encoded if isinstance(encoded, np.ndarray) else encoded.tocsr()
        return (self._described(features[at : at + 1], row, limit) for at, row in enumerate(rows.batches(1)))

    def _described(self, features: Features, row: Rows, limit: int) -> list[Evidence]:
        found = call(self.head.contributions, features, row.classes.human_id)
        if found is None:
            return []
        columns, weights = found
        order = np.argsort(weights, kind="stable")
        strongest = np.union1d(order[:limit], order[-limit:])
        described = call(self.encoder.describe, row, columns[strongest].tolist()) or ()
        return [
            Evidence(text, float(weights[at]), line) for at, (text, line) in zip(strongest, described, strict=False)
        ]

    def _checked_block(self, block: Features) -> Features:
        self._require_same_width(block)
        self._width = block.shape[1]
        self._fitted_on_finite &= _is_finite(block)
        return block

    def _require_same_width(self, block: Features) -> None:
        if self._width not in (None, block.shape[1]):
            counts = f"{self._width:,} features from `encode`, and then {block.shape[1]:,}"
            raise fault(
                self.encoder, f"returned {counts}. Choose the features in `fit`, so that every row has the same."
            )

    @contextmanager
    def _blaming_the_features(self, *blocks: Features) -> Iterator[None]:
        """Report a head's failure as the encoder's if the features aren't finite. Some heads accept NaN."""
        try:
            yield
        except PluginError as error:
            if self._fitted_on_finite and all(map(_is_finite, blocks)):
                raise
            raise fault(self.encoder, f"returned NaN or infinite features from `encode`. {error}") from error


def score_together(groups: Sequence[Sequence[FittedModel]], rows: Rows) -> list[Array]:
    """Return each model's probabilities. A group's models have equal encoders, so it encodes the rows once."""
    work = partial(_encode, [group[0].read for group in groups])
    batches = map_batches(work, rows, "Scoring", parallel=all(group[0].encoder.parallel for group in groups))
    # If a head fails, the workers and the progress bar must end now, and not at garbage collection.
    with closing(cast(Generator[list[Any], None, None], batches)):
        scored = [
            [model.probabilities(block, batch) for group, block in zip(groups, blocks, strict=True) for model in group]
            for blocks, batch in zip(batches, rows.batches(BATCH_ROWS), strict=True)
        ]
    return [np.vstack(parts).astype(np.float64) for parts in zip(*scored, strict=True)]


def features_of(encoder: FeatureEncoder, rows: Rows) -> Features:
    features = call(encoder.encode, rows, rows=len(rows))
    if getattr(features, "ndim", 0) != 2:
        raise fault(encoder, "must return a NumPy or SciPy array of rows x features from `encode`.")
    return features


def _is_finite(block: Features) -> bool:
    values = block if isinstance(block, np.ndarray) else getattr(block, "data", None)
    return not isinstance(values, np.ndarray) or values.dtype.kind != "f" or bool(np.isfinite(values).all())


def _encode(readers: Sequence[Callable[[Rows], Any]], rows: Rows) -> list[Any]:
    rows = rows.with_languages()
    return [read(rows) for read in readers]
