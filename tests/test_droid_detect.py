"""`hf:` opens DroidDetect's checkpoints. This stand-in has their layout, with tiny random weights."""

import json
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers

import aicd

CODE = ["i = j", "def f():\n    total_count = tmp + 3\n" * 30]


@pytest.fixture
def stand_in(tiny_models):
    """Writes the checkpoint, and returns the probabilities that its model card's forward pass gives each row alone."""

    def write(class_count, without=()):
        tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_models / "modernbert").backend_tokenizer
        transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, model_max_length=8192).save_pretrained("droid")
        sizes = {"vocab_size": 400, "hidden_size": 128, "num_attention_heads": 2, "intermediate_size": 24}
        config = transformers.ModernBertConfig(**sizes, num_hidden_layers=4, pad_token_id=1, initializer_range=0.3)
        torch.manual_seed(0)
        encoder = transformers.ModernBertModel(config).eval()
        layers = {"text_projection": torch.nn.Linear(128, 16), "classifier": torch.nn.Linear(16, class_count)}
        loss = torch.nn.ModuleDict({"sentence_embedder": encoder})
        model = torch.nn.ModuleDict({"text_encoder": encoder, "additional_loss": loss, **layers}).requires_grad_(False)
        torch.save(
            {name: it for name, it in model.state_dict().items() if name not in without}, "droid/pytorch_model.bin"
        )
        # The published configs give a projection of 128, whatever the weights have.
        settings = {"model_type": "custom_model", "architectures": ["Model"], "projection_dim": 128}
        Path("droid/config.json").write_text(json.dumps(settings | {"num_classes": class_count}))
        means = torch.cat([encoder(torch.tensor([tokenizer.encode(it).ids])).last_hidden_state.mean(1) for it in CODE])
        return model.classifier(model.text_projection(means).relu()).softmax(1)

    return write


@pytest.mark.parametrize("classes", [("human", "machine"), ("human", "machine", "hybrid", "adversarial")])
def test_it_gives_its_own_probabilities_and_can_be_saved(stand_in, classes):
    expected = stand_in(len(classes))
    aicd.load("hf:droid").save("saved")
    for detector in map(aicd.load, ("hf:droid", "saved")):
        assert detector.classes == classes
        np.testing.assert_allclose(detector.predict_proba(CODE), expected, atol=1e-5)


@pytest.mark.parametrize(
    "missing", ["classifier.weight", "text_projection.bias", "text_encoder.layers.2.attn.Wo.weight"]
)
def test_a_missing_weight_is_refused(stand_in, missing):
    stand_in(2, without=[missing])
    with pytest.raises(aicd.InputError, match="Can't load the model droid"):
        aicd.load("hf:droid")
