"""Packed passes, in each precision, give the logits and gradients of the Transformers model that they step around."""

import shutil

import numpy as np
import pytest
import torch
import transformers
from tests.paper_trials.checkpoints import TINY_ROBERTA

import aicd
from aicd.core.seeding import Seed
from aicd.neural import cpu_kernels, gradient
from aicd.neural.devices import Cpu, padded
from aicd.neural.int8 import Int8Weights
from aicd.neural.packed import stacks
from aicd.neural.packed.passes import PackedPasses, packed_network
from aicd.neural.packed.stacks import Unpackable
from aicd.recipe.convert import structure
from aicd.recipe.schema import Member
from aicd.training.learners import new_model
from aicd.training.loop import GradientLoop

CPU = Cpu(torch.device("cpu"))
IDS = {"pad_token_id": 1, "bos_token_id": 0, "cls_token_id": 0, "eos_token_id": 2, "sep_token_id": 2}
# Large weights make attention sharp, so that a wrong position or window changes the result.
BERT = TINY_ROBERTA | IDS | {"num_hidden_layers": 3, "initializer_range": 0.2}
T5 = IDS | {"vocab_size": 400, "d_model": 16, "d_kv": 8, "d_ff": 32, "num_layers": 2, "num_heads": 4}
CONFIGS = {
    "roberta": transformers.RobertaConfig(**BERT, max_position_embeddings=514),
    "xlm-roberta": transformers.XLMRobertaConfig(**BERT, max_position_embeddings=514, hidden_act="relu"),
    "bert": transformers.BertConfig(**BERT, hidden_act="gelu_new"),
    "t5": transformers.T5Config(**T5),
    "gated t5": transformers.T5Config(**T5, feed_forward_proj="gated-gelu"),
    "modernbert": transformers.ModernBertConfig(**BERT, local_attention=8, attention_bias=True),
}
LONG_WINDOW = {"long window": transformers.ModernBertConfig(**BERT)}
PADDED_CONFIGS = {
    "deberta": transformers.DebertaConfig(**BERT, relative_attention=True, pos_att_type=["p2c", "c2p"]),
    "deberta-v3": transformers.DebertaV2Config(**BERT, relative_attention=True, position_buckets=256),
}
needs_bf16 = pytest.mark.skipif(not cpu_kernels.has_onednn_bf16(), reason="needs a CPU with bf16 instructions")


@pytest.fixture(autouse=True)
def on_the_cpu(monkeypatch):
    monkeypatch.setattr(gradient, "best_device", lambda: CPU)


@pytest.fixture(scope="module")
def folders(tiny_models, tmp_path_factory):
    root = tmp_path_factory.mktemp("kinds")
    for name, config in (CONFIGS | LONG_WINDOW | PADDED_CONFIGS).items():
        shutil.copytree(tiny_models / "modernbert", root / name, ignore=shutil.ignore_patterns("*.bin"))
        torch.manual_seed(0)
        model = transformers.AutoModel.from_config(config)
        for weight in (it for it in model.parameters() if it.ndim == 1):
            weight.data += 0.1 * torch.randn_like(weight)
        model.save_pretrained(root / name)
    return root


@pytest.fixture
def build(folders):
    def make(kind="roberta", head="first_token", lora=False, **settings):
        encoder = {"type": "transformer", "model": str(folders / kind)} | settings
        member = structure({"encoder": {"type": "lora", "encoder": encoder} if lora else encoder, "head": head}, Member)
        model = new_model(member, 2, Seed(0))
        for name, weight in model.network.eval().named_parameters():
            if "lora_B" in name:
                weight.data.normal_(std=0.1)
        return model

    return make


@pytest.fixture
def rows(sample_records):
    return aicd.Rows({"code": [it["code"] for it in sample_records(8)], "label": np.arange(8) % 2})


def random_tokens(seed):
    rng = np.random.default_rng(seed)
    return [rng.integers(5, 400, length) for length in (1, 2, 300, *rng.integers(3, 150, 4))]


def with_gradient(model, logits):
    trained = [it for it in model.network.parameters() if it.requires_grad]
    gradients = torch.autograd.grad(logits.logsumexp(1).sum(), trained)
    return logits.detach(), torch.cat([it.to_dense().flatten() for it in gradients])


