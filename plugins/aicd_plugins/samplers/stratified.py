"""The same number of rows from each stratum."""

from collections.abc import Iterator

import attrs
import numpy as np

from aicd import ColumnUse, Rows, Sampler, note, positions_by_cell, positive


@attrs.define(kw_only=True, slots=False)
class Stratified(Sampler):
    """Draws the same number of rows from each combination of the columns `by`, once, and shuffles them each epoch.

    That number is `per_stratum`, or the smallest stratum's size if that is less. With `oversample`, it is
    `per_stratum` or else the largest stratum's size, and smaller strata repeat their rows.
    """

    by: tuple[str, ...] = ("label",)
    per_stratum: int | None = attrs.field(default=None, validator=positive)
    oversample: bool = False

    def column_uses(self) -> Iterator[ColumnUse]:
        return (ColumnUse("by", column) for column in self.by)

    def epochs(self, rows: Rows, rng: np.random.Generator) -> Iterator[Rows]:
        if "language" in self.by:
            rows = rows.with_languages()
        strata = positions_by_cell(rows.cells(self.by))
        sizes = [len(stratum) for stratum in strata]
        count = (self.per_stratum or max(sizes)) if self.oversample else min(self.per_stratum or len(rows), *sizes)
        if not self.oversample and count != self.per_stratum and count * len(strata) < len(rows) / 2:
            note(
                f"The smallest stratum has {count:,} rows, so {count * len(strata):,} of {len(rows):,} rows are used. "
                "The sampler's `oversample` would repeat rare rows instead.",
                warning=True,
            )
        chosen = np.concatenate([np.resize(rng.permutation(stratum), count) for stratum in strata])
        while True:
            yield rows.take(rng.permutation(chosen))
