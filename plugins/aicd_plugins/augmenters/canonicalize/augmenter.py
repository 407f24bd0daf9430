"""The canonicalizer as an augmenter."""

from collections.abc import Sequence
from itertools import chain
from typing import Literal

import attrs
import numpy as np

from aicd import Rewriter, Rows, guess_language, map_batches, once

from .canonical import Canonicalizer
from .dialects import DIALECTS


@attrs.define(kw_only=True, slots=False)
class Canonicalize(Rewriter):
    """Rewrites code in MALTO's canonical form: numbered names, no comments and a normalized layout."""

    rename: bool = True
    names: Literal["numbered", "plausible"] = "numbered"
    strip_comments: bool = True
    normalize_layout: bool = True

    def rewrite(self, rows: Rows, rng: np.random.Generator) -> Sequence[str | None]:
        return once(self.identity(), rows, self._rewrite_all)

    def _rewrite_all(self, rows: Rows) -> list[str | None]:
        return list(chain.from_iterable(map_batches(self._rewrite_batch, rows, "Canonicalizing")))

    def _rewrite_batch(self, rows: Rows) -> list[str | None]:
        return list(map(self.canonical, rows.code, rows.languages))

    def canonical(self, code: str, language: str = "") -> str | None:
        """Return the code in canonical form, or None if its language isn't supported."""
        dialect = DIALECTS.get(language or guess_language(code))
        if dialect is None:
            return None
        return Canonicalizer(
            dialect=dialect,
            names=self.names if self.rename else "kept",
            strip_comments=self.strip_comments,
            normalize_layout=self.normalize_layout,
        )(code)


AUDIT_REWRITES = {
    "comments stripped": Canonicalize(rename=False, normalize_layout=False),
    "renamed": Canonicalize(names="plausible", strip_comments=False, normalize_layout=False),
}
