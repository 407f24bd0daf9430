"""Each statistic against its paper's formula, on logits that come straight from Transformers."""

import numpy as np
import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from aicd import InputError, Rows
from aicd_plugins.encoders.binoculars import Binoculars
from aicd_plugins.encoders.fast_detect_gpt import FastDetectGpt
from aicd_plugins.encoders.log_likelihood import LogLikelihood

CODE = "def f():\n    total_count = tmp + 3\n"


@pytest.fixture(scope="module")
def models(tiny_models):
    return str(tiny_models / "decoder"), str(tiny_models / "other_decoder")


@pytest.fixture(scope="module")
def predictions(models):
    """The tokens after the first, and each model's probabilities for them."""
    ids = AutoTokenizer.from_pretrained(models[0])(CODE, return_tensors="pt").input_ids
    with torch.no_grad():
        logits = [AutoModelForCausalLM.from_pretrained(name)(ids).logits[0, :-1] for name in models]
    return ids[0, 1:].numpy(), *(it.double().softmax(dim=1).numpy() for it in logits)


def value(encoder):
    features = encoder.encode(Rows({"code": [CODE * 3, CODE, "", "x"]}))
    assert features[2:].tolist() == [[0], [0]]
    return features[1, 0]


def log_likelihoods(probabilities, tokens):
    return np.log(probabilities[np.arange(len(probabilities)), tokens])


def test_log_likelihood_is_the_mean_over_tokens(models, predictions):
    tokens, first, _ = predictions
    assert value(LogLikelihood(model=models[0])) == pytest.approx(log_likelihoods(first, tokens).mean(), rel=1e-5)


@pytest.mark.parametrize("two_models", [False, True])
def test_fast_detect_gpt_is_the_limit_of_the_papers_sampling(models, predictions, two_models):
    tokens, scoring, other = predictions
    rng = np.random.default_rng(0)
    samples = np.column_stack([rng.choice(len(it), 100_000, p=it) for it in (other if two_models else scoring)])
    sampled = log_likelihoods(scoring, samples).sum(axis=1)
    expected = (log_likelihoods(scoring, tokens).sum() - sampled.mean()) / sampled.std()
    encoder = FastDetectGpt(model=models[0], sampling_model=models[1] if two_models else None)
    assert value(encoder) == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("perplexity_of", ["observer", "performer"])
def test_binoculars_is_log_perplexity_over_log_cross_perplexity(models, predictions, perplexity_of):
    tokens, observer, performer = predictions
    log_perplexity = -log_likelihoods(observer if perplexity_of == "observer" else performer, tokens).mean()
    log_cross_perplexity = -np.mean([ours @ np.log(theirs) for ours, theirs in zip(observer, performer, strict=True)])
    encoder = Binoculars(model=models[0], performer=models[1], perplexity_of=perplexity_of)
    assert value(encoder) == pytest.approx(log_perplexity / log_cross_perplexity, rel=1e-5)


@pytest.mark.parametrize(("other", "problem"), [("codebert", "not a causal"), ("unixcoder", "the same tokenizer")])
def test_an_unsuitable_model_is_refused(models, tiny_models, other, problem):
    with pytest.raises(InputError, match=problem):
        Binoculars(model=models[0], performer=str(tiny_models / other)).prepare()
