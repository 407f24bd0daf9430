"""The `experts` ensembler."""

from collections.abc import Mapping, Sequence

import attrs
import numpy as np

from aicd import Array, Classes, Ensembler, Rows, Sampler, SettingError, learned, log_length, unknown


@attrs.frozen(kw_only=True)
class Expert:
    """An expert's log-odds are a weighted sum of its members', plus `offset`, plus `per_log_length` times log length.

    Either give `weights`, or list `members` to have their weights and the offset fitted.
    """

    weights: dict[str, float] = attrs.field(factory=dict)
    members: tuple[str, ...] = ()
    offset: float = 0.0
    per_log_length: float = 0.0


@attrs.define(kw_only=True, slots=False)
class Experts(Ensembler):
    """Adds up the odds of `experts`, each of which knows one kind of machine code, so that any one can flag a row.

    Averaging would let an expert that has never seen a kind of code vote down the one that has. The members
    must be trained on balanced classes. Probabilities and labels assume that `human_share` of code is human.
    Fitted weights are never negative. They minimize the log loss on held-out rows, which `sampler` may weigh.
    """

    experts: dict[str, Expert] = attrs.field(validator=attrs.validators.min_len(1))
    human_share: float = attrs.field(default=0.5, validator=[attrs.validators.gt(0), attrs.validators.lt(1)])
    sampler: Sampler | None = None

    shares: Array = learned()
    fitted: Array | None = learned()
    """The fitted terms, as experts x (the members in alphabetical order, and then the offset)."""

    @property
    def learns(self) -> bool:
        return any(it.members for it in self.experts.values())

    def check(self, classes: Classes) -> None:
        if len(classes) != 2:
            raise SettingError("type", f"'experts' needs two classes, and the recipe has {len(classes)}.")
        for name, expert in self.experts.items():
            if bool(expert.weights) == bool(expert.members):
                raise SettingError(f"experts.{name}", "needs either `weights` or `members`, and not both.")

    def check_voters(self, voters: Sequence[str]) -> None:
        members = [_member(voter) for voter in voters]
        for name, expert in self.experts.items():
            for setting in ("weights", "members"):
                for member in set(getattr(expert, setting)) - set(members):
                    raise SettingError(f"experts.{name}.{setting}", unknown("voting member", member, members))

    def fit(self, rows: Rows, votes: Mapping[str, Array]) -> None:
        self.shares = np.where(np.arange(2) == rows.classes.human_id, self.human_share, 1 - self.human_share)
        self.fitted = None
        if self.learns:
            self.fitted = self._fit_terms(rows, votes)

    def combine(self, rows: Rows, votes: Mapping[str, Array]) -> Array:
        odds = np.logaddexp.reduce(self._log_odds(rows, votes), axis=0)
        logits = np.log(self.shares) + np.outer(odds, np.arange(2) != rows.classes.human_id)
        return np.asarray(np.exp(logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)))

    def priors(self, voters: Mapping[str, Array]) -> Array:
        return self.shares

    def influence(self, row: Rows, votes: Mapping[str, Array]) -> Mapping[str, float]:
        odds = self._log_odds(row, votes)[:, 0]
        weights = dict(zip(self._members, np.exp(odds - np.logaddexp.reduce(odds)) @ self._terms[:, :-1], strict=True))
        return {voter: float(weights.get(_member(voter), 0.0)) for voter in votes}

    @property
    def _members(self) -> list[str]:
        return sorted({member for it in self.experts.values() for member in (*it.weights, *it.members)})

    @property
    def _terms(self) -> Array:
        """The given and the fitted terms together, in the layout of `fitted`."""
        given = [[*(it.weights.get(name, 0.0) for name in self._members), it.offset] for it in self.experts.values()]
        return np.asarray(np.array(given) + (0 if self.fitted is None else self.fitted))

    def _inputs(self, rows: Rows, votes: Mapping[str, Array]) -> Array:
        """Return what the terms multiply: each member's log-odds for each row, and then a line of ones."""
        human, odds = rows.classes.human_id, {name: np.zeros(len(rows)) for name in self._members}
        for voter, vote in votes.items():
            if _member(voter) in odds:
                logs = np.log(np.maximum(vote, 1e-30))
                odds[_member(voter)] += logs[:, 1 - human] - logs[:, human]
        return np.array([*odds.values(), np.ones(len(rows))])

    def _log_odds(self, rows: Rows, votes: Mapping[str, Array]) -> Array:
        """Return each expert's log-odds for each row, as experts x rows."""
        slopes = [it.per_log_length for it in self.experts.values()]
        by_length = np.outer(slopes, log_length(rows)) if any(slopes) else 0
        return np.asarray(self._terms @ self._inputs(rows, votes) + by_length)

    def _fit_terms(self, rows: Rows, votes: Mapping[str, Array]) -> Array:
        from scipy.optimize import minimize
        from scipy.special import expit

        rng, sample = np.random.default_rng(0), rows.with_columns(position=np.arange(len(rows)))
        sample = next(self.sampler.epochs(sample, rng)) if self.sampler else sample
        inputs, given = (it(rows, votes)[:, sample["position"]] for it in (self._inputs, self._log_odds))
        is_machine = sample.labels != rows.classes.human_id
        # The classes weigh the same, so the fitted odds assume no prior.
        shares = sample.weights / np.bincount(is_machine, sample.weights)[is_machine.astype(int)]
        is_free = np.array(
            [[*(name in it.members for name in self._members), bool(it.members)] for it in self.experts.values()]
        )

        def loss_and_gradient(terms: Array) -> tuple[float, Array]:
            by_expert = given + terms.reshape(is_free.shape) @ inputs
            odds = np.logaddexp.reduce(by_expert, axis=0)
            errors = np.exp(by_expert - odds) * shares * (expit(odds) - is_machine)
            return float(shares @ (np.logaddexp(0, odds) - is_machine * odds)), (errors @ inputs.T).ravel()

        lowest = np.where(is_free & (np.arange(len(inputs)) == len(inputs) - 1), -np.inf, 0).ravel()
        bounds = np.column_stack([lowest, np.where(is_free, np.inf, 0).ravel()])
        start = is_free / np.maximum(is_free.sum(axis=1, keepdims=True), 1)
        solution = minimize(loss_and_gradient, start.ravel(), jac=True, method="L-BFGS-B", bounds=bounds)
        return np.asarray(solution.x.reshape(is_free.shape))


def _member(voter: str) -> str:
    return voter.partition(".")[0]
