import shutil

import pytest
import torch

from aicd import InputError, Rows
from aicd.neural import hub
from aicd_plugins.encoders.codebert import CodeBert
from aicd_plugins.encoders.codet5 import CodeT5
from aicd_plugins.encoders.transformer import TransformerEncoder
from aicd_plugins.encoders.unixcoder import UniXcoder

KINDS = {"codebert": CodeBert, "unixcoder": UniXcoder, "codet5": CodeT5, "modernbert": TransformerEncoder}


@pytest.fixture(params=KINDS)
def encoder(request, tiny_models):
    return KINDS[request.param](model=str(tiny_models / request.param), max_length=48)


def ids_of(encoder, code):
    return encoder.tokenize(Rows({"code": [code]}))[0].tolist()


def states_of(module, ids, padding=0):
    mask = torch.arange(len(ids) + padding) < len(ids)
    return module.eval()(torch.tensor([ids + [0] * padding]), mask[None])[0, : len(ids)]


def test_padding_changes_no_state(encoder):
    module, ids = encoder.build(), ids_of(encoder, "total_count = i + 1\nres = j * buf")
    torch.testing.assert_close(states_of(module, ids, padding=9), states_of(module, ids))


def test_the_first_token_sees_the_last(encoder):
    module, ids = encoder.build(), ids_of(encoder, "i = j")
    assert not torch.equal(states_of(module, ids)[0], states_of(module, [*ids[:-2], 77, ids[-1]])[0])


def test_control_tokens_in_code_are_text(encoder):
    assert min(ids_of(encoder, "a = '<s> <pad> </s> <mask>'")[3:-1]) > 4


def test_long_code_is_cut_inside_its_frame(encoder):
    long, empty = ids_of(encoder, "i = j + 1\n" * 5000), ids_of(encoder, "")
    assert len(long) == 48
    assert [*long[: len(empty) - 1], long[-1]] == empty
    assert encoder.fits(Rows({"code": ["i = j + 1\n" * 50, "i"]})).tolist() == [False, True]


def test_a_saved_encoder_needs_neither_its_source_nor_its_path(encoder, tmp_path):
    module, code = encoder.build(), "i = '<s>' + j"
    encoder.save(tmp_path)
    reloaded = type(encoder)(model="gone", max_length=48)
    reloaded.load(tmp_path)
    rebuilt = reloaded.build()
    rebuilt.load_state_dict(module.state_dict())
    assert ids_of(reloaded, code) == ids_of(encoder, code)
    torch.testing.assert_close(states_of(rebuilt, ids_of(encoder, code)), states_of(module, ids_of(encoder, code)))
    assert not any(encoder.model in file.read_text() for file in tmp_path.iterdir())


def test_unixcoder_has_its_mode_prefix(tiny_models):
    ids = ids_of(UniXcoder(model=str(tiny_models / "unixcoder")), "i")
    assert (ids[:3], ids[-1], len(ids)) == ([0, 5, 2], 2, 5)


def test_unixcoder_refuses_another_vocabulary(tiny_models):
    with pytest.raises(InputError, match="<encoder-only>"):
        UniXcoder(model=str(tiny_models / "codebert")).prepare()


def test_codet5_is_its_pretrained_encoder_alone(tiny_models):
    encoder = CodeT5(model=str(tiny_models / "codet5"))
    weights = encoder.build().model.state_dict()
    published = torch.load(tiny_models / "codet5" / "pytorch_model.bin")
    assert not any("decoder" in name for name in weights)
    assert all(torch.equal(value, published[name]) for name, value in weights.items())
    assert encoder.overflows_in_fp16
    assert ids_of(encoder, "{") != ids_of(encoder, "}")


def test_half_precision_weights_load_as_fp32(tiny_models, tmp_path):
    shutil.copytree(tiny_models / "codebert", tmp_path, dirs_exist_ok=True)
    CodeBert(model=str(tmp_path)).build().model.half().save_pretrained(tmp_path)
    assert {parameter.dtype for parameter in CodeBert(model=str(tmp_path)).build().parameters()} == {torch.float32}


def test_a_length_beyond_the_model_is_refused(tiny_models):
    with pytest.raises(InputError, match="at most 512 tokens"):
        CodeBert(model=str(tiny_models / "codebert"), max_length=513).prepare()


@pytest.mark.parametrize("lost", [["vocab.json", "merges.txt"], ["pytorch_model.bin"], ["config.json"]])
def test_an_incomplete_folder_is_refused(tiny_models, tmp_path, lost):
    shutil.copytree(tiny_models / "codebert", tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns(*lost))
    with pytest.raises(InputError):
        CodeBert(model=str(tmp_path)).build()


def test_an_unreachable_model_names_the_local_option(monkeypatch):
    def refuse(*_, **__):
        raise ConnectionError("no route")

    monkeypatch.setattr(hub, "get_hf_file_metadata", refuse)
    with pytest.raises(InputError, match=r"no route.*encoder\.model=FOLDER"):
        TransformerEncoder(model="nobody/nothing").prepare()