def assert_like_the_plain_path(model, precision, tolerance, tokens):
    passes = model.passes(precision, 8, training=True)
    assert isinstance(passes, PackedPasses)
    expected = with_gradient(model, model.network(*map(torch.from_numpy, padded(tokens))))
    with torch.no_grad():
        unrecorded = passes(tokens)
    for ours, theirs in zip((*with_gradient(model, passes(tokens)), unrecorded), (*expected, expected[0]), strict=True):
        assert (ours - theirs).norm() < tolerance * theirs.norm()


@pytest.mark.parametrize("lora", [False, True])
@pytest.mark.parametrize("head", ["first_token", "mean_max", "last_token"])
@pytest.mark.parametrize("kind", CONFIGS)
def test_fp32_matches_the_plain_path(build, kind, head, lora):
    assert_like_the_plain_path(build(kind, head, lora), "fp32", 1e-4, random_tokens(len(kind + head)))


@needs_bf16
@pytest.mark.parametrize("kind", CONFIGS)
def test_bf16_is_close_to_the_plain_path(build, kind):
    assert_like_the_plain_path(build(kind), "bf16", 0.05, random_tokens(0))


@pytest.mark.parametrize("kind", CONFIGS)
def test_every_dropout_of_the_plain_path_applies(build, kind, monkeypatch):
    model, tokens, rates = build(kind, "mean_max"), random_tokens(0)[2:3], []
    record = lambda states, p, *_, **__: rates.append((p, states.numel())) or states  # noqa: E731
    monkeypatch.setattr(cpu_kernels, "_dropout", record)
    monkeypatch.setitem(cpu_kernels._REPLACEMENTS, torch.nn.functional.dropout, record)
    with CPU.computing("fp32"):
        model.network.train()(*map(torch.from_numpy, padded(tokens)))
    expected, rates[:] = list(rates), []
    model.passes("fp32", 8, training=True)(tokens)
    assert rates == expected


def test_a_model_that_a_plugin_changed_is_not_packed(build):
    class Adapter(torch.nn.Identity):
        pass

    for change in (
        lambda layer: layer.register_forward_hook(lambda *_: None),
        lambda layer: layer.add_module("adapter", Adapter()),
        lambda layer: setattr(layer, "forward", layer.forward),
        lambda layer: setattr(layer.attention.self, "scaling", 5.0),
    ):
        network = build().network
        assert packed_network(network, random_tokens(0), first_only=True)
        change(network.encoder.model.encoder.layer[1])
        with pytest.raises(Unpackable):
            packed_network(network, random_tokens(0), first_only=True)


def test_a_head_that_reads_more_than_it_says_is_not_cut_short(build):
    with pytest.raises(Unpackable, match="other outputs"):
        packed_network(build(head="mean_max").network, random_tokens(0), first_only=True)


@pytest.mark.parametrize("error", [-1, 1, 64])
def test_a_wrong_window_is_noticed_and_reported(build, error, monkeypatch, caplog):
    assert build("long window").packed and not caplog.text
    rules = stacks.Rules
    monkeypatch.setattr(stacks, "Rules", lambda window, **rest: rules(window=window and window + error, **rest))
    assert not build("long window").packed
    assert "runs on padded rows, which is slower, since its packed form gives other outputs" in caplog.text


def test_a_renamed_attribute_is_reported_and_the_scores_stay(build, rows, monkeypatch, caplog):
    expected = build().predict_proba(rows)
    monkeypatch.setattr(stacks.Bert, "embed", lambda self, _: self.model.renamed)
    np.testing.assert_allclose(build().predict_proba(rows), expected, atol=1e-5)
    assert f"fails with Transformers {transformers.__version__} (AttributeError" in caplog.text


@pytest.mark.parametrize(
    ("kind", "settings", "reason"),
    [("deberta-v3", {}, "only the encoders of BERT"), ("roberta", {"gradient_checkpointing": True}, "checkpointing")],
)
def test_training_says_why_it_is_padded(build, kind, settings, reason, caplog):
    caplog.set_level("INFO", "aicd")
    build(kind, **settings).passes("fp32", 8, training=True)
    assert reason in caplog.text


