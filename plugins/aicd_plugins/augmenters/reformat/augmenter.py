"""Reformatting as an augmenter."""

from collections.abc import Sequence
from functools import partial
from typing import Literal

import attrs
import numpy as np

from aicd import Array, Rewriter, Rows, SettingError, map_batches, note, positive

from .formatters import FORMATTERS
from .running import format_all
from .whitespace import STYLES

Style = Literal["tabs", "spaces", "crlf", "bom", "final_newline", "formatter"]


@attrs.define(kw_only=True, slots=False)
class Reformat(Rewriter):
    """Reformats each row in a random style: tabs, spaces, CRLF, a BOM, the final newline or a real formatter."""

    styles: tuple[Style, ...] = attrs.field(default=("tabs", "spaces", "crlf", "bom", "final_newline"))
    # Seconds for each run of a formatter.
    time_limit: float = attrs.field(default=120.0, validator=positive)
    _noted: set[str] = attrs.field(init=False, factory=set, eq=False, repr=False)

    @styles.validator
    def _check_styles(self, _: object, styles: tuple[Style, ...]) -> None:
        if not styles:
            raise SettingError("styles", "must name at least one style.")

    def rewrite(self, rows: Rows, rng: np.random.Generator) -> Sequence[str | None]:
        styles = rng.choice(self.styles, size=len(rows))
        results = np.full(len(rows), None, dtype=object)
        for index in np.flatnonzero(styles != "formatter"):
            results[index] = STYLES[styles[index]](rows.code[index])
        if (chosen := styles == "formatter").any():
            results[chosen] = self._format(rows.take(chosen))
        return list(results)

    def _format(self, rows: Rows) -> Array:
        rows = rows.with_languages()
        commands = {}
        for language in sorted(FORMATTERS.keys() & rows.languages):
            formatter = FORMATTERS[language]
            if command := formatter.command():
                commands[language] = command
            elif formatter.name not in self._noted:
                self._noted.add(formatter.name)
                note(f"{formatter.name} isn't installed, so the rows that need it aren't reformatted.")
        work = partial(_format_batch, commands=commands, time_limit=self.time_limit)
        return np.concatenate(list(map_batches(work, rows, "Formatting")))


def _format_batch(rows: Rows, commands: dict[str, list[str]], time_limit: float) -> Array:
    results = np.full(len(rows), None, dtype=object)
    for language in commands.keys() & rows.languages:
        chosen = np.flatnonzero(rows.languages == language)
        results[chosen] = format_all(list(rows.code[chosen]), FORMATTERS[language], commands[language], time_limit)
    return results


AUDIT_REWRITES = {
    "indented with tabs": Reformat(styles=("tabs",)),
    "indented with spaces": Reformat(styles=("spaces",)),
    "CRLF": Reformat(styles=("crlf",)),
    "byte-order mark": Reformat(styles=("bom",)),
    "final newline": Reformat(styles=("final_newline",)),
    "formatter": Reformat(styles=("formatter",)),
}
