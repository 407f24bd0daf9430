"""Each setting of a phase and its optimizer reaches the training."""

import pytest
import torch

import aicd
from aicd.detector.checkpoint import Checkpoint
from aicd.training import member as training
from aicd.training.loop import GradientLoop

MEMBER = "members.ngrams"


@pytest.fixture
def train(tiny_models):
    """Trains a tiny gradient member on 16 rows, in four steps an epoch, and gives the run."""

    def run(phases, **optimizer):
        member = {
            "encoder": {"type": "codebert", "model": str(tiny_models / "codebert"), "max_length": 8},
            "head": {"type": "first_token"},
            "optimizer": {"batch_size": 4, "learning_rate": 0.01, "precision": "fp32"} | optimizer,
            "phases": phases,
        }
        splits = {"max_train": 16, "max_tune": 8, "max_report": 4}
        return aicd.run("quickstart", settings={MEMBER: None, "members.m": member, "splits": splits})

    return run


@pytest.fixture
def rates(monkeypatch):
    """The learning rate that the optimizer had at each of its steps."""
    found, step = [], torch.optim.AdamW.step
    monkeypatch.setattr(torch.optim.AdamW, "step", lambda it: found.append(it.param_groups[0]["lr"]) or step(it))
    return found


@pytest.fixture
def tune_scores(monkeypatch):
    """Makes every metric take these values, epoch after epoch."""

    def script(*values):
        scores = (dict.fromkeys(("macro_f1", "accuracy", "log_loss"), value) for value in values)
        monkeypatch.setattr(training, "_tune_scores", lambda *_: next(scores))

    return script


def checkpoint(run, name):
    return Checkpoint(run.folder / "checkpoints" / name, aicd.Classes())


@pytest.mark.parametrize(
    ("optimizer", "factors"),
    [
        ({"warmup_share": 0.25}, [1 / 2, 1, 1, 5 / 6, 4 / 6, 3 / 6, 2 / 6, 1 / 6]),
        ({"warmup_share": 0}, [step / 8 for step in range(8, 0, -1)]),
        ({"warmup_share": 1}, [step / 8 for step in range(1, 9)]),
        ({"warmup_share": 0.3, "schedule": "constant"}, [1 / 3, 2 / 3, 1, 1, 1, 1, 1, 1]),
    ],
)
def test_the_schedule_spans_a_phases_epochs(train, rates, optimizer, factors):
    train({"main": {"epochs": 2}}, **optimizer)
    assert rates == pytest.approx([0.01 * factor for factor in factors])


def test_a_phases_own_learning_rate_applies_to_it_alone(train, rates):
    train({"a": {}, "b": {"learning_rate": 0.5}, "c": {}}, warmup_share=0, schedule="constant")
    assert rates == [0.01] * 4 + [0.5] * 4 + [0.01] * 4


@pytest.mark.parametrize(("metric", "epoch"), [("log_loss", 2), ("macro_f1", 3), ("accuracy", 3)])
def test_the_best_epoch_has_the_lowest_loss_or_the_highest_score(train, tune_scores, metric, epoch):
    tune_scores(0.5, 0.2, 0.9, 0.4)
    run = train({"main": {"epochs": 4, "monitor": {"metric": metric}}})
    assert [checkpoint(run, f"m.main.{it}").settings.epoch for it in ("best", "latest")] == [epoch, 4]


@pytest.mark.parametrize("start_from", ["best", "latest"])
def test_a_phase_starts_from_the_checkpoint_that_it_names(train, tune_scores, start_from, monkeypatch):
    starts, run_epoch = [], GradientLoop.run_epoch
    monkeypatch.setattr(
        GradientLoop, "run_epoch", lambda *it: starts.append(it[0].parameters[-1].clone()) or run_epoch(*it)
    )
    tune_scores(0.9, 0.1, 0.5)
    run = train({"a": {"epochs": 2}, "b": {"start_from": start_from}})
    saved = {it: list(checkpoint(run, f"m.a.{it}").model.network.parameters())[-1] for it in ("best", "latest")}
    assert [name for name, weights in saved.items() if torch.equal(weights, starts[-1])] == [start_from]


def test_patience_counts_epochs_without_a_better_one(train, tune_scores):
    tune_scores(0.5, 0.9, 0.9, 0.1, 1.0)
    assert len(train({"main": {"epochs": 5, "monitor": {"patience": 2}}}).metrics["history"]) == 4


def test_a_checkpoint_remembers_the_rows_of_earlier_phases(train):
    run = train({"a": {"where": {"label": ["human"]}}, "b": {"without": {"people": {"label": ["human"]}}}})
    first, second = (epoch["rows"] for epoch in run.metrics["history"])
    assert checkpoint(run, "m.b.best").priors.tolist() == [0, 1]
    assert [len(checkpoint(run, f"m.{it}.best").trained_on) for it in "ab"] == [first, first + second]


def test_a_checkpoints_priors_follow_the_samplers_weights(train):
    run = train({"main": {"sampler": {"type": "balanced"}}})
    assert checkpoint(run, "m.main.best").priors.tolist() == pytest.approx([0.5, 0.5])


def test_mining_trains_on_no_more_than_its_rows(train, rates):
    train({"main": {"sampler": {"type": "hard_negative", "mining_rows": 8}}})
    assert len(rates) == 2 + 4


def test_each_step_has_its_own_dropout_and_a_fresh_clipped_gradient(train, monkeypatch):
    starts, norms, accumulate, step = [], [], GradientLoop.accumulate, torch.optim.AdamW.step

    def record_start(loop, batch, seed, *rest):
        starts.append((loop.model.network.training, all(it.grad is None for it in loop.parameters), int(seed)))
        return accumulate(loop, batch, seed, *rest)

    def record_norm(optimizer):
        gradients = [it.grad for group in optimizer.param_groups for it in group["params"]]
        norms.append(float(torch.nn.utils.get_total_norm(gradients)))
        step(optimizer)

    monkeypatch.setattr(GradientLoop, "accumulate", record_start)
    monkeypatch.setattr(torch.optim.AdamW, "step", record_norm)
    train({"main": {"epochs": 2}}, max_grad_norm=0.001)
    in_training_mode, cleared, seeds = zip(*starts, strict=True)
    assert all(in_training_mode) and all(cleared)
    assert len(set(seeds)) == 8
    assert norms == pytest.approx([0.001] * 8, rel=1e-3)


def test_weight_decay_spares_biases_and_norms(train, monkeypatch):
    groups = []
    monkeypatch.setattr(torch.optim.AdamW, "step", lambda it: groups.extend(it.param_groups))
    train({"main": {}}, weight_decay=0.3)
    assert {(it.ndim, group["weight_decay"]) for group in groups for it in group["params"]} == {(2, 0.3), (1, 0)}
