import pytest
import torch

from aicd_plugins.heads.first_token import FirstToken
from aicd_plugins.heads.mean_max import MeanMax, mean_and_max


def test_mean_and_max_skip_padding():
    states = torch.tensor([[[-1.0, 4.0], [-3.0, 2.0], [99.0, torch.nan]]])
    assert mean_and_max(states, torch.tensor([[True, True, False]])).tolist() == [[-2.0, 3.0, -1.0, 4.0]]


def test_first_token_is_one_linear_layer_on_that_token():
    module, states = FirstToken().build(4, 3).eval(), torch.randn(2, 5, 4)
    weight, bias = module.parameters()
    torch.testing.assert_close(module(states, torch.ones(2, 5, dtype=torch.bool)), states[:, 0] @ weight.T + bias)


@pytest.mark.parametrize("head", [FirstToken(), MeanMax()])
def test_the_default_loss_is_cross_entropy_per_row(head):
    logits, labels = torch.randn(6, 3), torch.arange(6) % 3
    torch.testing.assert_close(head.loss(logits, labels), -logits.log_softmax(1)[torch.arange(6), labels])


def test_focal_loss_follows_its_formula_and_keeps_a_finite_gradient():
    logits, labels = torch.tensor([[0.0, 1.0], [90.0, 0.0]], requires_grad=True), torch.tensor([0, 0])
    loss, right = MeanMax(focal_gamma=0.5).loss(logits, labels), logits.softmax(1)[0, 0]
    loss.sum().backward()
    torch.testing.assert_close(loss[0], -((1 - right) ** 0.5) * right.log())
    assert logits.grad.isfinite().all()
