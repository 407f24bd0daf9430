"""What a plugin needs to learn from a recipe's unlabelled rows."""

from abc import abstractmethod

import attrs

from aicd.core.decisions import Decisions
from aicd.core.interfaces import PostProcessor
from aicd.core.rows import Rows

CONFIDENCE = "guess_confidence"
"""In a phase that trains on unlabelled rows: the probability of a row's guessed label, and 0 for a true label."""


@attrs.define(kw_only=True, slots=False)
class AdaptingPostProcessor(PostProcessor):
    """A post-processor that also learns from the unlabelled rows. It does so once, and `apply` stays row by row."""

    @abstractmethod
    def adapt(self, rows: Rows, decisions: Decisions) -> None:
        """Learn from the decisions on the unlabelled rows, which have only `code` and `language`. It follows `fit`."""
