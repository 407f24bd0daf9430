"""Unlabelled rows: self-training, the prior correction, and the report of how they differ."""

from pathlib import Path

import attrs
import numpy as np
import pandas as pd
import pytest

import aicd
from aicd_plugins.postprocessors.prior_shift import PriorShift
from aicd_plugins.samplers.self_training import SelfTraining

BOTH = ("ngrams", "self_training", "prior_shift")
SMALL = {"members.ngrams.encoder.bits": 10}


@pytest.fixture(scope="module")
def data(sample_records):
    """The test split is mostly machine code, is indented with tabs, and has a name that the train split lacks."""
    test = pd.DataFrame(sample_records(120, ("human", "machine", "machine", "machine"), seed=8))
    test["code"] = test.code.str.replace("    ", "\t") + np.where(test.label == "machine", "\tnovel_name = 1\n", "")
    return {"train": pd.DataFrame(sample_records(120, seed=7)), "test": test}


def arrays(run):
    return {
        (path.relative_to(run.folder), name): values.tolist()
        for path in run.folder.glob("detector/**/*.npz")
        for name, values in np.load(path).items()
    }


def test_no_label_or_metadata_of_the_unlabelled_rows_reaches_the_detector(data):
    settings = SMALL | {"data.columns.label": "origin", "data.keep.origin": ["human", "machine"]}
    train, test = (data[split].rename(columns={"label": "origin"}) for split in ("train", "test"))
    swapped = test.assign(origin=test.origin.map({"human": "machine", "machine": "human"}), generator="", source="x")
    cases = {
        "reported on": (test, "test"),
        "swapped": (swapped, "test"),
        "of other classes": (test.assign(origin="hybrid"), None),
        "bare": (test[["code", "language"]], None),
    }
    found = [
        arrays(
            aicd.run(
                *BOTH,
                {"splits": {"report": report, "report_share": 0}},
                data={"train": train, "test": rows},
                settings=settings,
                out=name,
                retrain=True,
            )
        )
        for name, (rows, report) in cases.items()
    ]
    assert len(found[0]) > 3
    assert all(it == found[0] for it in found)


def test_a_run_adapts_reports_the_shift_and_still_scores_each_row_alone(data):
    settings = SMALL | {"splits.report": "test"}
    plain, adapted = (aicd.run(*it, data=data, settings=settings) for it in (["ngrams"], BOTH))
    only_novel = ["def f():\n" + "    novel_name = 1\n" * 3]
    voters = [next(iter(run.detector.voters.values())).model for run in (plain, adapted)]
    before, after = (it.predict_proba(aicd.Rows({"code": only_novel}))[0, 1] for it in voters)
    assert after > before
    assert adapted.metrics["postprocessors"]["prior_shift"]["share of machine"] == pytest.approx(0.75, abs=0.05)
    shift = adapted.metrics["shift"]
    assert (shift["report_rows"], shift["habits"]["has a tab"], shift["tokens"]["novel_name"]) == (
        120,
        [0, 1],
        [0, 0.75],
    )
    assert shift["auroc"] > 0.8
    assert "novel_name" in (adapted.folder / "report.html").read_text()
    detector, code = adapted.detector, list(data["test"].code[:6])
    assert np.allclose(detector.predict_proba(code), [detector.predict_proba([it])[0] for it in code])


def test_rows_from_the_same_place_show_no_shift_and_labelled_rows_get_no_guess(data, sample_records):
    rows = [record | {"code": record["code"].partition("\n")[2]} for record in sample_records(500)]
    splits = {"train": rows[:250], "test": rows[200:]}
    run = aicd.run("ngrams", "self_training", data=splits, settings=SMALL | {"splits.report_share": 0})
    assert run.metrics["data"]["unlabelled"]["rows"] == 250
    assert run.metrics["shift"]["auroc"] == pytest.approx(0.5, abs=0.1)


