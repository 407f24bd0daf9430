"""The papers' recipes, through every phase, on tiny checkpoints."""

import csv
import shlex
import shutil
from collections import defaultdict
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.metrics import precision_recall_fscore_support

import aicd
import aicd.testing
from aicd.detector.checkpoint import Checkpoint
from aicd.training.loop import GradientLoop
from aicd.training.roles import load_roles
from aicd_plugins.ensemblers.soft_vote import SoftVote
from aicd_plugins.postprocessors.threshold import Threshold

CLASSES = ("human", "machine", "hybrid", "adversarial")


def watched_run(recipe, settings, out, **options):
    """A run, with the rows that each epoch and each threshold really learned from."""
    trained, tuned = defaultdict(list), []
    run_epoch, fit = GradientLoop.run_epoch, Threshold.fit

    def watch_epoch(self, rows, epoch, description):
        trained[description.rsplit(" ", 1)[0]].append(rows)
        return run_epoch(self, rows, epoch, description)

    def watch_fit(self, rows, decisions):
        tuned.append(rows)
        fit(self, rows, decisions)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(GradientLoop, "run_epoch", watch_epoch)
        patch.setattr(Threshold, "fit", watch_fit)
        run = aicd.run(recipe, settings=settings, out=out, **options)
    roles = load_roles(aicd.check(run.folder / "recipe.toml"))
    return SimpleNamespace(
        run=run,
        trained={name: aicd.Rows.concat(rows) for name, rows in trained.items()},
        tuned=tuned,
        roles=roles,
    )


@pytest.fixture(scope="module")
def malto(tmp_path_factory, corpus, tiny):
    settings = tiny | {"data.path": corpus(CLASSES, train=160), "splits.report_share": 0.3}
    settings["members.*.phases.phase1.sampler.hard_classes"] = CLASSES
    return watched_run("malto_subtask_c", settings, tmp_path_factory.mktemp("c") / "run")


@pytest.fixture(scope="module")
def subtask_a(tmp_path_factory, corpus, tiny):
    return watched_run("udaythalavesh_subtask_a", tiny | {"data.path": corpus()}, tmp_path_factory.mktemp("a") / "run")


def test_malto_runs_every_phase_and_learns(malto):
    phases = [(epoch["member"], epoch["phase"]) for epoch in malto.run.metrics["history"]]
    assert phases.count(("unixcoder", "phase3")) == 1
    assert (phases.count(("codet5", "phase1")), phases.count(("codet5", "phase2")), len(phases)) == (2, 3, 11)
    assert malto.run.metrics["macro_f1"] > 0.9


@pytest.mark.parametrize("member", ["unixcoder", "codet5"])
def test_phase_1_oversamples_and_augments_hard_rows(malto, member):
    drawn = malto.trained[f"{member}.phase1, epoch"]
    hard, canonical = drawn["hard"], ~np.isin(drawn.code, malto.roles.train.code)
    assert len(set(drawn["key"][hard])) <= 0.2 * len(malto.roles.train)
    assert hard.mean() == pytest.approx(0.2 * 2 * 3 / (0.2 * 2 * 3 + 0.8 * 1.3), abs=0.1)  # Three standard errors.
    assert canonical[hard].mean() == pytest.approx(0.5, abs=0.12)
    assert canonical[~hard].mean() == pytest.approx(0.3 / 1.3, abs=0.1)
    assert all("VAR_0" in code for code in drawn.code[canonical])


def test_phase_2_trains_on_the_rows_as_they_are(malto):
    assert sorted(malto.trained["codet5.phase2, epoch"].code) == sorted([*malto.roles.train.code] * 3)


def test_only_phase_3_trains_on_validation(malto):
    tune = set(malto.roles.tune["key"])
    assert [name for name, rows in malto.trained.items() if tune & set(rows["key"])] == ["unixcoder.phase3, epoch"]
    assert "unixcoder.phase1, mining" in malto.trained


@pytest.mark.parametrize("name", ["malto", "subtask_a"])
def test_no_reported_row_was_trained_or_tuned_on(request, name):
    watched = request.getfixturevalue(name)
    with (watched.run.folder / "predictions.csv").open() as file:
        reported = {int(row["key"]) for row in csv.DictReader(file)}
    used = {key for rows in (*watched.trained.values(), *watched.tuned) for key in rows["key"].tolist()}
    assert len(reported) == watched.run.metrics["rows"] > 0
    assert not reported & used


def test_a_checkpoint_refuses_the_rows_that_it_trained_on(malto):
    folder, classes = malto.run.folder / "checkpoints", aicd.Classes(CLASSES)
    Checkpoint(folder / "unixcoder.phase2.best", classes).refuse_seen(malto.roles.tune, "tune on")
    with pytest.raises(aicd.InputError, match=r"rows that unixcoder\.phase3\.latest trained on"):
        Checkpoint(folder / "unixcoder.phase3.latest", classes).refuse_seen(malto.roles.tune, "tune on")


@pytest.mark.parametrize("name", ["malto", "subtask_a"])
def test_a_moved_detector_gives_the_runs_predictions(request, name, tmp_path, tiny_models):
    watched = request.getfixturevalue(name)
    detector = aicd.load(shutil.copytree(watched.run.folder / "detector", tmp_path / "moved"))
    saved = np.genfromtxt(watched.run.folder / "predictions.csv", delimiter=",", skip_header=1)
    np.testing.assert_allclose(detector.predict_proba(watched.roles.report.code), saved[:, 2:-3], atol=1e-5)
    assert detector.predict(watched.roles.report.code).tolist() == saved[:, 1].tolist()
    files = [path for path in (tmp_path / "moved").rglob("*") if path.is_file()]
    assert {path.suffix for path in files} <= {".json", ".safetensors", ".npy", ".npz"}
    assert not any(str(tiny_models.parent).encode() in path.read_bytes() for path in files)


