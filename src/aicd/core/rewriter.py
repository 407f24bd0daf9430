"""The base class of augmenters that rewrite a row's code and keep its label."""

from abc import abstractmethod
from collections.abc import Sequence

import attrs
import numpy as np

from aicd.core.component import fraction
from aicd.core.interfaces import Augmenter
from aicd.core.plugin_calls import call
from aicd.core.rows import Rows


@attrs.define(kw_only=True, slots=False)
class Rewriter(Augmenter):
    """Rewrites each row with the given `probability`, or with `hard_probability` if its `hard` column is set.

    A rewritten row has `rewritten` set. It is added beside its original or, without `keep_original`, replaces it.
    """

    probability: float = attrs.field(default=0.3, validator=fraction)
    hard_probability: float | None = attrs.field(default=None, validator=fraction)
    keep_original: bool = True

    @abstractmethod
    def rewrite(self, rows: Rows, rng: np.random.Generator) -> Sequence[str | None]:
        """Return each row's new code, or None where this rewriter doesn't apply."""

    def augment(self, rows: Rows, rng: np.random.Generator) -> Rows:
        hard_chance = self.probability if self.hard_probability is None else self.hard_probability
        chance = np.where(rows.get("hard", False), hard_chance, self.probability)
        chosen = np.flatnonzero(rng.random(len(rows)) < chance)
        rewritten = np.fromiter(call(self.rewrite, rows.take(chosen), rng, rows=len(chosen)), dtype=object)
        usable = np.array([bool(code and code.strip()) for code in rewritten], dtype=bool)
        if self.keep_original:
            copies = rows.take(chosen[usable])
            copies = copies.with_columns(code=rewritten[usable], rewritten=np.ones(len(copies), bool))
            return Rows.concat([rows.with_columns(rewritten=rows.get("rewritten", False)), copies])
        code, marks = rows.code.copy(), rows.get("rewritten", False).copy()
        code[chosen[usable]], marks[chosen[usable]] = rewritten[usable], True
        return rows.with_columns(code=code, rewritten=marks)
