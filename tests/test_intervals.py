import numpy as np
import pytest
from scipy.stats import binomtest

from aicd.evaluation.intervals import rate_with_interval


@pytest.mark.parametrize("hits", [0, 1, 17, 199, 200])
def test_unrelated_rows_get_the_exact_interval(hits):
    found = rate_with_interval(np.arange(200) < hits, np.ones(200))
    assert (found["low"], found["high"]) == pytest.approx(tuple(binomtest(hits, 200).proportion_ci()))


def test_the_bound_rises_gently_from_no_events_to_a_few():
    highs = [rate_with_interval(np.arange(30) < hits, np.full(30, 28))["high"] for hits in range(6)]
    assert highs == sorted(highs)
    assert 0.01 < highs[0] < highs[1] < 1.2 * highs[0] < 0.05


@pytest.mark.parametrize("rate", [0.003, 0.02, 0.1, 0.6])
@pytest.mark.parametrize("correlation", [0.02, 0.4])
def test_the_interval_covers_the_true_rate(rate, correlation):
    rng, strength, covered = np.random.default_rng(0), 1 / correlation - 1, []
    for _ in range(300):
        totals = np.ceil(rng.lognormal(2.5, 1, 30)).astype(int)
        found = rate_with_interval(rng.binomial(totals, rng.beta(rate * strength, (1 - rate) * strength, 30)), totals)
        covered.append(found["low"] <= rate <= found["high"])
    assert np.mean(covered) >= 0.93


def test_one_group_gives_no_interval_and_none_gives_no_rate():
    assert rate_with_interval([1, 0], [4, 0]) == {"value": 0.25, "low": None, "high": None}
    assert rate_with_interval([], [])["value"] is None
