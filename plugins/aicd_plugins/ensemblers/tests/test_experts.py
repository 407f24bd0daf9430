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
