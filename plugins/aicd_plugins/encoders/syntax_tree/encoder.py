"""Syntax-tree features as an encoder."""

import attrs
import numpy as np

from aicd import Array, FeatureEncoder, Rows

from .features import NAMES, features
from .flat_tree import flatten


@attrs.define(kw_only=True, slots=False)
class SyntaxTree(FeatureEncoder):
    """Computes language-agnostic features of the syntax tree: kinds of node, depth, branching and function size."""

    @property
    def names(self) -> list[str]:
        """What each column measures. Counts and sizes are on a log scale."""
        return list(NAMES)

    def encode(self, rows: Rows) -> Array:
        matrix = np.empty((len(rows), len(NAMES)), dtype=np.float32)
        for index, tree in enumerate(map(flatten, rows.code, rows.languages)):
            matrix[index] = features(tree)
        return matrix
