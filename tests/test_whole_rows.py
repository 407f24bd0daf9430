"""Gradient members that learn from all of a row: from its pooled chunks, or from features beside the encoder."""

import attrs
import numpy as np
import pytest
import torch
from tests.test_learned_state import Words

import aicd
import aicd.testing
from aicd.core.seeding import Seed
from aicd.neural.devices import padded
from aicd.recipe.convert import structure
from aicd.recipe.schema import Member
from aicd.training.learners import new_model
from aicd.training.loop import GradientLoop

QUICK = {"learning_rate": 0.05, "batch_size": 16}


@pytest.mark.parametrize("pooling", ["mean", "trimmed_mean", "max"])
def test_the_loss_is_that_of_the_pooled_scores_however_the_batch_is_divided(tiny_models, sample_records, pooling):
    code = [it["code"] * (1 + number % 3) for number, it in enumerate(sample_records(7))]
    rows = aicd.testing.make_rows(code, np.arange(7) % 2, weight=np.linspace(0.5, 1.5, 7))
    settings = {
        "encoder": {"type": "transformer", "model": str(tiny_models / "codebert")},
        "head": "mean_max",
        "chunker": {"type": "lines", "max_lines": 2, "pooling": pooling, "together": True},
        "optimizer": {"precision": "fp32", "micro_batch_size": 3},
    }
    member = structure(settings, Member)
    aicd.testing.check_component(member.chunker)
    model, plain = new_model(member, 2, Seed(0)), new_model(member, 2, Seed(0))
    loss = GradientLoop(model, member.optimizer, 1, Seed(0)).accumulate(rows, Seed(0))
    assert float(loss) == pytest.approx(
        np.mean(-rows.weights * np.log(plain.predict_proba(rows)[range(7), rows.labels]))
    )

    chunks = member.chunker.split(rows, plain.encoder)
    scores = plain.network(*map(torch.from_numpy, padded(plain.encoder.tokenize(chunks)))).softmax(1).double()
    shares = np.eye(7)[:, chunks["parent"]] * member.chunker.shares(chunks, scores.detach().numpy())
    (-torch.tensor(rows.weights) * (torch.tensor(shares) @ scores)[range(7), rows.labels].log()).mean().backward()
    for ours, theirs in zip(model.network.parameters(), plain.network.parameters(), strict=True):
        torch.testing.assert_close(ours.grad, theirs.grad, atol=1e-5, rtol=1e-3)


def test_together_a_persons_lines_in_a_mixed_file_are_not_taught_as_a_models():
    def record(number):
        lines = [f"{word} = {number}\n" for word in ("i", "j", "n", "total" if number % 2 else "k")]
        return {"code": "".join(np.random.default_rng(number).permutation(lines)), "label": number % 2}

    def score_of_a_persons_line(together):
        chunker = {"type": "lines", "max_lines": 1, "pooling": "max", "together": together}
        member = {"encoder": Words(), "head": "mean_max", "chunker": chunker, "optimizer": QUICK}
        member["phases"] = {"main": {"epochs": 3}}
        recipe = {"members": {"words": member}, "ensemble": {"voters": ["words.main.latest"]}}
        detector = aicd.run(recipe, data=list(map(record, range(160))), out=str(together)).detector
        assert detector.predict(["i =\ntotal =\n"]).tolist() == [1]
        return detector.predict_proba(["i =\n"])[0, 1]

    assert score_of_a_persons_line(True) < 0.1 < 0.3 < score_of_a_persons_line(False)


@attrs.define(kw_only=True, slots=False)
class LastDigit(aicd.FeatureEncoder):
    """The row's last digit against the usual one, on a scale that needs standardizing, beside useless features."""

    usual: float = aicd.learned()

    def fit(self, rows):
        self.usual = np.mean([int(code[-1]) for code in rows.code])

    def encode(self, rows):
        return np.array([[1e6 + 1e3 * (int(code[-1]) - self.usual), 7.0, np.nan] for code in rows.code])


def test_features_add_what_the_encoder_cannot_read(tiny_models, command):
    rows = [{"code": f"same = start + of * {number} + {number % 2}", "label": number % 2} for number in range(120)]
    encoder = {"type": "transformer", "model": str(tiny_models / "codebert"), "max_length": 4}
    member = {"encoder": encoder, "head": "first_token", "features": LastDigit(), "optimizer": QUICK}
    member["phases"] = {"first": {"sampler": "hard_negative"}, "second": {}}
    run = aicd.run({"members": {"joined": member}}, data=rows, out="run")
    assert run.detector.predict(["same = 1", "same = 0"]).tolist() == [1, 0]
    assert "also reads `features`" in command("export", "run", "-o", "out").err
    with pytest.raises(aicd.PluginError, match="must be dense"):
        aicd.run({"members": {"joined": member | {"features": "hashed_ngrams"}}}, data=rows)


@pytest.mark.parametrize("overlay", ["whole_files", "with_style"])
def test_the_overlays_are_for_gradient_members(overlay):
    aicd.check("malto_subtask_c", overlay)
    with pytest.raises(aicd.InputError, match="gradient member"):
        aicd.check("quickstart", overlay)
