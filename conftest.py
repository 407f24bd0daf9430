"""Fixtures that the core's and the plugins' tests share. They are data and checkpoints, and use no plugin."""

import json
import os
import sys
from pathlib import Path

import numpy as np
import pytest

os.environ["HF_HUB_OFFLINE"] = "1"
# The models are tiny, and threads that wait for each other would slow them on a busy machine.
os.environ["OMP_NUM_THREADS"] = "1"

sys.path.append(str(Path(__file__).parent))  # Lets tests import the helpers in tests/paper_trials.

SHARED = Path(__file__).parent.parent / "shared" / "data"
WORDS = {
    "human": ["i", "j", "n", "tmp", "res", "xs", "cnt", "buf"],
    "machine": ["total_count", "result_value", "current_item", "input_data", "max_length", "is_valid"],
    "hybrid": ["fooBar", "someThing", "nextOne", "lastOne"],
    "adversarial": ["ZZ", "QQ", "WW", "KK"],
}


def _sample_records(count, classes=("human", "machine"), seed=0):
    rng = np.random.default_rng(seed)
    records = []
    for index in range(count):
        origin = classes[index % len(classes)]
        words = rng.choice(WORDS.get(origin, [origin.replace("-", "_").lstrip("01")]), size=(rng.integers(2, 7), 2))
        body = "".join(f"    {left} = {right} + {rng.integers(9)}\n" for left, right in words)
        records.append(
            {
                "code": f"def f{seed}_{index}():\n{body}",
                "label": origin,
                "generator": "human" if origin == "human" else "some-model",
                "language": "python",
                "group": f"g{seed}-{index // 4}",
            }
        )
    return records


@pytest.fixture(scope="session")
def sample_records():
    """Makes distinct little functions whose names give their class away."""
    return _sample_records


@pytest.fixture(scope="session")
def write_jsonl():
    def write(path, records):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
        return path

    return write


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the shared data")
    return SHARED


@pytest.fixture(scope="session")
def tiny_models(tmp_path_factory):
    """Folders laid out as the real checkpoints are, with tiny random weights."""
    import transformers
    from tests.paper_trials.checkpoints import ROBERTA_TOKENS, TINY_ROBERTA, WRITERS, write_checkpoint

    root = tmp_path_factory.mktemp("models")
    texts = [record["code"] for record in _sample_records(200, tuple(WORDS))]
    for name, write in WRITERS.items():
        write(root / name, texts, tiny=True)
    folder = root / "modernbert"
    ids = {"pad_token_id": 1, "bos_token_id": 0, "cls_token_id": 0, "eos_token_id": 2, "sep_token_id": 2}
    settings = TINY_ROBERTA | ids | {"local_attention": 8, "global_attn_every_n_layers": 2}
    write_checkpoint(folder, transformers.ModernBertModel, settings, texts, ROBERTA_TOKENS)
    transformers.RobertaTokenizer.from_pretrained(folder).save_pretrained(folder)
    (folder / "tokenizer_config.json").write_text(json.dumps({"tokenizer_class": "RobertaTokenizer"}))
    _write_decoders_and_classifier(root, texts)
    return root


def _write_decoders_and_classifier(root, texts):
    """Two causal models with one tokenizer, which like SmolLM2's has no padding token, and a RoBERTa classifier."""
    import torch
    import transformers
    from tests.paper_trials.checkpoints import TINY_ROBERTA

    tokenizer = transformers.GPT2Tokenizer().train_new_from_iterator([texts], 400, show_progress=False)
    config = transformers.LlamaConfig(**TINY_ROBERTA, initializer_range=0.2, tie_word_embeddings=True)
    for seed, name in enumerate(("decoder", "other_decoder")):
        torch.manual_seed(seed)
        transformers.LlamaForCausalLM(config).save_pretrained(root / name)
        tokenizer.save_pretrained(root / name)
    settings = {"id2label": {0: "Fake", 1: "Real"}, "initializer_range": 0.5}
    config = transformers.AutoConfig.from_pretrained(root / "codebert", **settings)
    transformers.RobertaForSequenceClassification(config).save_pretrained(root / "classifier")
    transformers.AutoTokenizer.from_pretrained(root / "codebert").save_pretrained(root / "classifier")
