"""The `function_windows` augmenter."""

from collections.abc import Iterator
from itertools import chain
from random import Random

import attrs
import numpy as np

from aicd import Augmenter, Classes, ColumnUse, Rows, SettingError, cut_windows, map_batches, positive, window_code


@attrs.define(kw_only=True, slots=False)
class FunctionWindows(Augmenter):
    """Adds function-sized windows, cut as a scan cuts them, from each row that is longer than `max_lines`."""

    per_row: int = attrs.field(default=2, validator=positive)
    min_lines: int = attrs.field(default=6, validator=positive)
    max_lines: int = attrs.field(default=60)
    # Only rows with one of these values in each named column are cut. For `label`, give class names.
    where: dict[str, tuple[str, ...]] = attrs.field(factory=dict)

    @max_lines.validator
    def _check_max_lines(self, _: object, max_lines: int) -> None:
        if max_lines < self.min_lines:
            raise SettingError("max_lines", f"must be at least min_lines ({self.min_lines}), not {max_lines}.")

    def check(self, classes: Classes) -> None:
        classes.require("where", self.where.get("label", ()))

    def column_uses(self) -> Iterator[ColumnUse]:
        return (ColumnUse("where", column, values) for column, values in self.where.items())

    def augment(self, rows: Rows, rng: np.random.Generator) -> Rows:
        chosen = np.array([code.rstrip().count("\n") >= self.max_lines for code in rows.code], dtype=bool)
        long_rows = rows.take(chosen & rows.matches(self.where))
        # A seed for each row, so that the result doesn't depend on how the work is shared out.
        seeded = long_rows.with_columns(seed=rng.integers(1 << 62, size=len(long_rows)))
        cuts = list(chain.from_iterable(map_batches(self._cut_batch, seeded, "Cutting windows")))
        windows = long_rows.take([index for index, codes in enumerate(cuts) for _ in codes])
        windows = windows.with_columns(code=chain.from_iterable(cuts), window=np.ones(len(windows), dtype=bool))
        return Rows.concat([rows.with_columns(window=rows.get("window", False)), windows])

    def _cut_batch(self, rows: Rows) -> list[list[str]]:
        rows = rows.with_languages()
        return list(map(self._choose, rows.code, rows.languages, map(Random, rows["seed"].tolist())))

    def _choose(self, code: str, language: str, random: Random) -> list[str]:
        lines = code.removeprefix("\ufeff").split("\n")
        windows = [window_code(lines, window) for window in cut_windows(lines, language)]
        fitting = [window for window in windows if self.min_lines <= window.count("\n") <= self.max_lines]
        return random.sample(fitting, min(self.per_row, len(fitting)))
