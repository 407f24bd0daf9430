"""One hand-written test for each interface. Copy one, and put your own component in the built-in's place."""

import math

import numpy as np
import pytest
import torch

import aicd
from aicd.testing import make_decisions, make_examples, make_rows
from aicd_plugins.augmenters.canonicalize.augmenter import Canonicalize
from aicd_plugins.chunkers.lines import LineChunks
from aicd_plugins.encoders.hashed_ngrams.encoder import HashedNgrams
from aicd_plugins.encoders.line_ngrams.encoder import LineNgrams
from aicd_plugins.encoders.transformer import TransformerEncoder
from aicd_plugins.ensemblers.soft_vote import SoftVote
from aicd_plugins.heads.logistic.head import LogisticRegression
from aicd_plugins.heads.mean_max import MeanMax
from aicd_plugins.objectives.supervised_contrastive import SupervisedContrastive
from aicd_plugins.postprocessors.threshold import Threshold
from aicd_plugins.samplers.stratified import Stratified
from aicd_plugins.sources.table.source import TableSource


def test_rows():
    rows = make_rows(["a = 1", "b = 2"], ["Machine", "human"], language=["Python 3", ""])
    assert (rows.labels == rows.classes.human_id).tolist() == [False, True]
    assert rows.languages.tolist() == ["python", ""]
    # Plain `Rows` keep the names in their column, and still give ids as their `labels`.
    assert aicd.Rows({"label": ["machine", "human"]}).labels.tolist() == [1, 0]
    with pytest.raises(aicd.InputError, match="unknown label 'hybrid'"):
        make_rows(["a = 1"], ["hybrid"])


def test_a_source(tmp_path):
    (tmp_path / "rows.csv").write_text("code,label\na = 1,human\nb = 2,machine\n")
    rows = aicd.Rows.concat(list(TableSource(path=str(tmp_path / "rows.csv")).read("train")))
    assert (rows.code.tolist(), rows["label"].tolist()) == (["a = 1", "b = 2"], ["human", "machine"])


def test_an_augmenter():
    rows = make_rows(["total = 1\n"], ["machine"], language=["python"])
    result = Canonicalize(probability=1.0).augment(rows, np.random.default_rng(0))
    assert [code.strip() for code in result.code] == ["total = 1", "VAR_0 = 1"]
    assert result["key"][1] == rows["key"][0]


def test_a_sampler():
    rows = make_rows(["a", "b", "c", "d"], ["human", "human", "human", "machine"])
    epoch = next(Stratified().epochs(rows, np.random.default_rng(0)))
    assert sorted(epoch.labels) == [0, 1]


def test_a_feature_encoder():
    rows, encoder = make_rows(["a = 1", "a = 1", "while (true) {}"]), HashedNgrams(bits=10)
    encoder.fit(rows)
    first, same, other = encoder.encode(rows).toarray()
    assert (first == same).all() and (first != other).any()


def test_a_line_encoder():
    lines = LineNgrams().encode_lines(make_rows(["a = 1\n\nb = 2\n"], language=["python"]))
    assert lines.first_lines.tolist() == [0, 2]


def test_a_token_encoder(tiny_models):
    rows, encoder = make_rows(["i = j"]), TransformerEncoder(model=str(tiny_models / "codebert"))
    encoder.fit(rows)
    ids = torch.tensor(encoder.tokenize(rows)[0][None], dtype=torch.long)
    assert encoder.build()(ids, torch.ones_like(ids, dtype=torch.bool)).shape[:2] == ids.shape


def test_a_fitted_head():
    head = LogisticRegression()
    head.fit(make_examples([[0], [1], [8], [9]], ["human", "human", "machine", "machine"]), np.random.default_rng(0))
    assert head.predict_proba(np.array([[0.5], [8.5]])).argmax(axis=1).tolist() == [0, 1]


def test_a_gradient_head():
    module, states = MeanMax().build(width=4, class_count=2).eval(), torch.randn(1, 3, 4)
    padded = module(states, torch.tensor([[True, True, False]]))
    torch.testing.assert_close(padded, module(states[:, :2], torch.tensor([[True, True]])))


def test_an_objective():
    rows = make_rows(["a", "b", "c"], ["human", "human", "machine"])
    batch = aicd.Batch(
        rows=rows,
        embeddings=torch.tensor([[1.0, 0.0], [1.0, 0.0], [0.0, 1.0]]),
        logits=torch.zeros(3, 2),
        labels=torch.tensor(rows.labels),
        weights=torch.ones(3),
        progress=0.0,
    )
    loss = SupervisedContrastive(temperature=1.0).build(2, rows)(batch)
    assert float(loss) == pytest.approx(math.log(1 + 1 / math.e))


def test_a_chunker():
    chunker = LineChunks(max_lines=1, pooling="max")
    chunks = chunker.split(make_rows(["a = 1\nb = 2\n"]), HashedNgrams())
    assert chunks.code.tolist() == ["a = 1\n", "b = 2\n"]
    assert chunker.pool(chunks, np.array([[0.75, 0.25], [0.125, 0.875]])).tolist() == [[0.125, 0.875]]


def test_an_ensembler():
    rows, ensembler = make_rows(["a"], ["human"]), SoftVote(weights=(3, 1))
    votes = {"first.main.best": np.array([[1.0, 0.0]]), "second.main.best": np.array([[0.0, 1.0]])}
    ensembler.fit(rows, votes)
    assert ensembler.combine(rows, votes).tolist() == [[0.75, 0.25]]


def test_a_postprocessor():
    rows, decisions = make_rows(["a", "b", "c"], ["human", "human", "machine"]), make_decisions([0.1, 0.6, 0.9])
    threshold = Threshold()
    threshold.fit(rows, decisions)
    assert (decisions.labels.tolist(), threshold.apply(rows, decisions).labels.tolist()) == ([0, 1, 1], [0, 0, 1])


def test_a_listener():
    class Notes(list):
        @aicd.hookimpl
        def aicd_note(self, message):
            self.append(message)

    with aicd.listening(notes := Notes()):
        aicd.note("Hello.")
    assert notes == ["Hello."]
