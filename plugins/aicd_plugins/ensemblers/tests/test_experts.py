import numpy as np
import pytest

from aicd import Classes, Decisions, InputError, Rows, log_length
from aicd_plugins.ensemblers.experts import Expert, Experts

EXPERTS = {"one": Expert(weights={"a": 1.0}), "other": Expert(weights={"b": 0.5})}


@pytest.mark.parametrize("names", [("human", "machine"), ("machine", "human")])
def test_odds_add_up_and_the_score_ignores_the_assumed_share(names):
    rows, order = Rows({"code": ["x"]}, Classes(names)), slice(None, None, 1 if names[0] == "human" else -1)
    votes = {"a.main.best": np.array([[0.1, 0.9]])[:, order], "b.main.best": np.array([[0.5, 0.5]])}
    experts = Experts(experts=EXPERTS, human_share=0.8)
    experts.fit(rows, votes)
    decisions = Decisions.most_likely(rows.classes, experts.combine(rows, votes), experts.priors({}))
    assert decisions.scores[0] == pytest.approx(10 / 11)
    assert decisions.probabilities[0, order].tolist() == pytest.approx([0.8 / 2.8, 2 / 2.8])
    assert experts.influence(rows, votes) == pytest.approx({"a.main.best": 0.9, "b.main.best": 0.05})


def test_a_member_that_does_not_vote_is_named():
    with pytest.raises(InputError, match="unknown voting member 'b'"):
        Experts(experts=EXPERTS).check_voters(["a.main.best"])


def test_an_experts_offset_and_length_term_shift_its_log_odds():
    rows, votes = Rows({"code": ["x = 1\n" * 500]}), {"a.main.best": np.array([[0.5, 0.5]])}
    experts = Experts(experts={"one": Expert(weights={"a": 1.0}, offset=-0.3, per_log_length=0.4)})
    experts.fit(rows, votes)
    ((human, machine),) = experts.combine(rows, votes)
    assert np.log(machine / human) == pytest.approx(-0.3 + 0.4 * log_length(rows)[0])


def two_kinds_of_machine_code():
    """Member a sees the first kind and b the second. Each votes three times its true log-odds, and `noise` guesses."""
    rng = np.random.default_rng(0)
    kinds = rng.choice(3, 30_000, p=[0.8, 0.1, 0.1])
    odds = {name: 3 * (2 * rng.normal(2 * (kinds == kind)) - 2) for name, kind in (("a", 1), ("b", 2), ("noise", 3))}
    votes = {f"{name}.main.best": 1 / (1 + np.exp(np.outer(it, [1, -1]))) for name, it in odds.items()}
    return Rows({"code": ["x"] * len(kinds), "label": np.minimum(kinds, 1)}, Classes(("human", "machine"))), votes


def test_listed_members_get_the_weights_that_made_the_data():
    listed = {"one": Expert(members=("a", "noise")), "other": Expert(members=("b",))}
    experts = Experts(experts=listed)
    experts.fit(*two_kinds_of_machine_code())
    np.testing.assert_allclose(experts.fitted[:, :-1], [[1 / 3, 0, 0], [0, 1 / 3, 0]], atol=0.02)
    np.testing.assert_allclose(experts.fitted[:, -1], np.log(0.5), atol=0.15)


def test_given_weights_stay_beside_fitted_ones():
    experts = Experts(experts={"one": Expert(weights={"a": 0.3}, offset=-0.7), "other": Expert(members=("b",))})
    experts.fit(*two_kinds_of_machine_code())
    assert not experts.fitted[0].any()
    assert experts.fitted[1, 1] == pytest.approx(1 / 3, abs=0.02)


@pytest.mark.parametrize("expert", [Expert(), Expert(weights={"a": 1.0}, members=("a",))])
def test_an_expert_needs_either_weights_or_members(expert):
    with pytest.raises(InputError, match="either `weights` or `members`"):
        Experts(experts={"one": expert}).check(Classes(("human", "machine")))
