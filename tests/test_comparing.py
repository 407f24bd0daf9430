import json
from pathlib import Path

import pytest

import aicd
from aicd.detector.fitted import FittedModel


@pytest.fixture
def fits(monkeypatch):
    calls, fit = [], FittedModel.fit
    monkeypatch.setattr(FittedModel, "fit", lambda *arguments: calls.append(1) or fit(*arguments))
    return calls


@pytest.mark.parametrize(
    ("changes", "options", "trained_again"),
    [
        (["postprocessors.threshold.fixed=0.9"], {}, False),
        (["ensemble.weights=search"], {}, False),
        (["ensemble.weights=search"], {"out": "first", "overwrite": True}, False),
        (["ensemble.weights=search"], {"retrain": True}, True),
        ([], {}, True),
        (["members.ngrams.head.c=1"], {}, True),
        (["seed=1"], {}, True),
        (["splits.max_train=50"], {}, True),
    ],
)
def test_only_a_member_that_would_come_out_the_same_is_reused(fits, changes, options, trained_again):
    aicd.run("quickstart", settings=["ensemble.folds=2"], out="first")
    fits.clear()
    second = aicd.run("quickstart", settings=["ensemble.folds=2", *changes], **{"out": "second"} | options)
    assert bool(fits) == trained_again
    fresh = aicd.run("quickstart", settings=["ensemble.folds=2", *changes], out="elsewhere/fresh")
    assert (second.folder / "predictions.csv").read_text() == (fresh.folder / "predictions.csv").read_text()


def test_a_run_records_what_it_was_made_from(ngram_run):
    metrics = json.loads((ngram_run.folder / "metrics.json").read_text())
    assert (metrics["seed"], metrics["data"]["train"]["rows"]) == (42, 96)
    assert len({role["fingerprint"] for role in metrics["data"].values()}) == 3
    assert {"python", "aicd-detect", "numpy"} <= metrics["versions"].keys()


def test_compare_gives_the_settings_that_differ_and_a_paired_interval(command):
    base = aicd.run("quickstart", out="base")
    aicd.run("quickstart", out="same")
    worse = aicd.run("quickstart", settings=["postprocessors.threshold.flip=always"], out="worse")
    result = aicd.compare("base", "same", "worse")
    assert result["settings"] == {"postprocessors.threshold.flip": ["never", "never", "always"]}
    assert result["runs"][1]["gain"] == {"value": 0, "low": 0, "high": 0}
    gain = result["runs"][2]["gain"]
    assert gain["value"] == pytest.approx(worse.metrics["macro_f1"] - base.metrics["macro_f1"])
    assert gain["low"] < gain["value"] < gain["high"] < 0
    assert "gain" in command("compare", "base", "worse").out


def test_runs_on_other_rows_are_not_paired(command, ngram_run):
    aicd.run("quickstart", out="base")
    assert "no common rows" in command("compare", "base", ngram_run.folder).out
    Path("empty").mkdir()
    assert "empty is not a finished run" in command("compare", "base", "empty").err


def test_runs_that_share_a_few_rows_by_chance_get_no_gain(command):
    result = aicd.compare(*(aicd.run("quickstart", settings={"seed": seed}, out=str(seed)).folder for seed in (0, 1)))
    assert 0 < result["shared_rows"] < result["runs"][0]["rows"] / 2
    assert result["runs"][1]["gain"] is None
    assert "too few" in " ".join(command("compare", "0", "1").out.split())


def test_a_setting_that_a_stored_run_predates_is_no_difference(command):
    stored = aicd.run("quickstart", out="stored").folder / "recipe.toml"
    aicd.run("quickstart", out="new")
    assert "layer_decay = 1.0\n" in stored.read_text()
    stored.write_text(stored.read_text().replace("layer_decay = 1.0\n", ""))
    assert aicd.compare("stored", "new")["settings"] == {}
    aicd.run("quickstart", settings={"classes": ["human", "machine", "hybrid"]}, out="three")
    assert "different classes" in command("compare", "new", "three").out
