import attrs
import numpy as np
import pytest

from aicd import FittedHead, Rows, Sampler, learned
from aicd_plugins.ensemblers.stack import Stack


@attrs.define(kw_only=True, slots=False)
class LeastSquares(FittedHead):
    slopes: np.ndarray = learned()

    def fit(self, examples, rng):
        self.slopes = np.linalg.lstsq(examples.matrix(), 2.0 * examples.labels - 1)[0]

    def predict_proba(self, features):
        return as_votes(features @ self.slopes)


def as_votes(log_odds):
    return 1 / (1 + np.exp(np.stack([log_odds, -log_odds], axis=1)))


def test_it_learns_which_voter_to_trust_on_which_length(tmp_path):
    rng = np.random.default_rng(0)
    labels, long = rng.integers(2, size=(2, 400))
    rows, truth, noise = (
        Rows({"code": ["x" * (100 + 9000 * it) for it in long], "label": labels}),
        2 * labels - 1,
        rng.normal(size=400),
    )
    votes = {"short": as_votes(np.where(long, noise, truth)), "long": as_votes(np.where(long, truth, noise))}
    stack, reloaded = Stack(head=LeastSquares(), by_length=True), Stack(head=LeastSquares(), by_length=True)
    stack.fit(rows, votes)
    stack.save(tmp_path)
    reloaded.load(tmp_path)
    assert np.array_equal(reloaded.combine(rows, votes).argmax(axis=1), labels)
    first_long = [int(long.argmax())]
    influence = reloaded.influence(rows.take(first_long), {name: it[first_long] for name, it in votes.items()})
    assert influence == pytest.approx({"short": 0, "long": 1}, abs=1e-6)


class FirstThree(Sampler):
    def epochs(self, rows, rng):
        yield rows.take(slice(3)).with_columns(weight=[1.0, 1.0, 6.0])


def test_it_learns_from_its_samplers_rows():
    stack = Stack(head=LeastSquares(), sampler=FirstThree())
    stack.fit(Rows({"label": [0, 0, 1, 0]}), {"a": as_votes(np.array([-1.0, -1.0, 1.0, 9.0]))})
    assert stack.head.slopes.tolist() == pytest.approx([1])
    assert stack.priors({}).tolist() == [0.25, 0.75]
