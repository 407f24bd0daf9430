"""The `joined` encoder."""

from collections.abc import Sequence

import attrs
import numpy as np

from aicd import Array, FeatureEncoder, Features, Rows, learned


@attrs.define(kw_only=True, slots=False)
class JoinedEncoder(FeatureEncoder):
    """Concatenates the features of several `encoders`. The result is sparse if any of them is."""

    encoders: dict[str, FeatureEncoder] = attrs.field(validator=attrs.validators.min_len(1))

    widths: Array = learned()

    @property
    def parallel(self) -> bool:
        return all(encoder.parallel for encoder in self.encoders.values())

    def fits(self, rows: Rows) -> Array:
        return np.asarray(np.all([encoder.fits(rows) for encoder in self.encoders.values()], axis=0))

    def fit(self, rows: Rows) -> None:
        for encoder in self.encoders.values():
            encoder.fit(rows)
        self.widths = np.array([encoder.encode(rows.take(slice(1))).shape[1] for encoder in self.encoders.values()])

    def encode(self, rows: Rows) -> Features:
        from scipy import sparse

        blocks = [encoder.encode(rows) for encoder in self.encoders.values()]
        if any(map(sparse.issparse, blocks)):
            return sparse.hstack([sparse.csr_array(block) for block in blocks], format="csr")
        return np.hstack(blocks)

    def describe(self, row: Rows, columns: Sequence[int]) -> Sequence[tuple[str, int | None]]:
        found: dict[int, tuple[str, int | None]] = {}
        for (name, encoder), width, end in zip(self.encoders.items(), self.widths, np.cumsum(self.widths), strict=True):
            own = [column for column in columns if end - width <= column < end]
            words = encoder.describe(row, [column - (end - width) for column in own]) or [(name, None)] * len(own)
            found |= zip(own, words, strict=True)
        return [found[column] for column in columns]
