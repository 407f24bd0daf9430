"""A weighted mean of the voters' probabilities."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import Literal, Self

import attrs
import numpy as np

from aicd import (
    Array,
    Ensembler,
    Rows,
    SettingError,
    learned,
    macro_f1,
    positive,
    progress,
)

MAX_MIXES = 50_000


@attrs.define(kw_only=True, slots=False)
class SoftVote(Ensembler):
    """Averages the voters' probabilities. `weights` is `equal`, a list, or `search` to maximize macro-F1."""

    weights: Literal["equal", "search"] | tuple[float, ...] = "equal"
    step: float = attrs.field(default=0.02, validator=positive)

    shares: Array = learned()
    names: Array = learned()

    @property
    def learns(self) -> bool:
        return self.weights == "search"

    def check_voters(self, voters: Sequence[str]) -> None:
        if not isinstance(self.weights, str):
            if len(self.weights) != len(voters):
                problem = f"has {len(self.weights)} numbers for {len(voters)} `voters`. List one for each."
                raise SettingError("weights", problem)
            if not (all(0 <= weight < math.inf for weight in self.weights) and sum(self.weights) > 0):
                raise SettingError("weights", "must be 0 or more, and not all 0.")
        elif self.learns and (mixes := math.comb(self._parts + len(voters) - 1, self._parts)) > MAX_MIXES:
            raise SettingError(
                "step", f"gives {mixes:,} sets of weights to try, and the limit is {MAX_MIXES:,}. Raise it."
            )

    def with_voters(self, kept: Sequence[str]) -> Self:
        weights = self.weights
        if not isinstance(weights, str) and len(weights) == len(self.voters):
            weights = tuple(weight for weight, voter in zip(weights, self.voters, strict=True) if voter in kept)
        return attrs.evolve(self, voters=tuple(kept), weights=weights)

    def fit(self, rows: Rows, votes: Mapping[str, Array]) -> None:
        if self.weights == "search":
            weights = self._search(rows, np.stack(list(votes.values()), axis=-1))
        else:
            weights = np.ones(len(votes)) if self.weights == "equal" else np.array(self.weights)
        self.names, self.shares = np.array(list(votes)), weights / weights.sum()

    def combine(self, rows: Rows, votes: Mapping[str, Array]) -> Array:
        return np.asarray(sum(share * votes[name] for name, share in zip(self.names, self.shares, strict=True)))

    def influence(self, row: Rows, votes: Mapping[str, Array]) -> Mapping[str, float]:
        return dict(zip(self.names.tolist(), self.shares.tolist(), strict=True))

    def priors(self, voters: Mapping[str, Array]) -> Array:
        return self.combine(Rows({}), voters)

    def summary(self) -> dict[str, float | bool | str]:
        return dict(zip(self.names.tolist(), self.shares.round(4).tolist(), strict=True))

    @property
    def _parts(self) -> int:
        return max(round(1 / self.step), 1)

    def _search(self, rows: Rows, stacked: Array) -> Array:
        # A tie goes to the first mix, so the most even mixes come first.
        grid = sorted(_mixes(self._parts, stacked.shape[-1]), key=np.var)
        flat, results = stacked.reshape(-1, stacked.shape[-1]), []
        with progress("Searching weights", len(grid)) as advance:
            for mix in grid:
                results.append(macro_f1(rows.labels, (flat @ mix).reshape(len(rows), -1).argmax(axis=1)))
                advance(1)
        return grid[int(np.argmax(results))]


def _mixes(parts: int, voters: int) -> Iterator[Array]:
    """Yield every way to divide `parts` equal parts of the weight among the voters."""
    for bars in combinations(range(parts + voters - 1), voters - 1):
        yield np.diff([-1, *bars, parts + voters - 1]) - 1.0
