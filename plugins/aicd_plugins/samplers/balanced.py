"""Weights that leave a model nothing to gain from learning a row's language, domain or project."""

from collections.abc import Iterator

import attrs
import numpy as np

from aicd import Classes, Rows, Sampler, SettingError, fraction


@attrs.define(kw_only=True, slots=False)
class Balanced(Sampler):
    """Every row once an epoch, weighted so that the classes weigh the same within each combination of `within`.

    The n rows with one value of the column `group` weigh as n ** `group_power`, which damps large groups.
    A combination weighs as its classes' geometric mean, to the power of `cell_power`, and one of a single
    class as `one_class_weight` times that. `emphasis.COLUMN.VALUE` multiplies some rows' weight within their class.
    """

    within: tuple[str, ...] = ()
    group: str = "group"
    group_power: float = attrs.field(default=1.0, validator=fraction)
    cell_power: float = attrs.field(default=1.0, validator=fraction)
    one_class_weight: float = attrs.field(default=0.25, validator=fraction)
    emphasis: dict[str, dict[str, float]] = attrs.field(factory=dict)

    def check(self, classes: Classes) -> None:
        if not all(0 < factor < np.inf for factors in self.emphasis.values() for factor in factors.values()):
            raise SettingError("emphasis", "takes factors above 0.")

    def epochs(self, rows: Rows, rng: np.random.Generator) -> Iterator[Rows]:
        if "language" in self.within:
            rows = rows.with_languages()
        weights = rows.weights
        for column, factors in self.emphasis.items():
            for value, factor in factors.items():
                weights[rows.matches({column: [value]})] *= factor
        if self.group_power < 1:
            groups = rows.cells([*self.within, self.group, "label"])
            weights = weights * np.bincount(groups)[groups] ** (self.group_power - 1)
        cells = rows.cells(self.within)
        totals = np.zeros((cells.max() + 1, len(rows.classes)))
        np.add.at(totals, (cells, rows.labels), weights)
        present = np.count_nonzero(totals, axis=1)
        target = np.exp(
            self.cell_power * np.log(totals, out=np.zeros_like(totals), where=totals > 0).sum(axis=1) / present
        )
        target[present == 1] *= self.one_class_weight if present.max() > 1 else 1
        weights = weights * target[cells] / totals[cells, rows.labels]
        rows = rows.with_columns(weight=weights / weights.mean())
        while True:
            yield rows.take(rng.permutation(len(rows)))