def test_packing_can_be_turned_off(build, monkeypatch):
    monkeypatch.setenv("AICD_PACKING", "0")
    monkeypatch.setattr(gradient, "best_device", lambda: Cpu(torch.device("cpu")))
    assert not isinstance(build().passes("fp32", 8, training=False), PackedPasses)


@pytest.mark.parametrize("seed", range(5))
def test_packed_micro_batches_hold_every_row_once_and_are_even(build, seed):
    lengths = np.random.default_rng(seed).integers(1, 512, size=70)
    tokens, model = [np.zeros(length) for length in lengths], build()
    batches = list(model.passes("fp32", 70, training=True).micro_batches(tokens))
    sizes = [lengths[batch].sum() for batch in batches]
    assert sorted(np.concatenate(batches)) == list(range(70))
    assert CPU.max_packed_tokens / 2 < min(sizes) <= max(sizes) <= CPU.max_packed_tokens + 256
    assert max(map(len, model.passes("fp32", 3, training=True).micro_batches(tokens))) == 3


@needs_bf16
def test_no_copy_of_the_weights_outlives_a_step(build, rows, monkeypatch):
    monkeypatch.setattr(gradient, "_MIN_BF16_WEIGHTS", 0)
    model, fresh = build(), build()
    settings = structure({"encoder": "codebert", "head": "first_token", "optimizer": {"learning_rate": 0.02}}, Member)
    loop, tokens = GradientLoop(model, settings.optimizer, 2, Seed(0)), random_tokens(0)
    before = model.predict_proba(rows)
    loop.run_epoch(rows, 1, "")
    fresh.network.load_state_dict(model.network.state_dict())
    assert np.array_equal(model.predict_proba(rows), fresh.predict_proba(rows))
    assert not np.allclose(model.predict_proba(rows), before, atol=0.01)
    assert torch.equal(loop.passes(tokens), fresh.passes("bf16", 8, training=True)(tokens))


@needs_bf16
def test_a_large_member_scores_in_bf16_unless_fp32_is_asked_for(build, rows, monkeypatch):
    model = build()
    exact = model.predict_proba(rows)
    monkeypatch.setattr(gradient, "_MIN_BF16_WEIGHTS", 0)
    assert 0 < np.abs(model.predict_proba(rows) - exact).max() < 0.02
    with monkeypatch.context() as patch:
        patch.setenv("AICD_PRECISION", "fp32")
        assert np.array_equal(model.predict_proba(rows), exact)
    model.score_in("fp32")
    assert np.array_equal(model.predict_proba(rows), exact)


@pytest.mark.parametrize("seed", range(3))
def test_int8_products_are_close_whatever_a_tokens_size(seed):
    torch.manual_seed(seed)
    weights, bias = torch.randn(2, 24, 40).unbind(), torch.randn(48) / 1e4
    states = torch.randn(9, 40) * torch.tensor([0, *np.logspace(-3, 3, 8)], dtype=torch.float32)[:, None]
    expected = states @ torch.cat(weights).T + bias
    assert ((Int8Weights(weights, bias)(states) - expected).norm(dim=1) < 0.03 * expected.norm(dim=1)).all()


@pytest.mark.parametrize("kind", PADDED_CONFIGS)
def test_deberta_trains_in_its_quickest_precision_and_scores_in_int8(build, kind, rows):
    model = build(kind)
    settings = structure({"encoder": "codebert", "head": "first_token"}, Member).optimizer
    assert np.isfinite(GradientLoop(model, settings, 1, Seed(0)).run_epoch(rows, 1, ""))
    exact = model.predict_proba(rows)
    model.score_in("int8")
    assert 0 < np.abs(model.predict_proba(rows) - exact).max() < 0.05


def test_without_int8_kernels_the_scores_stay_exact(build, rows, monkeypatch):
    model = build()
    exact = model.predict_proba(rows)
    monkeypatch.setattr(gradient, "safe_levels", lambda: 0)
    model.score_in("int8")
    assert np.array_equal(model.predict_proba(rows), exact)
