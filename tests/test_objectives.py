"""Losses over a whole batch, learning rates, and gradient checkpointing."""

import math
from pathlib import Path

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
from aicd.training.rates import schedule

OBJECTIVES = {
    "contrast": {"type": "supervised_contrastive", "weight": 0.7},
    "language": {"type": "domain_adversarial", "weight": 0.4, "hidden": 8, "given_label": True},
}


@pytest.fixture
def rows(sample_records):
    code = [record["code"] * (1 + index % 3) for index, record in enumerate(sample_records(11))]
    columns = {"label": np.arange(11) % 2, "weight": np.linspace(0.5, 1.5, 11)}
    return aicd.Rows({"code": code, "language": np.resize(["go", "java", "c"], 11)} | columns)


@pytest.fixture
def new_loop(tiny_models, rows):
    def make(model="codebert", *, encoder=None, objectives=OBJECTIVES, state=None, **optimizer):
        settings = {
            "encoder": {"type": "transformer", "model": str(tiny_models / model)} | (encoder or {}),
            "head": {"type": "mean_max", "objectives": objectives, "label_smoothing": 0.1},
            "optimizer": {"precision": "fp32"} | optimizer,
        }
        member = structure(settings, Member)
        return GradientLoop(new_model(member, 2, Seed(0)), member.optimizer, 2, Seed(0), state, rows)

    return make


def plain_loss(loop, rows, passes, run=None):
    """The loss of the whole batch, with every pass in one graph."""
    tokens, outputs = loop.model.encoder.tokenize(rows), []
    for number, at in enumerate(passes):
        torch.manual_seed(int(Seed(0) / number))
        chosen = [tokens[it] for it in at]
        inputs = (chosen,) if run else map(torch.from_numpy, padded(chosen))
        outputs.append((run or loop.model.network)(*inputs, with_embeddings=True))
    logits, embeddings = (torch.cat(it)[np.argsort(np.concatenate(passes))] for it in zip(*outputs, strict=True))
    labels, weights = torch.tensor(rows.labels), torch.tensor(rows.weights).float()
    batch = aicd.Batch(rows=rows, logits=logits, embeddings=embeddings, labels=labels, weights=weights, progress=0.5)
    contrast, adversary = loop.objectives.losses
    return (loop.model.head.loss(logits, labels) * weights).mean() + 0.7 * contrast(batch) + 0.4 * adversary(batch)


def assert_same_gradients(found, expected):
    for ours, theirs in zip(found.parameters, expected.parameters, strict=True):
        torch.testing.assert_close(ours.grad, theirs.grad.to_dense(), atol=1e-5, rtol=1e-3)


@pytest.mark.parametrize("micro_batch_size", [1, 4, 32])
def test_the_gradient_is_that_of_one_plain_pass(new_loop, rows, micro_batch_size):
    plain, divided = new_loop(), new_loop(micro_batch_size=micro_batch_size)
    plain.model.network.eval(), divided.model.network.eval()
    expected = plain_loss(plain, rows, [np.arange(11)])
    expected.backward()
    torch.testing.assert_close(divided.accumulate(rows, Seed(0), 0.5), expected.detach())
    assert_same_gradients(divided, plain)


@pytest.mark.parametrize("checkpointing", [False, True])
def test_repeated_passes_have_the_same_dropout(new_loop, rows, checkpointing):
    plain, divided = new_loop(), new_loop(micro_batch_size=4, encoder={"gradient_checkpointing": checkpointing})
    passes = type(divided.passes)(plain.model.network if checkpointing else plain.model.packed, plain.device, "fp32", 4)
    plain.model.network.train(), divided.model.network.train()
    plain_loss(plain, rows, list(passes.micro_batches(plain.model.encoder.tokenize(rows))), passes).backward()
    layer_runs = []
    divided.model.network.encoder.model.encoder.layer[0].attention.output.LayerNorm.register_forward_hook(
        lambda *_: layer_runs.append(torch.is_grad_enabled())
    )
    divided.accumulate(rows, Seed(0), 0.5)
    assert_same_gradients(divided, plain)
    # The first micro-batch has no pass without gradients.
    assert layer_runs.count(True) == (layer_runs.count(False) + 1) * (2 if checkpointing else 1)


@pytest.mark.parametrize(("micro_batch_size", "holds", "passes"), [(32, True, 1), (32, False, 2), (4, False, 6)])
def test_a_device_that_holds_a_pass_runs_it_once(new_loop, rows, monkeypatch, micro_batch_size, holds, passes):
    usual, loop, runs = new_loop(micro_batch_size=micro_batch_size), new_loop(micro_batch_size=micro_batch_size), []
    usual.model.network.train(), loop.model.network.train()
    expected = usual.accumulate(rows, Seed(0), 0.5)
    monkeypatch.setattr(loop.device, "holds_a_pass", holds)
    loop.model.network.head.register_forward_hook(lambda *_: runs.append(None))
    torch.testing.assert_close(loop.accumulate(rows, Seed(0), 0.5), expected)
    assert_same_gradients(loop, usual)
    assert len(runs) == passes


def test_a_resumed_phase_keeps_its_adversary(new_loop, rows):
    settings = {"learning_rate": 0.01, "batch_size": 4, "layer_decay": 0.5, "state": Path("state")}
    unbroken = new_loop(**settings)
    unbroken.run_epoch(rows, 1, "")
    assert unbroken.save()
    resumed = new_loop(**settings)
    assert resumed.run_epoch(rows, 2, "") == unbroken.run_epoch(rows, 2, "")
    assert all(map(torch.equal, resumed.parameters, unbroken.parameters))


@pytest.mark.parametrize(
    ("model", "shares"),
    [
        ("codebert", {"word_embeddings": 0.25, "embeddings.LayerNorm": 0.25, "layer.0.": 0.5, "layer.1.": 1}),
        ("decoder", {"embed_tokens": 0.25, "model.layers.0.": 0.5, "model.layers.1.": 1, "model.norm": 1}),
    ],
)
def test_lower_layers_learn_more_slowly(new_loop, model, shares):
    loop = new_loop(model, learning_rate=1.0, layer_decay=0.5, head_learning_rate=3.0)
    loop._update(1.0)
    rates = {parameter: group["lr"] for group in loop.optimizer.param_groups for parameter in group["params"]}
    for part, share in (shares | {"head.": 3.0}).items():
        assert {rates[it] for name, it in loop.model.network.named_parameters() if part in name} == {share}


def test_the_cosine_schedule_warms_up_and_then_follows_half_a_wave(new_loop):
    loop = new_loop(schedule="cosine", warmup_share=0.2)
    expected = [0.5, 1.0, *((1 + math.cos(math.pi * step / 8)) / 2 for step in range(8))]
    assert list(map(schedule(loop.optimizer, loop.settings, 10), range(10))) == pytest.approx(expected)


def test_the_shipped_overlay_trains_and_its_detector_opens(sample_records, write_jsonl, tiny):
    records = [it | {"language": ("go", "java", "c")[at % 3]} for at, it in enumerate(sample_records(120))]
    data = {"data.path": write_jsonl(Path("rows.jsonl"), records), "data.subset": False, "splits.report_share": 0.5}
    settings = tiny | data | {"members.*.optimizer.head_learning_rate": 0.01}
    run = aicd.run(
        "codebert_baseline", {"members": {"codebert": {"head": "mean_max"}}}, "objectives", settings=settings
    )
    assert run.metrics["macro_f1"] > 0.9
    assert run.detector.predict([records[0]["code"], records[1]["code"]]).tolist() == [0, 1]
