"""`hf:NAME_OR_FOLDER`, and recipes that calibrate a detector without training it."""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers

import aicd
from aicd.cli import options
from aicd.detector.foreign_classes import HumanClassUnknown, classes_of_labels

CODE = ["x", "a = '<s>' + b  # </s> <pad> <|endoftext|>\n", "def f():\n    total_count = tmp + 3\n" * 200]


@pytest.fixture
def classifier(tiny_models):
    """Copies the tiny classifier, with changes to its config."""

    def copy(**changes):
        config = Path(shutil.copytree(tiny_models / "classifier", "theirs"), "config.json")
        config.write_text(json.dumps(json.loads(config.read_text()) | changes))
        return "hf:theirs"

    return copy


def own_scores(label):
    results = transformers.pipeline("text-classification", model="theirs")(CODE, truncation=True, top_k=None)
    return [next(it["score"] for it in result if it["label"] == label) for result in results]


def test_a_classifier_gives_its_own_probabilities_and_can_be_saved(classifier):
    detector, expected = aicd.load(classifier()), own_scores("Real")
    assert detector.classes == ("human", "machine")
    np.testing.assert_allclose(detector.predict_proba(CODE)[:, 0], expected, atol=1e-5)
    detector.save("saved")
    shutil.rmtree("theirs")
    np.testing.assert_allclose(aicd.load("saved").predict_proba(CODE)[:, 0], expected, atol=1e-5)


@pytest.mark.parametrize(("labels", "pad_id"), [(["AI"], None), (["AI", "mixed", "Human"], 0)])
def test_a_decoder_classifier_gives_its_own_probabilities(tiny_models, labels, pad_id):
    torch.manual_seed(0)
    settings = {"id2label": dict(enumerate(labels)), "pad_token_id": pad_id}
    config = transformers.AutoConfig.from_pretrained(tiny_models / "decoder", **settings)
    transformers.LlamaForSequenceClassification(config).save_pretrained("theirs")
    sides = {"model_max_length": 40, "truncation_side": "left"}
    transformers.AutoTokenizer.from_pretrained(tiny_models / "decoder", **sides).save_pretrained("theirs")
    np.testing.assert_allclose(aicd.load("hf:theirs").predict_proba(CODE)[:, 1], own_scores("AI"), atol=1e-5)


@pytest.mark.parametrize(
    ("labels", "human"),
    [
        (["machine", "human"], 1),
        (["Human-Written", "AI-Generated"], 0),
        (["non-human", "HUMAN_GENERATED"], 1),
        (["ChatGPT", "other"], 1),
        (["ai", "humanized", "human_edited", "human"], 3),
        (["LABEL_0", "LABEL_1"], None),
        (["negative", "positive"], None),
        (["ai", "humanized"], None),
        (["ai", "hybrid"], None),
        (["ai", "humanized", "mixed"], None),
    ],
)
def test_the_human_class_is_found_by_name_or_asked_for(labels, human):
    if human is None:
        with pytest.raises(HumanClassUnknown, match="hf:model,human=LABEL"):
            classes_of_labels("model", labels, None)
    else:
        assert classes_of_labels("model", labels, None)[1][0] == human


def test_unnamed_labels_are_asked_about(classifier, command, monkeypatch):
    name = classifier(id2label={0: "LABEL_0", 1: "LABEL_1"}, label2id=None)
    refused = command("scan", "theirs", "--detector", name)
    assert (refused.status, "It has LABEL_0, LABEL_1" in refused.err) == (2, True)
    np.testing.assert_allclose(
        aicd.load(f"{name},human=LABEL_0").predict_proba(CODE)[:, 0], own_scores("LABEL_0"), 1e-4
    )
    for stream in (sys.stdin, sys.stderr):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    monkeypatch.setattr(options, "prompt", lambda *_, **__: "LABEL_1")
    assert options.open_detector(name).name == "hf:theirs,human=LABEL_1"


