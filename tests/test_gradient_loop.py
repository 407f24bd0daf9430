"""Each quick path gives the logits and gradients of one plain, padded pass."""

import attrs
import numpy as np
import pytest
import torch

import aicd
from aicd.core.seeding import Seed
from aicd.neural import cpu_kernels
from aicd.neural.devices import Cpu, padded
from aicd.recipe.convert import structure
from aicd.recipe.schema import Member
from aicd.training.learners import new_model
from aicd.training.loop import GradientLoop

TYPES = {"codebert": "codebert", "codet5": "codet5", "modernbert": "transformer", "decoder": "transformer"}


@pytest.fixture(params=TYPES)
def member(request, tiny_models, monkeypatch):
    monkeypatch.setattr(cpu_kernels, "_MIN_PRODUCT", 0)
    monkeypatch.setattr(cpu_kernels, "_MIN_SPARSE_ROWS", 0)
    encoder = {"type": TYPES[request.param], "model": str(tiny_models / request.param)}
    return structure(
        {"encoder": encoder, "head": "mean_max", "optimizer": {"micro_batch_size": 3, "precision": "fp32"}}, Member
    )


@pytest.fixture
def rows(sample_records):
    code = [record["code"] * (1 + index % 3) for index, record in enumerate(sample_records(11))]
    return aicd.Rows({"code": code, "label": np.arange(11) % 2, "weight": np.linspace(0.5, 1.5, 11)})


def plain_logits(model, rows):
    return model.network.eval()(*map(torch.from_numpy, padded(model.encoder.tokenize(rows))))


def test_scores_match_the_plain_path(member, rows):
    model = new_model(member, 2, Seed(0))
    np.testing.assert_allclose(model.predict_proba(rows), plain_logits(model, rows).softmax(1).detach(), atol=1e-5)


def test_gradients_match_the_plain_path(member, rows):
    plain, quick = new_model(member, 2, Seed(0)), new_model(member, 2, Seed(0))
    losses = plain.head.loss(plain_logits(plain, rows), torch.from_numpy(rows.labels))
    (losses * torch.from_numpy(rows.weights)).mean().backward()
    quick.network.eval()
    GradientLoop(quick, member.optimizer, 1, Seed(0)).accumulate(rows, Seed(0))
    for expected, found in zip(plain.network.parameters(), quick.network.parameters(), strict=True):
        torch.testing.assert_close(found.grad, expected.grad, atol=1e-5, rtol=1e-4)


@pytest.mark.parametrize("precision", ["fp32", "bf16", "fp16"])
def test_each_precision_learns(member, rows, precision):
    optimizer = attrs.evolve(member.optimizer, precision=precision, learning_rate=0.01, micro_batch_size=16)
    loop = GradientLoop(new_model(member, 2, Seed(0)), optimizer, 12, Seed(0))
    losses = [loop.run_epoch(rows, epoch, "") for epoch in range(1, 13)]
    assert losses[-1] < losses[0]


def test_a_loss_that_is_no_number_stops_the_run(member, rows):
    model = new_model(member, 2, Seed(0))
    list(model.network.parameters())[-1].data.fill_(torch.nan)
    with pytest.raises(aicd.InputError, match="loss is not a number"):
        GradientLoop(model, member.optimizer, 1, Seed(0)).run_epoch(rows, 1, "")


def test_quick_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    with cpu_kernels.QuickKernels():
        first, second = (torch.nn.Dropout(0.1)(torch.ones(301, 333)) for _ in range(2))
    assert float((first == 0).float().mean()) == pytest.approx(0.1, abs=0.005)
    assert float(first.mean()) == pytest.approx(1, abs=0.005)
    assert not torch.equal(first, second)


@pytest.mark.parametrize("mask", [None, torch.arange(5) < 3, torch.linspace(-2, 0, 5)])
def test_quick_attention_matches_torchs(mask, monkeypatch):
    monkeypatch.setattr(cpu_kernels, "_dropout", lambda weights, _: weights)
    inputs, mask = torch.randn(3, 2, 2, 5, 4).unbind(), mask if mask is None else mask.expand(5, 5)
    expected = torch.nn.functional.scaled_dot_product_attention(*inputs, mask, scale=0.3)
    torch.testing.assert_close(cpu_kernels._attention(*inputs, mask, 0.1, scale=0.3), expected)


@pytest.mark.parametrize("seed", range(5))
def test_micro_batches_hold_every_row_once_with_little_padding(seed):
    lengths = np.random.default_rng(seed).integers(1, 512, size=128)
    batches = list(Cpu(torch.device("cpu")).micro_batches([np.zeros(length) for length in lengths], 8))
    assert sorted(np.concatenate(batches)) == list(range(128))
    assert max(map(len, batches)) <= 8
    assert sum(len(batch) * lengths[batch].max() for batch in batches) < 1.1 * lengths.sum()


def test_torchs_private_kernel_works_in_the_tested_version():
    assert cpu_kernels.has_onednn_product() == torch.backends.mkldnn.is_available()


@pytest.mark.parametrize("kernel", [None, lambda left, right, bias: left @ right.T])
def test_a_missing_or_changed_private_kernel_is_not_used(kernel, monkeypatch):
    monkeypatch.setattr(cpu_kernels, "onednn_product", kernel or (lambda *it: torch.ops.mkldnn.renamed(*it)))
    assert not cpu_kernels.has_onednn_product.__wrapped__()


@pytest.mark.parametrize(("setting", "replaced"), [("", True), ("0", False), ("off", False)])
def test_the_quick_kernels_can_be_turned_off(setting, replaced, monkeypatch):
    monkeypatch.setenv("AICD_CPU_KERNELS", setting)
    table = torch.nn.Embedding(5000, 2)
    with Cpu(torch.device("cpu")).computing("fp32"):
        total = table(torch.tensor([1])).sum()
    total.backward()
    assert table.weight.grad.is_sparse == replaced


@pytest.mark.parametrize("checkpointing", [False, True])
def test_micro_batches_that_share_a_bf16_copy_of_the_weights_all_add_to_the_gradient(tiny_models, rows, checkpointing):
    encoder = {"type": "transformer", "model": str(tiny_models / "decoder"), "gradient_checkpointing": checkpointing}
    head = {"type": "last_token", "dropout": 0.0, "objectives": {"pull": "supervised_contrastive"}}
    member, gradients = structure({"encoder": encoder, "head": head, "optimizer": {"micro_batch_size": 3}}, Member), []
    for precision in ("fp32", "bf16"):
        loop = GradientLoop(
            new_model(member, 2, Seed(0)), attrs.evolve(member.optimizer, precision=precision), 1, Seed(0)
        )
        loop.model.network.train()
        loop.accumulate(rows, Seed(0))
        gradients.append([it.grad for it in loop.parameters])
    for exact, rounded in zip(*gradients, strict=True):
        assert (rounded - exact).norm() < 0.2 * exact.norm()
