import numpy as np
import pytest

from aicd import Rows, SettingError
from aicd_plugins.ensemblers.soft_vote import SoftVote

ROWS = Rows({"label": [0, 1]})
VOTES = {"wrong": np.array([[0.0, 1.0], [1.0, 0.0]]), "right": np.array([[0.7, 0.3], [0.3, 0.7]])}


def fitted(**settings):
    voter = SoftVote(voters=tuple(VOTES), **settings)
    voter.fit(ROWS, VOTES)
    return voter


@pytest.mark.parametrize(("weights", "expected"), [("equal", 0.35), ((1.0, 3.0), 0.525)])
def test_fixed_weights_give_a_weighted_mean(weights, expected):
    voter = fitted(weights=weights)
    assert voter.combine(ROWS, VOTES)[0].tolist() == pytest.approx([expected, 1 - expected])
    assert not voter.learns


def test_the_search_finds_the_most_even_of_the_best_mixes(tmp_path):
    fitted(weights="search", step=0.1).save(tmp_path)
    reloaded = SoftVote(weights="search")
    reloaded.load(tmp_path)
    assert reloaded.summary() == {"wrong": 0.2, "right": 0.8}
    assert reloaded.combine(ROWS, dict(reversed(VOTES.items()))).argmax(axis=1).tolist() == [0, 1]


@pytest.mark.parametrize("weights", [(1.0,), (0.0,) * 6, (-1.0, 1, 1, 1, 1, 1), "search"])
def test_unusable_weights_are_refused(weights):
    with pytest.raises(SettingError):
        SoftVote(weights=weights).check_voters("abcdef")


def test_the_priors_are_mixed_as_the_votes_are():
    priors = fitted(weights=(1.0, 3.0)).priors({"wrong": np.array([0.5, 0.5]), "right": np.array([0.9, 0.1])})
    assert priors.tolist() == pytest.approx([0.8, 0.2])
