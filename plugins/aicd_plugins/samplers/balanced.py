"""Class-balancing weights, so that a model gains nothing from learning a row's language, domain or project."""

from collections.abc import Iterator

import attrs
import numpy as np

from aicd import Array, Classes, ColumnUse, Rows, Sampler, SettingError, fraction


@attrs.define(kw_only=True, slots=False)
class Balanced(Sampler):
    """Uses every row once per epoch, weighted so that the classes are balanced within each combination of `within`.

    The n rows that share a value in the column `group` have a total weight of n ** `group_power`, which damps large
    groups. Within a combination, each class's total weight is the geometric mean of the classes' totals, to the power
    of `cell_power`. If a combination has only one class, that is multiplied by `one_class_weight`.

    `emphasis.COLUMN.VALUE` multiplies the weight of the rows with that value, relative to the rest of their class.
    `kinds.NAME.COLUMN` lists values that put a row in that kind, and the classes are balanced within each kind too.
    """

    within: tuple[str, ...] = ()
    kinds: dict[str, dict[str, tuple[str, ...]]] = attrs.field(factory=dict)
    group: str = "group"
    group_power: float = attrs.field(default=1.0, validator=fraction)
    cell_power: float = attrs.field(default=1.0, validator=fraction)
    one_class_weight: float = attrs.field(default=0.25, validator=fraction)
    emphasis: dict[str, dict[str, float]] = attrs.field(factory=dict)

    def check(self, classes: Classes) -> None:
        if not all(0 < factor < np.inf for factors in self.emphasis.values() for factor in factors.values()):
            raise SettingError("emphasis", "takes factors above 0.")

    def column_uses(self) -> Iterator[ColumnUse]:
        yield ColumnUse("group", self.group)
        yield from (ColumnUse("within", column) for column in self.within)
        for name, rules in self.kinds.items():
            yield from (ColumnUse(f"kinds.{name}", column, values) for column, values in rules.items())
        yield from (ColumnUse("emphasis", column, tuple(factors)) for column, factors in self.emphasis.items())

    def epochs(self, rows: Rows, rng: np.random.Generator) -> Iterator[Rows]:
        if "language" in (*self.within, *self.emphasis):
            rows = rows.with_languages()
        weights = rows.weights
        for column, factors in self.emphasis.items():
            for value, factor in factors.items():
                weights[rows.matches({column: [value]})] *= factor
        cells = self._cells(rows)
        if self.group_power < 1:
            groups = rows.with_columns(cell=cells).cells(["cell", self.group, "label"])
            weights = weights * np.bincount(groups)[groups] ** (self.group_power - 1.0)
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

    def _cells(self, rows: Rows) -> Array:
        """Return each row's cell: a number for its combination of `within` and kind.

        Its kind is the first that fits.
        """
        kinds = np.full(len(rows), len(self.kinds))
        for number, rules in reversed(list(enumerate(self.kinds.values()))):
            for column, values in rules.items():
                kinds[rows.matches({column: values})] = number
        return Rows({"within": rows.cells(self.within), "kind": kinds}).cells(["within", "kind"])
