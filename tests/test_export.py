"""An exported member gives the same scores in `transformers.pipeline`."""

from pathlib import Path

import numpy as np
import pytest
import transformers

import aicd

CODE = ["i = j", "a = '<s>' + b  # </s> <|endoftext|>\n", "def f():\n    total_count = tmp + 3\n" * 40]


@pytest.fixture
def train(corpus, tiny_models):
    def run(model, head, kind="transformer", lora=False, **settings):
        encoder = {"type": kind, "model": str(tiny_models / model), "max_length": 48, "gradient_checkpointing": lora}
        member = {"encoder": {"type": "lora", "encoder": encoder} if lora else encoder, "head": head}
        member["optimizer"] = {"learning_rate": 0.02, "batch_size": 8}
        data = {"data.path": corpus(train=48, validation=40), "data.subset": False}
        return aicd.run("codebert_baseline", settings={"members.codebert": member} | data | settings, out="run")

    return run


@pytest.mark.parametrize(
    ("model", "head", "settings", "custom"),
    [
        ("unixcoder", "first_token", {"kind": "unixcoder"}, False),
        ("modernbert", "first_token", {}, False),
        ("decoder", "last_token", {"lora": True}, False),
        ("codebert", "mean_max", {"lora": True}, True),
        ("codet5", "first_token", {"kind": "codet5"}, True),
    ],
)
def test_the_pipeline_gives_the_members_scores(train, model, head, settings, custom, monkeypatch, tmp_path):
    monkeypatch.setattr(transformers.dynamic_module_utils, "HF_MODULES_CACHE", str(tmp_path / "modules"))
    expected = train(model, head, **settings).detector.predict_proba(CODE)
    aicd.export("run", "out")
    assert bool(list(Path("out").glob("*.py"))) == custom
    classify = transformers.pipeline("text-classification", model="out", trust_remote_code=custom)
    results = classify(CODE, truncation=True, top_k=None, batch_size=2)
    scores = [[it["score"] for it in sorted(result, key=lambda it: it["label"])] for result in results]
    np.testing.assert_allclose(scores, expected, atol=1e-4)
    if custom:
        with pytest.raises(ValueError, match="custom code"):
            transformers.pipeline("text-classification", model="out", trust_remote_code=False)
        Path("out/modeling_pooled.py").write_text("raise SystemExit('It ran.')")
    aicd.load("hf:out").save("saved")
    for name in ("hf:out", "saved"):
        np.testing.assert_allclose(aicd.load(name).predict_proba(CODE), expected, atol=1e-4)


def test_the_card_gives_the_measured_score_and_no_path(train, tiny_models):
    run = train("codebert", "first_token", **{"ensemble.voters": ["codebert.main.best", "codebert.main.latest"]})
    with pytest.raises(aicd.InputError, match="several voters"):
        aicd.export("run", "out")
    card = (aicd.export("run", "out", member="codebert.main.latest") / "README.md").read_text()
    assert f"macro-F1 was {run.metrics['voters']['codebert.main.latest']['macro_f1']:.4f}" in card
    assert "without its run's ensemble" in card
    assert not [it for it in Path("out").iterdir() if str(tiny_models.parent).encode() in it.read_bytes()]
    with pytest.raises(aicd.InputError, match="exists already"):
        aicd.export("run", "out", member="codebert.main.best")


def test_a_fitted_member_is_refused(ngram_run, command):
    result = command("export", ngram_run.folder, "-o", "out")
    assert (result.status, "not a fine-tuned Transformers model" in result.err) == (2, True)
    assert not Path("out").exists()
