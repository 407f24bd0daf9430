"""Other ways to run a gradient member: in int8, over chunks, frozen, or with LoRA."""

from pathlib import Path

import numpy as np
import pytest

import aicd
from aicd_plugins.augmenters.canonicalize.augmenter import Canonicalize


@pytest.fixture
def train(corpus, tiny_models):
    def run(encoder="codebert", **member):
        tokens = {
            "type": encoder if encoder.startswith("code") else "transformer",
            "model": str(tiny_models / encoder),
            "max_length": 64,
        }
        wrapper = {"type": member.pop("wrapper"), "encoder": tokens} if "wrapper" in member else tokens
        member = {
            "encoder": wrapper,
            "head": {"type": "mean_max"},
            "optimizer": {"learning_rate": 0.02, "batch_size": 8},
        } | member
        return aicd.run("codebert_baseline", settings={"data.path": corpus(), "members.codebert": member})

    return run


@pytest.mark.parametrize("encoder", ["codebert", "codet5", "modernbert", "decoder"])
def test_int8_is_close_and_keeps_rows_apart(train, encoder, sample_records):
    folder, code = train(encoder).folder, ["", *(record["code"] for record in sample_records(30, seed=5))]
    quantized = aicd.load(folder, int8=True)
    np.testing.assert_allclose(quantized.predict_proba(code), aicd.load(folder).predict_proba(code), atol=0.03)
    assert not np.array_equal(quantized.predict_proba(code), aicd.load(folder).predict_proba(code))
    alone = np.vstack([quantized.predict_proba([text]) for text in code])
    np.testing.assert_allclose(alone, quantized.predict_proba(code), atol=1e-6)


def test_int8_and_fp32_exclude_each_other(command, corpus):
    result = command("predict", corpus() / "train.jsonl", "-o", "out.csv", "--int8", "--fp32")
    assert (result.status, "not both" in result.err) == (2, True)


def test_a_chunker_reads_past_the_encoders_length(train, sample_records):
    human, machine = (record["code"] for record in sample_records(2, seed=5))
    chunked = train(
        chunker={"type": "lines", "pooling": "max"}, optimizer={"learning_rate": 0.01, "batch_size": 2}
    ).detector
    assert chunked.predict([human * 20, human * 20 + machine * 2]).tolist() == [0, 1]


@pytest.mark.parametrize(
    "member",
    [
        {"wrapper": "lora", "optimizer": {"learning_rate": 0.01, "batch_size": 4}, "phases": {"main": {"epochs": 6}}},
        {"wrapper": "frozen", "head": {"type": "logistic"}},
    ],
)
def test_an_adapter_learns_and_reloads(train, member, sample_records):
    records = sample_records(20, seed=5)
    assert np.mean(train(**member).detector.predict(it["code"] for it in records) == np.arange(20) % 2) > 0.9


def test_a_run_tokenizes_and_canonicalizes_a_text_once(corpus, tiny, monkeypatch):
    tokenized, canonicalized = [], []
    tokenize, canonical = aicd.PretrainedEncoder.tokenize, Canonicalize.canonical

    def watch_tokenize(self, rows):
        tokenized.extend((Path(self.model).name, code) for code in rows.code if len(rows) > 1)
        return tokenize(self, rows)

    monkeypatch.setattr(aicd.PretrainedEncoder, "tokenize", watch_tokenize)
    monkeypatch.setattr(Canonicalize, "canonical", lambda *it: canonicalized.append(it[1]) or canonical(*it))
    data = corpus(("human", "machine", "hybrid", "adversarial"), train=48)
    aicd.run(
        "malto_subtask_c", settings=tiny | {"data.path": data, "members.unixcoder.phases.phase3.splits": ["train"]}
    )
    assert len(set(canonicalized)) == len(canonicalized) > 0
    assert len(set(tokenized)) == len(tokenized) > 0
