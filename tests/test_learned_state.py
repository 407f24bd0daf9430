"""What a plugin learns in `fit` is used, and is refused early if it can't be saved."""

from typing import Any

import attrs
import numpy as np
import pytest
import torch
from sklearn.linear_model import LogisticRegression

import aicd
import aicd.testing
from aicd.core.memo import remembering
from aicd.neural.inference import tokens_of


class Embedded(torch.nn.Module):
    def __init__(self, count):
        super().__init__()
        self.embedding, self.linear = torch.nn.Embedding(count, 8), torch.nn.Linear(8, 8)

    def forward(self, ids, mask):
        return self.linear(self.embedding(ids))


@attrs.define(kw_only=True, slots=False)
class Words(aicd.TokenEncoder):
    """Learns a vocabulary."""

    words: aicd.Array = aicd.learned(np.array([], dtype=str))

    def fit(self, rows):
        self.words = np.unique([word for code in rows.code for word in code.split()])

    def tokenize(self, rows):
        ids = {word: number for number, word in enumerate(self.words.tolist(), start=1)}
        return [np.array([0, *(ids[word] for word in code.split() if word in ids)]) for code in rows.code]

    def build(self):
        return Embedded(len(self.words) + 1)


@pytest.mark.parametrize(
    ("encoder", "head", "sampler"),
    [
        (Words(), "mean_max", "hard_negative"),
        ({"type": "lora", "encoder": Words()}, "mean_max", "natural"),
        ({"type": "frozen", "encoder": Words()}, "logistic", "natural"),
    ],
)
def test_a_token_encoder_learns_its_vocabulary_and_keeps_it(encoder, head, sampler, sample_records):
    member = {"encoder": encoder, "head": head, "optimizer": {"learning_rate": 0.05, "batch_size": 16}}
    member["phases"] = {"first": {"epochs": 2, "sampler": sampler}, "second": {}}
    run = aicd.run({"members": {"words": member}}, data=sample_records(120))
    new = sample_records(40, seed=5)
    assert np.mean(run.detector.predict(new) == np.arange(40) % 2) > 0.8


def test_encoders_with_different_vocabularies_do_not_share_tokens():
    first, second, rows = Words(), Words(), aicd.Rows({"code": ["b"]})
    first.fit(rows)
    second.fit(aicd.Rows({"code": ["a b"]}))
    with remembering():
        assert [tokens_of(it, rows)[0].tolist() for it in (first, second)] == [[0, 1], [0, 2]]


def test_the_suite_fits_a_token_encoder_and_fails_one_that_reads_nothing():
    @attrs.define(kw_only=True, slots=False)
    class Unfitted(Words):
        """Learns nothing."""

        def fit(self, rows):
            pass

    aicd.testing.check_component(Words())
    with pytest.raises(AssertionError, match="Every row gets the same ids"):
        aicd.testing.check_component(Unfitted())


def keeping(declared, value):
    @attrs.define(kw_only=True, slots=False)
    class Keeper(aicd.FeatureEncoder):
        """Keeps one value."""

        kept: declared = aicd.learned()

        def fit(self, rows):
            self.kept = value

        def encode(self, rows):
            return np.array([[len(code)] for code in rows.code], dtype=float)

    return Keeper()


@pytest.mark.parametrize(
    ("declared", "found"), [(dict[str, int], "a dict"), (LogisticRegression | None, "a LogisticRegression")]
)
def test_a_field_of_a_type_that_cannot_be_saved_is_refused_before_training(declared, found):
    with pytest.raises(aicd.InputError, match=f"members.ngrams.encoder: has {found} in `kept`"):
        aicd.check("quickstart", settings={"members.ngrams.encoder": keeping(declared, None)})


@pytest.mark.parametrize(
    ("value", "found"),
    [
        ({"a": 1}, "a dict"),
        (LogisticRegression(), "a LogisticRegression"),
        ([[1], [2, 3]], "a list"),
        (np.array(["a"], dtype=object), "an array of Python objects"),
    ],
)
def test_a_value_that_cannot_be_saved_is_named_as_soon_as_it_is_learned(value, found):
    encoder = keeping(Any, value)
    with pytest.raises(AssertionError, match=f"Keeper has {found} in `kept`"):
        aicd.testing.check_component(encoder)
    with pytest.raises(aicd.PluginError, match=f"Keeper has {found} in `kept`"):
        aicd.run("quickstart", settings={"members.ngrams.encoder": {"type": "joined", "encoders": {"a": encoder}}})
