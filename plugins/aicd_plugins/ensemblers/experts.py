"""The `experts` ensembler."""

from collections.abc import Mapping, Sequence

import attrs
import numpy as np

from aicd import Array, Classes, Ensembler, Rows, SettingError, learned, log_length, unknown


@attrs.frozen(kw_only=True)
class Expert:
    """An expert's log-odds: a weighted sum of its members', plus `offset`, plus `per_log_length` times log length."""

    weights: dict[str, float]
    offset: float = 0.0
    per_log_length: float = 0.0


@attrs.define(kw_only=True, slots=False)
class Experts(Ensembler):
    """Adds up the odds of `experts`, each of which knows one kind of machine code, so that any one can flag a row.

    Averaging would let an expert that has never seen a kind of code vote down the one that has. The members
    must be trained on balanced classes. Probabilities and labels assume that `human_share` of code is human.
    """

    experts: dict[str, Expert] = attrs.field(validator=attrs.validators.min_len(1))
    human_share: float = attrs.field(default=0.5, validator=[attrs.validators.gt(0), attrs.validators.lt(1)])

    shares: Array = learned()

    def check(self, classes: Classes) -> None:
        if len(classes) != 2:
            raise SettingError("type", f"'experts' needs two classes, and the recipe has {len(classes)}.")

    def check_voters(self, voters: Sequence[str]) -> None:
        members = [_member(voter) for voter in voters]
        for name, expert in self.experts.items():
            for member in expert.weights.keys() - set(members):
                raise SettingError(f"experts.{name}.weights", unknown("voting member", member, members))

    def fit(self, rows: Rows, votes: Mapping[str, Array]) -> None:
        self.shares = np.where(np.arange(2) == rows.classes.human_id, self.human_share, 1 - self.human_share)

    def combine(self, rows: Rows, votes: Mapping[str, Array]) -> Array:
        odds = np.logaddexp.reduce(self._log_odds(rows, votes), axis=0)
        logits = np.log(self.shares) + np.outer(odds, np.arange(2) != rows.classes.human_id)
        return np.asarray(np.exp(logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)))

    def priors(self, voters: Mapping[str, Array]) -> Array:
        return self.shares

    def influence(self, row: Rows, votes: Mapping[str, Array]) -> Mapping[str, float]:
        odds = self._log_odds(row, votes)[:, 0]
        parts = list(zip(np.exp(odds - np.logaddexp.reduce(odds)), self.experts.values(), strict=True))
        return {voter: sum(part * it.weights.get(_member(voter), 0.0) for part, it in parts) for voter in votes}

    def _log_odds(self, rows: Rows, votes: Mapping[str, Array]) -> Array:
        """Each expert's log-odds for each row, as experts x rows."""
        human, needs_lengths = rows.classes.human_id, any(it.per_log_length for it in self.experts.values())
        lengths = log_length(rows) if needs_lengths else np.zeros(len(rows))
        logs = {voter: np.log(np.maximum(vote, 1e-30)) for voter, vote in votes.items()}
        return np.array(
            [
                sum(
                    it.weights.get(_member(voter), 0.0) * (log[:, 1 - human] - log[:, human])
                    for voter, log in logs.items()
                )
                + (it.offset + it.per_log_length * lengths)
                for it in self.experts.values()
            ]
        )


def _member(voter: str) -> str:
    return voter.partition(".")[0]