@pytest.mark.parametrize("model_type", ["roberta", "their_own"])
def test_a_models_own_code_is_never_run(classifier, model_type):
    classes = {"AutoConfig": "own.Config", "AutoModelForSequenceClassification": "own.Model"}
    name = classifier(model_type=model_type, auto_map=classes, attn_implementation="someone/kernel")
    Path("theirs/own.py").write_text(f"open({str(Path('ran').resolve())!r}, 'w')")
    if model_type == "roberta":
        aicd.load(name).predict(CODE)
    else:
        with pytest.raises(aicd.InputError, match="needs code of its own"):
            aicd.load(name)
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("name", "problem"),
    [
        ("hf:", "name or folder"),
        ("hf:{}/decoder", "not a sequence classifier"),
        ("hf:{}/codebert,human=LABEL_0", "no weights for classifier"),
        ("hf:{}/classifier,human=real", "Did you mean 'Real'"),
        ("hf:{}/classifier,humans=Real", "Did you mean 'human'"),
    ],
)
def test_a_bad_name_is_refused(tiny_models, name, problem):
    with pytest.raises(aicd.InputError, match=problem):
        aicd.load(name.format(tiny_models))


def test_every_command_takes_a_classifier(classifier, command, sample_records, write_jsonl):
    name, rows = classifier(), write_jsonl(Path("rows.jsonl"), sample_records(12))
    Path("a.py").write_text("".join(record["code"] for record in sample_records(9)))
    for arguments in (("scan", "a.py"), ("evaluate", rows), ("predict", rows, "-o", "labels.csv"), ("audit", rows)):
        result = command(*arguments, "--detector", name)
        assert result.status == 0, result.err


@pytest.mark.parametrize("encoder", [{"name": "hf:theirs"}, {"type": "classifier", "model": "theirs"}])
def test_calibrating_keeps_the_scores_and_adds_verdicts(classifier, sample_records, write_jsonl, encoder):
    before = aicd.load(classifier()).decide(aicd.Rows({"code": CODE}))
    rows = write_jsonl(Path("rows.jsonl"), sample_records(120, ("human", "human", "human", "machine")))
    settings = {
        "data.path": rows,
        "members.theirs.encoder": encoder,
        "postprocessors.verdicts.false_positive_rate": 0.2,
    }
    run = aicd.run("calibrate", settings=settings)
    shutil.rmtree("theirs")
    after = run.detector.decide(aicd.Rows({"code": CODE}))
    np.testing.assert_allclose(after.scores, before.scores, atol=1e-6)
    assert before.verdicts is None and after.verdicts is not None
    assert len(list(run.folder.rglob("*.safetensors"))) == 1


def test_a_detector_is_not_calibrated_on_rows_that_it_has_seen(corpus):
    data = corpus()
    aicd.run("quickstart", settings={"data": {"type": "table", "path": data}}, out="first")
    seen = {"data.path": data / "train.jsonl", "members.theirs.encoder.name": "first"}
    with pytest.raises(aicd.InputError, match=r"seen|trained on"):
        aicd.run("calibrate", settings=seen)


def test_a_run_does_not_reuse_scores_of_a_classifier_that_has_changed(classifier, corpus):
    settings = {"data.path": corpus(train=8, validation=16), "members.theirs.encoder.name": classifier()}
    aicd.run("calibrate", settings=settings, out="runs/first")
    shutil.rmtree("theirs")
    classifier(id2label={0: "Real", 1: "Fake"}, label2id=None)
    with pytest.raises(aicd.InputError, match="has changed since"):
        aicd.run("calibrate", settings=settings | {"postprocessors.verdicts.miss_rate": 0.2}, out="runs/second")


def test_an_untrained_head_needs_class_scores():
    with pytest.raises(aicd.InputError, match="needs an encoder that gives class scores"):
        aicd.check("calibrate", settings={"members.theirs.encoder": "style"})