def test_the_threshold_is_tuned_each_epoch_and_the_best_epochs_is_kept(subtask_a):
    history = subtask_a.run.metrics["history"]
    best = max(history, key=lambda epoch: epoch["tune"]["macro_f1"])
    assert len(subtask_a.tuned) == len(history) + 1
    assert subtask_a.run.metrics["postprocessors"] == best["postprocessors"]


def test_training_stops_when_patience_runs_out(corpus, tiny):
    still = {
        "members.*.optimizer.learning_rate": 1e-12,
        "members.*.phases.main.epochs": 9,
        "data.path": corpus(),
    }
    assert len(aicd.run("udaythalavesh_subtask_a", settings=tiny | still).metrics["history"]) == 2


def test_the_same_seed_gives_the_same_run(subtask_a):
    recipe, predictions = (
        subtask_a.run.folder / "recipe.toml",
        (subtask_a.run.folder / "predictions.csv").read_text(),
    )
    assert (aicd.run(recipe, out="same").folder / "predictions.csv").read_text() == predictions
    assert (aicd.run(recipe, settings=["seed=1"], out="other").folder / "predictions.csv").read_text() != predictions


def test_with_no_report_share_nothing_is_reported(corpus, tiny, command):
    settings = tiny | {"data.path": corpus(CLASSES), "splits.report_share": 0}
    result = command("run", "malto_subtask_c", "--trial", *(f"--set={key}={value}" for key, value in settings.items()))
    assert result.status == 0
    assert "rows that were tuned on" in result.out
    assert "phase3" not in result.out


def test_fitted_and_gradient_members_vote_together(corpus, tiny):
    grams = {
        "members.grams.encoder": "hashed_ngrams",
        "members.grams.head": "logistic",
        "ensemble.weights": "search",
    }
    run = aicd.run("codebert_baseline", settings=tiny | grams | {"data.path": corpus()})
    assert list(run.metrics["voters"]) == list(run.metrics["ensemble"]) == ["codebert.main.best", "grams.main.best"]
    assert run.metrics["macro_f1"] == 1


def test_each_epoch_records_precision_and_recall(subtask_a):
    history, tune = subtask_a.run.metrics["history"], subtask_a.roles.tune
    predicted = aicd.load(subtask_a.run.folder / "checkpoints/codebert.main.latest").predict(tune.code)
    expected = precision_recall_fscore_support(tune.labels, predicted, average="macro", zero_division=0)[:3]
    assert [history[-1]["tune"][f"macro_{name}"] for name in ("precision", "recall", "f1")] == pytest.approx(expected)


@pytest.mark.parametrize("place", ["checkpoints", "detector/voters"])
def test_a_checkpoint_is_a_detector_that_scores_as_the_run_reports(malto, place):
    report, name = malto.roles.report, "codet5.phase2.best"
    found = aicd.evaluate({"code": report.code, "label": report.labels}, malto.run.folder / place / name)
    assert (found["confusion"], found["seen_rows"]) == (malto.run.metrics["voters"][name]["confusion"], 0)
    assert list(aicd.load(malto.run.folder / place / name).voters) == [name]


def test_weights_are_searched_on_rows_that_no_phase_trained_on(corpus, tiny, monkeypatch, tmp_path):
    searched, fit = [], SoftVote.fit
    monkeypatch.setattr(SoftVote, "fit", lambda self, rows, votes: searched.append(rows) or fit(self, rows, votes))
    settings = {"data.path": corpus(CLASSES, train=32), "members.*.phases.*.epochs": 1, "ensemble.weights": "search"}
    watched = watched_run("malto_subtask_c", tiny | settings, tmp_path / "run")
    tune, held = set(watched.roles.tune["key"]), set(searched[0]["key"])
    trained = {key for rows in watched.trained.values() for key in rows["key"]}
    assert held == tune - trained and 0.4 < len(held) / len(tune) < 0.6
    assert watched.run.detector.has_seen(watched.roles.tune).all()


@pytest.mark.parametrize("changes", [[], ["--set", "splits.report_share=0"]])
def test_a_run_names_the_command_that_gives_it_verdicts(command, sample_records, write_jsonl, changes):
    def long(count, seed):
        return [it | {"code": it["code"] * 5, "group": ""} for it in sample_records(count, CLASSES, seed)]

    write_jsonl(Path("data/train.jsonl"), long(40, 1))
    write_jsonl(Path("data/validation.jsonl"), long(160 if changes else 1400, 2))
    write_jsonl(Path("new.jsonl"), long(700, 3))
    settings = ["data.path=data", "members.ngrams.encoder.bits=10", "splits.report_share=0.5"]
    first = command(
        "run", "malto_subtask_c", "ngrams", *(f"--set={it}" for it in settings), *changes, "--out", "my run"
    )
    second = command(*shlex.split(first.out.splitlines()[-1].replace("=ROWS", "=new.jsonl"))[1:])
    assert (second.status, "no verdicts" in first.out, "no verdicts" in second.out) == (0, True, False), second.err
    detector, rows = aicd.load("my run-verdicts"), aicd.testing.make_rows([it["code"] for it in long(4, 4)])
    assert detector.classes == CLASSES
    assert [it == aicd.LIKELY_MACHINE for it in detector.decide(rows).verdicts] == [False, True, True, True]
