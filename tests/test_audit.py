import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import f1_score, roc_auc_score, roc_curve

import aicd
from aicd.detector.fitted import FittedModel
from aicd.evaluation.audit.figures import figures
from aicd_plugins.postprocessors.abstain import Abstain

RECIPE = ("codebert_baseline", "ngrams")


@pytest.fixture
def data(sample_records, write_jsonl):
    """Three sources in two languages. Only the human rows have tabs, and the last source has no other clue."""
    records = []
    for index, record in enumerate(sample_records(240)):
        source, code = index // 80, record["code"]
        code = f"def f{index}():\n    return {index}\n" if source == 2 else code
        code = (code.replace("    ", "\t") if record["label"] == "human" else code) * 6
        records.append(record | {"code": code, "source": f"s{source}", "language": ["python", "go"][index // 4 % 2]})
    return write_jsonl(Path("data.jsonl"), records)


def scored_rows(seed, size=400):
    rng = np.random.default_rng(seed)
    labels = rng.integers(2, size=size)
    scores = (1 / (1 + np.exp(-2 * rng.normal(2 * labels - 1)))).round(2)
    columns = {"label": labels, "score": scores, "predicted": (scores > 0.5).astype(int), "group": np.arange(size)}
    return aicd.Rows(columns | {"verdict": ["uncertain"] * size})


@pytest.mark.parametrize("seed", range(4))
def test_figures_match_scikit_learns(seed):
    rows = scored_rows(seed)
    found, (false, true, _) = figures(rows), roc_curve(rows.labels, rows["score"], drop_intermediate=False)
    assert found["auroc"]["value"] == pytest.approx(roc_auc_score(rows.labels, rows["score"]))
    assert found["macro_f1"]["value"] == pytest.approx(f1_score(rows.labels, rows["predicted"], average="macro"))
    assert found["recall_at_1_percent"]["value"] == pytest.approx(true[false <= 0.01].max())
    assert (
        found["calibration_error"]["value"]
        < 0.08
        < figures(rows.with_columns(score=rows["score"] ** 4))["calibration_error"]["value"]
    )


def test_copies_within_a_group_do_not_narrow_an_interval():
    rows = scored_rows(0, size=60)
    assert figures(aicd.Rows.concat([rows] * 10))["auroc"] == pytest.approx(figures(rows)["auroc"])


def test_skipping_flatters_no_figure():
    verdicts = ["likely-machine", "uncertain", "skipped", "skipped"] * 2
    found = figures(scored_rows(0, size=8).with_columns(label=[0] * 4 + [1] * 4, verdict=verdicts))
    assert [found[key]["value"] for key in ("humans_flagged", "others_flagged", "skipped")] == [0.5, 0.25, 0.5]


def test_a_recipe_is_trained_and_calibrated_without_what_it_is_scored_on(data, monkeypatch):
    seen, fit, calibrate = [], FittedModel.fit, Abstain.fit
    monkeypatch.setattr(FittedModel, "fit", lambda *it: seen.append(set(it[1]["source"])) or fit(*it))
    monkeypatch.setattr(Abstain, "fit", lambda *it: seen.append(set(it[1]["source"])) or calibrate(*it))
    settings = {"data.path": data, "postprocessors.verdicts": "abstain"}
    (section,) = aicd.audit_recipe(*RECIPE, settings=settings, by=["source"], rewritten_rows=0)["sections"]
    assert seen[::2] == seen[1::2]
    assert sorted(map(sorted, seen[::2])) == [["s0", "s1"], ["s0", "s2"], ["s1", "s2"]]
    areas = [it["auroc"]["value"] for it in section["slices"]["source"].values()]
    assert areas == pytest.approx([1, 1, 0.5], abs=0.15)


def test_the_audit_exposes_a_detector_that_learned_tabs(data, command):
    shortcut = "members.ngrams.encoder={keep_layout=true, characters=3}"
    options = [
        "--set",
        f"data.path={data}",
        "--set",
        shortcut,
        "--by",
        "owner",
        "--folds",
        2,
        "--json",
        "--html",
        "a.html",
    ]
    result = json.loads(command("audit", *RECIPE, *options).out)
    assert result["trivial_rules"]["has a tab"]["macro_f1"]["value"] == 1
    assert result["trivial_rules"]["ends in a newline"]["auroc"]["value"] == pytest.approx(0.5)
    assert result["rewrites"]["indented with spaces"]["labels_changed"] > 20
    assert "has a tab" in Path("a.html").read_text()


def test_a_detector_is_audited_only_on_rows_that_it_never_saw(data, command):
    run = aicd.run(*RECIPE, settings={"data.path": data, "splits.max_train": 100, "splits.report_share": 0.5})
    result = aicd.audit_detector(data, run.folder, by=["language"])
    assert result["rows"] + result["seen_rows"] == 240
    assert result["seen_rows"] == run.metrics["data"]["train"]["rows"] + run.metrics["data"]["tune"]["rows"]
    assert not any(
        result["rewrites"][name]["labels_changed"] for name in ("indented with spaces", "CRLF", "final newline")
    )
    assert "language: go" in command("audit", data, "-d", run.folder).out
    assert "Did you mean 'language'" in command("audit", data, "-d", run.folder, "--by", "languag").err


@pytest.mark.parametrize("rate", [None, 0.001, 0.2])
def test_the_page_says_which_rows_are_left_out_and_gives_no_rate_where_nothing_can_be_flagged(
    rate, command, sample_records, write_jsonl
):
    records = [record | {"code": record["code"] * 5} for record in sample_records(200)]
    verdicts = {"postprocessors.verdicts": {"type": "abstain", "false_positive_rate": rate}} if rate else {}
    run = aicd.run("ngrams", data=records[:160], settings={"members.ngrams.encoder.bits": 10} | verdicts)
    command(
        "audit", write_jsonl(Path("rows.jsonl"), records), "-d", run.folder, "--rewritten-rows", 5, "--html", "a.html"
    )
    page, can_flag = Path("a.html").read_text(), rate == 0.2
    assert f"tuned on {160 - run.metrics['rows']} of the 200 rows, which are left out" in page
    assert ("can flag nothing" not in page) == ("flagged before" in page) == can_flag
    figures = aicd.audit_detector(records, run.folder, rewritten_rows=0)["sections"][0]["all"]
    assert [figures[name]["value"] is not None for name in ("humans_flagged", "others_flagged")] == [can_flag] * 2


def test_a_stack_learns_from_scores_of_rows_that_its_voters_never_saw(data, monkeypatch):
    trained, fit = [], FittedModel.fit
    monkeypatch.setattr(FittedModel, "fit", lambda *it: trained.append(set(it[1]["group"])) or fit(*it))
    stack = {"type": "stack", "head": "logistic", "folds": 3}
    run = aicd.run(*RECIPE, settings={"data.path": data, "ensemble": stack, "postprocessors.scale": "temperature"})
    everything, *folds = trained
    assert sorted(group for fold in folds for group in everything - fold) == sorted(everything)
    assert run.detector.explain("def f():\n    total_count = result_value + 1\n")[0].weight > 0


def test_a_rate_with_no_events_still_has_an_upper_bound():
    found = figures(scored_rows(0))
    high = pytest.approx(1 - 0.025 ** (1 / found["human_rows"]))
    assert found["humans_flagged"] == {"value": 0, "low": 0, "high": high}
