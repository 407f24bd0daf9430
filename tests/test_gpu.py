"""On a GPU, packed passes and their CUDA graphs give the logits and gradients of one plain, padded pass."""

import numpy as np
import pytest
import torch

import aicd
from aicd.core.seeding import Seed
from aicd.neural.devices import padded
from aicd.recipe.convert import structure
from aicd.recipe.schema import Member
from aicd.training.learners import new_model
from aicd.training.loop import GradientLoop

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")

TYPES = {"codebert": "codebert", "codet5": "codet5", "modernbert": "transformer"}
TOLERANCES = {"fp32": 1e-3, "bf16": 0.05, "fp16": 0.01}


@pytest.fixture(params=TYPES)
def encoder(request, tiny_models):
    return {"type": TYPES[request.param], "model": str(tiny_models / request.param)}


@pytest.fixture
def rows(sample_records):
    code = [record["code"] * (1 + index % 7) for index, record in enumerate(sample_records(23))]
    return aicd.Rows({"code": code, "label": np.arange(23) % 2})


def new_loop(encoder, head="mean_max", *, dropout=True, state=None, **optimizer):
    member = structure({"encoder": encoder, "head": head, "optimizer": {"micro_batch_size": 6} | optimizer}, Member)
    model = new_model(member, 2, Seed(0))
    for module in () if dropout else model.network.train().modules():
        for name in ("p", "dropout"):
            if isinstance(getattr(module, name, None), float):
                setattr(module, name, 0.0)
    return GradientLoop(model, member.optimizer, 12, Seed(0), state)


def plain_logits(model, rows):
    return model.network(*map(model.device.send, padded(model.encoder.tokenize(rows))))


def gradient_of(loop):
    gradient = torch.cat([it.grad.flatten() for it in loop.parameters]) / loop.scaler.get_scale()
    loop.optimizer.zero_grad()
    return gradient


def assert_follows_the_plain_path(loop, rows, tolerance):
    loop.scaler = torch.amp.GradScaler(init_scale=256, enabled=loop.scaler.is_enabled())
    # The batches meet new shapes and old ones, and the weights change in between.
    for batch in (rows.take(slice(5)), rows, rows.take(slice(3, 17)), rows):
        labels = loop.device.send(batch.labels)
        loop.scaler.scale(loop.model.head.loss(plain_logits(loop.model, batch), labels).mean()).backward()
        expected = gradient_of(loop)
        loop.accumulate(batch, Seed(0))
        assert (gradient_of(loop) - expected).norm() < tolerance * expected.norm()
        for parameter in loop.parameters:
            parameter.data.mul_(1.1)


@pytest.mark.parametrize("head", ["first_token", "mean_max"])
@pytest.mark.parametrize("precision", TOLERANCES)
def test_gradients_match_the_plain_path(encoder, head, precision, rows):
    loop = new_loop(encoder, head, dropout=False, precision=precision)
    # A maximum may fall on another token after rounding.
    assert_follows_the_plain_path(loop, rows, TOLERANCES[precision] * (4 if head == "mean_max" else 1))
    assert any(loop.passes._graphs._recordings.values())


def test_compiled_layers_match_the_plain_path(encoder, rows):
    assert_follows_the_plain_path(new_loop(encoder, "first_token", dropout=False, compile=True), rows, 0.05)


def test_a_full_gpu_runs_without_graphs(encoder, rows, monkeypatch):
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda: (0, 0))
    loop = new_loop(encoder, dropout=False, precision="fp32")
    assert_follows_the_plain_path(loop, rows, 1e-3)
    assert not any(loop.passes._graphs._recordings.values())


def test_dropout_follows_the_seed_whether_a_pass_is_recorded_or_replayed(encoder, rows):
    loop, gradients = new_loop(encoder, {"type": "first_token", "dropout": 0.0}, precision="bf16"), []
    loop.model.network.train()
    for seed in (0, 0, 1):
        loop.accumulate(rows, Seed(seed))
        gradients.append(gradient_of(loop))
    torch.testing.assert_close(gradients[0], gradients[1], atol=1e-4, rtol=0.01)
    has_dropout = "modernbert" not in encoder["model"]
    assert bool((gradients[0] - gradients[2]).norm() > 0.01 * gradients[0].norm()) == has_dropout


@pytest.mark.parametrize("wrapper", [None, "lora"])
def test_it_learns_and_scores_as_the_plain_path_does(encoder, wrapper, rows):
    encoder = {"type": wrapper, "encoder": encoder} if wrapper else encoder
    loop = new_loop(encoder, {"type": "mean_max", "objectives": {"pull": "supervised_contrastive"}}, learning_rate=0.01)
    losses = [loop.run_epoch(rows, epoch, "") for epoch in range(1, 13)]
    assert losses[-1] < losses[0]
    found = loop.model.predict_proba(rows)
    np.testing.assert_allclose(found, plain_logits(loop.model, rows).softmax(1).detach().cpu(), atol=0.02)


def test_a_resumed_phase_goes_on_as_an_unbroken_one(encoder, rows, tmp_path):
    settings = {"state": tmp_path / "state", "precision": "fp32", "batch_size": 8}
    unbroken = new_loop(encoder, **settings)
    unbroken.run_epoch(rows, 1, "")
    assert unbroken.save()
    resumed = new_loop(encoder, **settings)
    assert resumed.run_epoch(rows, 2, "") == pytest.approx(unbroken.run_epoch(rows, 2, ""), abs=1e-5)
