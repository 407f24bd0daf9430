"""Classifiers that Transformers has no class for: aicd's own exports, and DroidDetect.

Each is an encoder with a head that pools its states. aicd rebuilds it from the config and the weights, and runs none of
the checkpoint's code.
"""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, cast

import torch
from torch import Tensor, nn

from aicd.core.interfaces import GradientHead
from aicd.core.plugin_calls import call
from aicd.neural.loading import safe_config
from aicd.neural.pooling import Pooled, mean_state
from aicd.neural.pretrained import TokenStates
from aicd.neural.weights import read_weights, set_weights
from aicd.recipe.convert import structure

# Under the encoder's own type, Transformers would skip an export's code, and give its own classifier random weights.
EXPORT_TYPE = "aicd_pooled"

_DROID_CLASSES = ("human", "machine", "hybrid", "adversarial")
_DROID_HEAD_SIZE = 64
_RENAMED = {
    "backbone": "model",
    "layers": "head.layers",
    "text_encoder": "model",
    "text_projection": "head.layers.0",
    "classifier": "head.layers.2",
}


class PooledLogits(TokenStates):
    def __init__(self, model: Any) -> None:
        super().__init__(model)
        config = model.config
        if "aicd_head" in vars(config):
            head = structure(config.aicd_head, GradientHead)  # type: ignore[type-abstract]
            self.head = call(head.build, config.hidden_size, config.num_labels)
        else:
            hidden = nn.Linear(config.hidden_size, config.droid_projection)
            self.head = Pooled(mean_state, hidden, nn.ReLU(), nn.Linear(config.droid_projection, config.num_labels))

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        return cast(Tensor, self.head(super().forward(ids, mask).float(), mask))

    def fill(self, source: str, revision: str | None) -> None:
        """Load every weight from the checkpoint."""
        set_weights(self, _weights(source, revision))


def is_pooled(config: Any) -> bool:
    return not vars(config).keys().isdisjoint({"aicd_head", "droid_projection"})


def pooled_config(settings: Mapping[str, Any], source: str, revision: str | None) -> Any | None:
    """Return the encoder's config with a description of the head, or None if the checkpoint is of another kind."""
    if settings.get("model_type") == EXPORT_TYPE:
        if "aicd_head" not in settings:
            raise ValueError("an earlier aicd exported it without describing its head. Export the member again.")
        return safe_config({**settings, "model_type": settings["aicd_encoder_type"], "architectures": None})
    if settings.get("model_type") == "custom_model" and settings.keys() >= {"projection_dim", "num_classes"}:
        return _droid_config(_weights(source, revision))
    return None


def _droid_config(weights: Mapping[str, Tensor]) -> Any:
    """Infer DroidDetect's config from its weights, since its own omits the encoder and misstates the projection."""
    from transformers import ModernBertConfig

    try:
        vocabulary, width = weights["model.embeddings.tok_embeddings.weight"].shape
        class_count, projection = weights["head.layers.2.weight"].shape
        inner = weights["model.layers.0.mlp.Wo.weight"].shape[1]
    except KeyError:
        raise ValueError("its config is like DroidDetect's, but its weights are not.") from None
    return ModernBertConfig(
        vocab_size=vocabulary,
        hidden_size=width,
        intermediate_size=inner,
        num_hidden_layers=sum(bool(re.fullmatch(r"model\.layers\.\d+\.mlp\.Wo\.weight", name)) for name in weights),
        num_attention_heads=width // _DROID_HEAD_SIZE,
        pad_token_id=0,  # The mask hides the padding, so any id will do.
        id2label=dict(enumerate(_DROID_CLASSES[:class_count])),
        **cast(Any, {"droid_projection": projection}),
    )


def _weights(source: str, revision: str | None) -> dict[str, Tensor]:
    """Return the checkpoint's weights, renamed to match `PooledLogits`."""
    from transformers.utils.hub import cached_file

    if file := cached_file(source, "model.safetensors", revision=revision, _raise_exceptions_for_missing_entries=False):
        weights = read_weights(Path(file))
    else:
        file = cached_file(source, "pytorch_model.bin", revision=revision)
        weights = torch.load(str(file), map_location="cpu", weights_only=True, mmap=True)
    parts = ((*name.partition("."), tensor) for name, tensor in weights.items())
    return {f"{_RENAMED[top]}.{rest}": tensor for top, _, rest, tensor in parts if top in _RENAMED}
