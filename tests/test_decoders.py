"""Decoders, LoRA's stored base model, and runs that start from a saved member."""

import gc
import shutil
import weakref
from pathlib import Path

import attrs
import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file

import aicd
from aicd.core import memo
from aicd.detector.checkpoint import Checkpoint
from aicd.neural import hub
from aicd.neural.pretrained import PretrainedEncoder
from aicd_plugins.encoders.fast_detect_gpt import FastDetectGpt

CODE = ["def f():\n    i = tmp + 3\n", "def f():\n    total_count = result_value + 3\n    is_valid = input_data + 1\n"]


@pytest.fixture
def run_decoder(corpus, tiny_models):
    shutil.copytree(tiny_models / "decoder", "base")
    usual = {"data.path": corpus(), "data.subset": False, "members.decoder.encoder.encoder.model": "base"}
    usual |= {"members.decoder.optimizer": {"learning_rate": 0.02, "batch_size": 8, "precision": "fp32"}}
    return lambda out, **settings: aicd.run("decoder_lora", settings=usual | settings, out=out)


def files_with_the_base(folder):
    return [it for it in Path(folder).rglob("*.safetensors") if any("embed_tokens" in name for name in load_file(it))]


def test_the_decoder_recipe_learns_and_stores_its_base_once(run_decoder):
    voters = ["decoder.main.best", "decoder.main.latest"]
    run = run_decoder("run", **{"ensemble.voters": voters, "members.decoder.phases.main.epochs": 2})
    assert run.metrics["history"][-1]["tune"]["macro_f1"] > 0.9
    (base,) = files_with_the_base("run")
    assert {it.dtype for it in load_file(base).values()} == {torch.bfloat16}
    assert {it.dtype for it in load_file(f"run/checkpoints/{voters[0]}/weights.safetensors").values()} == {
        torch.float32
    }
    expected = run.detector.predict_proba(CODE)
    shutil.rmtree("base")
    assert (
        Checkpoint(Path("run/checkpoints", voters[0]), aicd.Classes())
        .model.predict_proba(aicd.Rows({"code": CODE}))
        .any()
    )
    run.detector.save("copy")
    shutil.rmtree("run")
    np.testing.assert_array_equal(aicd.load("copy").predict_proba(CODE), expected)
    assert not [it for it in Path("copy").rglob("*.json") if str(Path.cwd()) in it.read_text()]


def test_a_detector_with_its_base_in_each_voter_still_opens(run_decoder, monkeypatch):
    with monkeypatch.context() as earlier_layout:
        earlier_layout.setattr(PretrainedEncoder, "build_frozen", aicd.TokenEncoder.build_frozen)
        expected = run_decoder("run").detector.predict_proba(CODE)
    assert len(files_with_the_base("run")) == 3
    shutil.rmtree("base")
    np.testing.assert_array_equal(aicd.load("run").predict_proba(CODE), expected)


def test_an_encoder_that_builds_more_than_its_checkpoint_keeps_all_its_weights(run_decoder):
    @attrs.define(kw_only=True, slots=False)
    class Projected(PretrainedEncoder):
        def build(self):
            module = super().build()
            module.model.norm = torch.nn.Linear(16, 16)
            return module

    run = run_decoder("run", **{"members.decoder.encoder.encoder": Projected(model="base")})
    shutil.rmtree("base")
    assert len(files_with_the_base("run/detector/voters")) == 1
    assert run.detector.predict_proba(CODE).shape == (2, 2)


def test_a_checkpoint_refuses_a_base_that_has_changed(run_decoder):
    run_decoder("run")
    shutil.rmtree("run/detector")
    weights = load_file("base/model.safetensors")
    save_file({name: it * 2 for name, it in weights.items()}, "base/model.safetensors")
    with pytest.raises(aicd.InputError, match="has changed since"):
        _ = Checkpoint(Path("run/checkpoints/decoder.main.best"), aicd.Classes()).model


def test_first_token_on_a_decoder_is_refused(run_decoder):
    with pytest.raises(aicd.InputError, match=r"can't see the code after it.*'last_token'"):
        run_decoder("run", **{"members.decoder.head": "first_token"})


def test_a_revision_is_what_is_asked_of_the_hub(monkeypatch):
    asked = []
    monkeypatch.setattr(hub, "get_hf_file_metadata", lambda url, timeout: asked.append(url) or 1 / 0)
    with pytest.raises(aicd.InputError, match="at the revision v2"):
        PretrainedEncoder(model="someone/model", revision="v2").prepare()
    assert asked[0].endswith("/someone/model/resolve/v2/config.json")


