"""Random weights in the architectures and file layouts of CodeBERT, UniXcoder and CodeT5."""

import json

import torch
from tokenizers import ByteLevelBPETokenizer
from transformers import RobertaModel, T5ForConditionalGeneration

HUB_NAMES = {
    "codebert": "microsoft/codebert-base",
    "unixcoder": "microsoft/unixcoder-base",
    "codet5": "Salesforce/codet5-base",
}
ROBERTA_TOKENS = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
TINY_ROBERTA = {
    "vocab_size": 400,
    "hidden_size": 16,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "intermediate_size": 32,
}
_TINY_T5 = {"vocab_size": 400, "d_model": 16, "d_kv": 8, "d_ff": 32, "num_layers": 2, "num_heads": 2}


def write_codebert(folder, texts, *, tiny):
    settings = {"vocab_size": 50265, "max_position_embeddings": 514, "type_vocab_size": 1}
    write_checkpoint(folder, RobertaModel, settings | (TINY_ROBERTA if tiny else {}), texts, ROBERTA_TOKENS)
    _write_json(folder / "tokenizer_config.json", {"model_max_length": 512})


def write_unixcoder(folder, texts, *, tiny):
    # UniXcoder's makers load it with is_decoder, so a checkpoint saved from their code holds that setting.
    settings = {"vocab_size": 51416, "max_position_embeddings": 1026, "type_vocab_size": 10, "is_decoder": True}
    tokens = [*ROBERTA_TOKENS, "<encoder-only>"]
    write_checkpoint(folder, RobertaModel, settings | (TINY_ROBERTA if tiny else {}), texts, tokens)
    _write_json(folder / "tokenizer_config.json", {"tokenizer_class": "RobertaTokenizer"})


def write_codet5(folder, texts, *, tiny):
    size = {"vocab_size": 32100, "d_model": 768, "d_kv": 64, "d_ff": 3072, "num_layers": 12, "num_heads": 12}
    settings = (_TINY_T5 if tiny else size) | {"pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2}
    sentinels = [f"<extra_id_{number}>" for number in range(1 if tiny else 100)]
    tokens = ["<pad>", "<s>", "</s>", "<unk>", "<mask>", *sentinels]
    write_checkpoint(folder, T5ForConditionalGeneration, settings, texts, tokens)
    _write_json(folder / "tokenizer_config.json", {"tokenizer_class": "RobertaTokenizer", "model_max_length": 512})
    form = {"single_word": False, "lstrip": True, "rstrip": False, "normalized": True}
    listed = [{"content": token, **form} for token in sentinels]
    _write_json(folder / "special_tokens_map.json", {"additional_special_tokens": listed})
    _write_json(folder / "added_tokens.json", {})


WRITERS = {"codebert": write_codebert, "unixcoder": write_unixcoder, "codet5": write_codet5}


def write_checkpoint(folder, model_class, settings, texts, special_tokens):
    """Write `.bin` weights, and a byte-level vocabulary that is trained on `texts`."""
    folder.mkdir(parents=True)
    tokenizer = ByteLevelBPETokenizer()
    tokenizer.train_from_iterator(texts, settings["vocab_size"], special_tokens=special_tokens, show_progress=False)
    tokenizer.save_model(str(folder))
    torch.manual_seed(0)
    model = model_class(model_class.config_class(**settings))
    model.config.save_pretrained(folder)
    torch.save(model.state_dict(), folder / "pytorch_model.bin")


def _write_json(path, value):
    path.write_text(json.dumps(value))
