"""An encoder that wraps any Transformers sequence classifier."""

from typing import Any, cast

import attrs
import numpy as np
import torch
from tokenizers import Tokenizer

from aicd.core.component import positive
from aicd.core.errors import InputError
from aicd.core.examples import Features
from aicd.core.rows import Classes, Rows
from aicd.detector.foreign_classes import classes_of_labels, in_classes
from aicd.neural.model_features import ModelFeatures
from aicd.neural.pooled_checkpoints import PooledLogits, is_pooled, pooled_config
from aicd.neural.pretrained import PretrainedEncoder, TokenStates

# Transformers gives a tokenizer without a limit a huge number in its place.
_NO_LIMIT = 10**9
_USUAL_LENGTH = 512


class _Logits(TokenStates):
    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        config = self.model.config
        has_pad = (config.pad_token_id if getattr(config, "pad_token_id", None) is not None else -1) >= 0
        if has_pad and not config.is_encoder_decoder and config.tokenizer_options["padding_side"] == "right":
            logits = super().forward(ids, mask)
        else:
            # Such a model can't find a row's end among padding on the right.
            unpadded = (row[real][None] for row, real in zip(ids, mask, strict=True))
            logits = torch.cat([TokenStates.forward(self, row, row >= 0) for row in unpadded])
        # A single logit is the log-odds of its label against everything else.
        return torch.nn.functional.pad(logits, (0, 1)) if logits.shape[1] == 1 else logits


@attrs.define(kw_only=True, slots=False)
class _SequenceClassifier(PretrainedEncoder):
    """Tokenizes as the model's own pipeline does with `truncation=True`."""

    own_length: bool

    def load_tokenizer(self, source: str) -> Any:
        from transformers import PreTrainedTokenizerFast

        config = self._config
        if is_pooled(config):
            # `AutoTokenizer` would read the checkpoint's own config, whose type Transformers doesn't know.
            tokenizer = PreTrainedTokenizerFast.from_pretrained(source, revision=self.revision or "main")
        else:
            tokenizer = super().load_tokenizer(source)
        names = config.architectures or ["model"]
        if config.architectures and not any(name.endswith("ForSequenceClassification") for name in names):
            raise ValueError(f"it is a {names[0]}, and not a sequence classifier")
        if config.num_labels > 1 and config.problem_type in ("multi_label_classification", "regression"):
            raise ValueError(f"it was trained for {config.problem_type}, so it doesn't give each row a single class")
        limits = [it for it in (tokenizer.model_max_length, self._positions) if it and it < _NO_LIMIT]
        options = {name: getattr(tokenizer, name) for name in ("padding_side", "truncation_side")}
        # They go in the config so that they are saved with it.
        config.tokenizer_options = options | {
            "split_special_tokens": tokenizer.split_special_tokens,
            "max_length": int(min(limits, default=_USUAL_LENGTH)),
        }
        return tokenizer

    def _use(self, tokenizer: Tokenizer, frame: tuple[list[int], list[int]]) -> None:
        options = self._config.tokenizer_options
        self.max_length = options["max_length"] if self.own_length else self.max_length
        super()._use(tokenizer, frame)
        tokenizer.encode_special_tokens = options["split_special_tokens"]

    def _cut(self, sequence: Any, length: int) -> Any:
        return sequence[-length:] if self._config.tokenizer_options["truncation_side"] == "left" else sequence[:length]

    def _read_config(self) -> Any:
        from transformers import PreTrainedConfig

        settings, _ = PreTrainedConfig.get_config_dict(self._source, revision=self.revision)
        return pooled_config(settings, self._source, self.revision) or super()._read_config()

    def _pretrained_module(self, source: str) -> TokenStates:
        if not is_pooled(self._config):
            return super()._pretrained_module(source)
        module = cast(PooledLogits, self._empty_module())
        module.fill(source, self.revision)
        return module

    def _auto_class(self) -> Any:
        from transformers import AutoModelForSequenceClassification

        return super()._auto_class() if is_pooled(self._config) else AutoModelForSequenceClassification

    def _needed(self, weights: list[str]) -> list[str]:
        return weights

    def _as_module(self, model: Any) -> TokenStates:
        return PooledLogits(super()._as_module(model).model) if is_pooled(self._config) else _Logits(model, "logits")


@attrs.define(kw_only=True, slots=False)
class ClassifierEncoder(ModelFeatures):
    """A trained sequence classifier as a feature encoder. Subclass it for a model that needs its input changed."""

    human: str | None = None
    max_length: int | None = attrs.field(default=None, validator=positive)

    @property
    def gives_class_scores(self) -> bool:
        return True

    def models(self) -> list[PretrainedEncoder]:
        length = {"max_length": self.max_length or 1, "own_length": not self.max_length}
        return [_SequenceClassifier(model=self.model, revision=self.revision, dtype=self.dtype, **cast(Any, length))]

    def network(self, modules: list[torch.nn.Module]) -> torch.nn.Module:
        return modules[0]

    def prepare(self) -> None:
        super().prepare()
        self.own_classes()

    def own_classes(self) -> tuple[Classes, list[int]]:
        """Return the classifier's classes, with the human one first, and the position of each among its logits."""
        labels = [str(label) for _, label in sorted(self._loaded()[0].model_config().id2label.items())]
        if len(set(labels)) < len(labels):
            raise InputError(f"{self.model} gives two of its labels the same name: {', '.join(labels)}.")
        return classes_of_labels(self.model, labels, self.human)

    def encode(self, rows: Rows) -> Features:
        classes, positions = self.own_classes()
        logits = torch.from_numpy(np.asarray(super().encode(rows))[:, positions])
        return in_classes(logits.double().softmax(dim=1).numpy(), classes, rows.classes)
