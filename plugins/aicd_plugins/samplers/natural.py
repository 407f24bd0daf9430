"""The default sampler, which leaves the classes in their natural proportions."""

from collections.abc import Iterator

import attrs
import numpy as np

from aicd import Rows, Sampler, positive


@attrs.define(kw_only=True, slots=False)
class Natural(Sampler):
    """Uses every row once per epoch, shuffled. With `rows`, it uses a fixed random subset of that size."""

    rows: int | None = attrs.field(default=None, validator=positive)

    def epochs(self, rows: Rows, rng: np.random.Generator) -> Iterator[Rows]:
        chosen = rng.permutation(len(rows))[: self.rows]
        while True:
            yield rows.take(rng.permutation(chosen))
