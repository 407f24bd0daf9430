import attrs
import numpy as np
import pytest
import torch

from aicd import InputError, Rows, TokenEncoder
from aicd_plugins.encoders.frozen import Frozen
from aicd_plugins.encoders.lora import Lora


class Network(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.embed, self.query, self.out = torch.nn.Embedding(256, 8), torch.nn.Linear(8, 8), torch.nn.Linear(8, 8)

    def forward(self, ids, mask):
        return self.out(torch.nn.functional.dropout(self.query(self.embed(ids)), 0.5, self.training))


@attrs.define(kw_only=True, slots=False)
class Bytes(TokenEncoder):
    def tokenize(self, rows):
        return [np.array([0, *code.encode()]) for code in rows.code]

    def build(self):
        return Network()


def test_lora_trains_only_the_updates_of_its_targets():
    module = Lora(encoder=Bytes(), rank=2, targets=("query",)).build()
    trained = {name: tuple(it.shape) for name, it in module.named_parameters() if it.requires_grad}
    assert trained == {"query.lora_A.default.weight": (2, 8), "query.lora_B.default.weight": (8, 2)}


def test_lora_names_the_layers_when_none_matches():
    with pytest.raises(InputError, match="out, query"):
        Lora(encoder=Bytes(), targets=("q_proj",)).build()


def test_frozen_features_ignore_padding_and_survive_saving(tmp_path):
    frozen, reloaded = Frozen(encoder=Bytes()), Frozen(encoder=Bytes())
    together = frozen.encode(Rows({"code": ["ab", "a much longer row"]}))
    frozen.save(tmp_path)
    reloaded.load(tmp_path)
    np.testing.assert_allclose(reloaded.encode(Rows({"code": ["ab"]}))[0], together[0], atol=1e-6)