def test_an_audit_gives_each_fold_its_left_out_rows_without_labels(data):
    seen = []

    @attrs.define(kw_only=True, slots=False)
    class Spy(PriorShift):
        def adapt(self, rows, decisions):
            seen.append(rows)

    settings = SMALL | {"postprocessors.prior_shift": Spy()}
    audit = aicd.audit_recipe(*BOTH, data=data, settings=settings, by=["group"], folds=2, rewritten_rows=0)
    assert [list(rows.columns) for rows in seen] == [["code", "language"]] * 2
    assert sum(map(len, seen)) == audit["rows"]


def test_a_gradient_member_goes_on_from_its_teacher(data, tiny_models):
    encoder = {"type": "codebert", "model": tiny_models / "codebert", "max_length": 16}
    recipe = {"members": {"m": {"encoder": encoder, "head": "first_token", "phases": {"main": {}}}}}
    run = aicd.run(recipe, "self_training", data=data, settings={"splits.max_train": 16, "splits.max_unlabelled": 16})
    assert [epoch["rows"] for epoch in run.metrics["history"]] == [16, pytest.approx(24, abs=1)]
    assert Path(run.folder, "checkpoints/m.self_training.guesses.npy").is_file()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"splits.unlabelled": False}, "needs unlabelled rows"),
        ({"splits.unlabelled": "tset"}, "Did you mean 'test'"),
        ({"splits.unlabelled": "train", "splits.report_share": 0}, "every row of 'train' is trained or tuned on"),
        ({"members.ngrams.phases.main.splits": ["train", "unlabelled"]}, "needs an earlier phase"),
        ({"ensemble.voters": ["ngrams.main.best"]}, "would change nothing"),
        ({"postprocessors.last": "threshold"}, "would undo prior_shift"),
    ],
)
def test_a_misuse_of_unlabelled_rows_is_refused(data, settings, message):
    with pytest.raises(aicd.InputError, match=message):
        aicd.run(*BOTH, data=data, settings=settings)


@pytest.mark.parametrize("shares", [(0.9, 0.1), (0.3, 0.7), (0.1, 0.2, 0.7)])
def test_the_prior_correction_finds_the_true_shares(shares):
    rng, count = np.random.default_rng(0), len(shares)
    priors = np.arange(1, count + 1) / np.arange(1, count + 1).sum()
    points = 2 * rng.choice(count, 20_000, p=shares) + rng.normal(size=20_000)
    odds = priors * np.exp(-((points[:, None] - 2 * np.arange(count)) ** 2) / 2)
    classes = aicd.Classes(["human", "a", "b"][:count])
    before, correction = aicd.Decisions.most_likely(classes, odds / odds.sum(axis=1)[:, None], priors), PriorShift()
    correction.adapt(aicd.Rows({}), before)
    assert correction.shares == pytest.approx(shares, abs=0.015)
    if count == 2:  # A class that is common must not make any one row look worse.
        assert correction.apply(aicd.Rows({}), before).scores == pytest.approx(before.scores)


def test_self_training_keeps_the_surest_guesses_of_each_class():
    confidence = [0, 0, 0.99, 0.98, 0.97, 0.96, 0.7, 0.6]
    rows = aicd.Rows({"code": list("abcdefgh"), "label": [0, 1, 1, 1, 1, 1, 0, 0], aicd.CONFIDENCE: confidence})
    for floor, kept in ((0.0, "cdg"), (0.8, "cd")):
        epoch = next(SelfTraining(weight=0.5, min_confidence=floor).epochs(rows, np.random.default_rng(0)))
        assert dict(zip(epoch.code, epoch.weights, strict=True)) == {"a": 1, "b": 1} | dict.fromkeys(kept, 0.5)


@pytest.mark.parametrize(
    "recipe",
    ["udaythalavesh_subtask_a", {"data": "demo", "members": {"mine": {"encoder": "style", "head": "logistic"}}}],
)
def test_the_overlay_adds_self_training_after_the_main_phase(recipe):
    checked = aicd.check(recipe, "self_training")
    ((name, member),) = checked.members.items()
    assert list(member.phases) == ["main", "self_training"]
    assert checked.voters == (f"{name}.self_training.best",)
