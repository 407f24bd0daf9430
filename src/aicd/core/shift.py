"""Interfaces for adapting to distribution shift with a recipe's unlabelled rows."""

from abc import abstractmethod

import attrs

from aicd.core.decisions import Decisions
from aicd.core.interfaces import PostProcessor
from aicd.core.rows import Rows

CONFIDENCE = "guess_confidence"
"""The column that holds the probability of a row's pseudo-label in self-training, and 0 for a true label."""


@attrs.define(kw_only=True, slots=False)
class AdaptingPostProcessor(PostProcessor):
    """A post-processor that is also fitted on the unlabelled rows. `apply` still treats each row on its own."""

    @abstractmethod
    def adapt(self, rows: Rows, decisions: Decisions) -> None:
        """Learn from the decisions on the unlabelled rows, which have only `code` and `language`.

        It runs after `fit`.
        """
