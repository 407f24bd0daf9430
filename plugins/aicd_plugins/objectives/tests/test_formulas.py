import math

import numpy as np
import pytest
import torch

from aicd import Batch, InputError, Rows
from aicd.testing import parametrize_with_checks
from aicd_plugins.objectives.domain_adversarial import DomainAdversarial
from aicd_plugins.objectives.supervised_contrastive import SupervisedContrastive

ROWS = Rows({"code": list("abcdef"), "label": [0, 1, 0, 1, 0, 2], "site": ["x", "y", "y", "x", "", "x"]})


def batch(progress=1.0):
    embeddings = torch.randn(6, 4, generator=torch.Generator().manual_seed(0), requires_grad=True)
    columns = {"logits": torch.zeros(6, 3), "labels": torch.tensor(ROWS.labels), "weights": torch.ones(6)}
    return Batch(rows=ROWS, embeddings=embeddings, progress=progress, **columns)


@parametrize_with_checks(SupervisedContrastive(), DomainAdversarial(given_label=True))
def test_conformance(component, check):
    check(component)


def test_the_contrastive_loss_is_the_papers():
    vectors = [it / np.linalg.norm(it) for it in batch().embeddings.detach().numpy()]
    losses = []
    for anchor in range(5):  # The last row has no other of its class.
        weights = {other: math.exp(vectors[anchor] @ vectors[other] / 0.3) for other in range(6) if other != anchor}
        alike = [other for other in weights if ROWS.labels[other] == ROWS.labels[anchor]]
        losses.append(-np.mean([math.log(weights[other] / sum(weights.values())) for other in alike]))
    loss = SupervisedContrastive(temperature=0.3).build(4, ROWS)(batch())
    assert loss.item() == pytest.approx(np.mean(losses), rel=1e-5)


@pytest.mark.parametrize("progress", [0.0, 0.2, 1.0])
def test_the_adversary_learns_the_domain_and_the_encoder_gets_the_opposite_gradient(progress):
    adversary, reversed_, plain = DomainAdversarial(column="site").build(4, ROWS), batch(progress), batch()
    known = [0, 1, 2, 3, 5]
    logits = adversary.last(adversary.first(plain.embeddings).relu())[known]
    loss = torch.nn.functional.cross_entropy(logits, torch.tensor([0, 1, 1, 0, 0]), reduction="sum") / 6
    by_embeddings, by_weights = torch.autograd.grad(loss, [plain.embeddings, adversary.first.weight])
    adversary(reversed_).backward()
    torch.testing.assert_close(adversary.first.weight.grad, by_weights)
    torch.testing.assert_close(reversed_.embeddings.grad, -math.tanh(5 * progress) * by_embeddings)


def test_a_single_domain_is_refused():
    with pytest.raises(InputError, match="two or more values of `site`"):
        DomainAdversarial(column="site").build(4, ROWS.take([0, 3, 4]))