def test_a_saved_member_starts_a_new_run(run_decoder, corpus):
    first = run_decoder("first").detector.predict_proba(CODE)
    shutil.rmtree("base")
    start = {"members.decoder.start_from": "first", "members.decoder.phases.main.learning_rate": 1e-12}
    second = run_decoder("second", **start)
    shutil.rmtree("first")
    np.testing.assert_allclose(second.detector.predict_proba(CODE), first, atol=1e-4)
    classes = ["human", "machine", "hybrid"]
    start["members.decoder.start_from"] = "second/checkpoints/decoder.main.latest"
    assert (
        run_decoder("third", **start, classes=classes, **{"data.path": corpus(classes)}).detector.classes[2] == "hybrid"
    )
    with pytest.raises(aicd.InputError, match=r"has encoder\.alpha = 32, not 8"):
        run_decoder("fourth", **start, **{"members.decoder.encoder.alpha": 8})


def test_rows_that_a_saved_member_trained_on_are_not_reported_on(run_decoder):
    run_decoder("first")
    swapped = {"splits.train": "validation", "splits.tune": "train", "members.decoder.start_from": "first"}
    with pytest.raises(aicd.InputError, match=r"seen|trained on"):
        run_decoder("second", **swapped)


def test_folds_run_a_frozen_model_once_on_each_row(corpus, tiny_models, monkeypatch):
    runs, statistic = [], FastDetectGpt.statistic
    monkeypatch.setattr(FastDetectGpt, "statistic", lambda *it: runs.append(None) or statistic(*it))
    settings = {"data.path": corpus(), "members.curvature.encoder.model": tiny_models / "decoder", "ensemble.folds": 3}
    found, count = aicd.run("zero_shot", settings=settings, out="once"), len(runs)
    assert count <= 96 + 80
    monkeypatch.setattr(memo, "MEMORY_BYTES", 0)
    expected = aicd.run("zero_shot", settings=settings, out="again")
    assert len(runs) > 3 * count
    np.testing.assert_array_equal(found.detector.predict_proba(CODE), expected.detector.predict_proba(CODE))


def test_remembered_features_are_those_of_the_same_weights_and_settings(tiny_models):
    @attrs.define(kw_only=True, slots=False)
    class Fitted(FastDetectGpt):
        def fit(self, rows):
            self.offset = len(rows)

        def statistic(self, tokens, log_probabilities):
            return super().statistic(tokens, log_probabilities) + self.offset

    for folder in ("a/base", "b/base"):
        shutil.copytree(tiny_models / "decoder", folder)
    weights = load_file(tiny_models / "decoder/model.safetensors")
    save_file({name: 2 * it for name, it in weights.items()}, "b/base/model.safetensors")
    rows, fitted = aicd.Rows({"code": [*CODE, CODE[0]]}), [Fitted(model="a/base"), Fitted(model="a/base")]
    fitted[0].fit(rows), fitted[1].fit(rows.take(slice(1)))
    plain = [FastDetectGpt(model=f"{at}/base", max_length=length) for at, length in [("a", 32), ("b", 32), ("a", 4)]]
    expected = [it.encode(rows) for it in plain + fitted]
    assert len({it.tobytes() for it in expected}) == 5
    with memo.remembering():
        np.testing.assert_array_equal([it.encode(rows) for it in plain + fitted], expected)


def test_a_frozen_model_is_freed_with_its_encoder(tiny_models):
    encoder = FastDetectGpt(model=str(tiny_models / "decoder"), max_length=32)
    encoder.encode(aicd.Rows({"code": CODE}))
    weight = weakref.ref(next(encoder.built().parameters()))
    gc.collect()  # A first import leaves tracebacks, whose frames hold the encoder.
    del encoder
    assert weight() is None


def test_the_zero_shot_recipe_stores_its_model_once(corpus, tiny_models):
    shutil.copytree(tiny_models / "decoder", "base")
    run = aicd.run("zero_shot", settings={"data.path": corpus(), "members.curvature.encoder.model": "base"})
    expected = run.detector.predict_proba(CODE)
    shutil.rmtree("base")
    assert len(files_with_the_base(run.folder)) == 1
    np.testing.assert_array_equal(run.detector.predict_proba(CODE), expected)
