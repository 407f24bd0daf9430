"""Fixtures that the core's and the plugins' tests share. They are data and checkpoints, and use no plugin."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

os.environ["HF_HUB_OFFLINE"] = "1"
# The models are tiny, and threads that wait for each other would slow them on a busy machine.
os.environ["OMP_NUM_THREADS"] = "1"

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
    import torch
    import transformers
    from tokenizers import ByteLevelBPETokenizer

    root = tmp_path_factory.mktemp("models")
    text = [record["code"] for record in _sample_records(200, tuple(WORDS))]
    size = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    roberta_specials = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]

    def save(name, specials, model_class, tokenizer_config=None, **settings):
        folder = root / name
        folder.mkdir()
        tokenizer = ByteLevelBPETokenizer()
        tokenizer.train_from_iterator(text, vocab_size=400, special_tokens=specials, show_progress=False)
        tokenizer.save_model(str(folder))
        if name == "modernbert":
            transformers.RobertaTokenizer.from_pretrained(folder).save_pretrained(folder)
        (folder / "tokenizer_config.json").write_text(json.dumps(tokenizer_config or {}))
        torch.manual_seed(0)
        model = model_class(model_class.config_class(vocab_size=400, **settings))
        model.config.save_pretrained(folder)
        torch.save(model.state_dict(), folder / "pytorch_model.bin")

    roberta = size | {"type_vocab_size": 1, "max_position_embeddings": 514}
    save("codebert", roberta_specials, transformers.RobertaModel, **roberta)
    unixcoder = roberta | {"max_position_embeddings": 1026, "is_decoder": True}
    save("unixcoder", [*roberta_specials, "<encoder-only>"], transformers.RobertaModel, **unixcoder)
    sentinel = {
        "content": "<extra_id_0>",
        "single_word": False,
        "lstrip": True,
        "rstrip": False,
        "normalized": True,
    }
    t5 = {"d_model": 16, "d_kv": 8, "d_ff": 32, "num_layers": 2, "num_heads": 2, "pad_token_id": 0}
    t5_specials = ["<pad>", "<s>", "</s>", "<unk>", "<mask>", "<extra_id_0>"]
    save(
        "codet5",
        t5_specials,
        transformers.T5ForConditionalGeneration,
        {"tokenizer_class": "RobertaTokenizer"},
        **t5,
    )
    (root / "codet5" / "special_tokens_map.json").write_text(json.dumps({"additional_special_tokens": [sentinel]}))
    ids = {"pad_token_id": 1, "bos_token_id": 0, "cls_token_id": 0, "eos_token_id": 2, "sep_token_id": 2}
    modern = size | ids | {"local_attention": 8, "global_attn_every_n_layers": 2}
    save(
        "modernbert",
        roberta_specials,
        transformers.ModernBertModel,
        {"tokenizer_class": "RobertaTokenizer"},
        **modern,
    )
    return root
