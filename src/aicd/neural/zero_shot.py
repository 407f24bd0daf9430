"""The base of zero-shot encoders, which measure how likely a language model finds the code."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any, TypeAlias

import attrs
import torch
from tokenizers import Tokenizer
from torch import Tensor

from aicd.core.component import positive
from aicd.core.errors import InputError
from aicd.neural.model_features import ModelFeatures
from aicd.neural.pretrained import PretrainedEncoder, TokenStates

Statistic: TypeAlias = Callable[[Tensor, list[Tensor]], Tensor]


@attrs.define(kw_only=True, slots=False)
class LanguageModel(PretrainedEncoder):
    """A causal language model, whose module gives the logits of each next token."""

    def prepare(self) -> None:
        from transformers import MODEL_FOR_CAUSAL_LM_MAPPING, MODEL_FOR_MASKED_LM_MAPPING

        super().prepare()
        # Transformers also loads a masked model as a causal one, but that would see the token that it is to predict.
        sees_ahead = type(self._config) in MODEL_FOR_MASKED_LM_MAPPING and not getattr(self._config, "is_decoder", 0)
        if sees_ahead or type(self._config) not in MODEL_FOR_CAUSAL_LM_MAPPING:
            raise InputError(f"{self.model} is not a causal language model, such as HuggingFaceTB/SmolLM2-135M.")

    def frame(self, tokenizer: Tokenizer) -> tuple[list[int], list[int]]:
        return super().frame(tokenizer)[0], []  # An end token would be scored as if it were code.

    def _auto_class(self) -> Any:
        from transformers import AutoModelForCausalLM

        return AutoModelForCausalLM

    def _as_module(self, model: Any) -> TokenStates:
        return TokenStates(model, "logits")


class _RowByRow(torch.nn.Module):
    """Runs one row at a time, since the logits of a batch, as tokens x vocabulary, would take gigabytes."""

    def __init__(self, modules: list[torch.nn.Module], statistic: Statistic) -> None:
        super().__init__()
        self.models, self.statistic = torch.nn.ModuleList(modules), statistic

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        found = torch.zeros(len(ids), 1, device=ids.device)
        for row, length in enumerate(mask.sum(dim=1).tolist()):
            if length > 1:
                inputs = ids[row : row + 1, : length - 1]
                logits = [model(inputs, inputs >= 0)[0] for model in self.models]
                # Models with one tokenizer may still pad their vocabularies to different sizes.
                size = min(it.shape[1] for it in logits)
                with torch.autocast(ids.device.type, enabled=False):
                    log_probabilities = [it[:, :size].float().log_softmax(dim=1) for it in logits]
                    found[row] = self.statistic(ids[row, 1:length], log_probabilities)
        return found


@attrs.define(kw_only=True, slots=False)
class ZeroShotEncoder(ModelFeatures):
    """Computes one statistic per row from the next-token probabilities of one or two causal language models.

    A row's first token is not scored, since nothing comes before it. A row of a single token gets 0.
    """

    max_length: int = attrs.field(default=512, validator=positive)

    def second_model(self) -> tuple[str, str | None] | None:
        """Return the name and revision of a second model, if any. It must have the same tokenizer as `model`."""
        return None

    @abstractmethod
    def statistic(self, tokens: Tensor, log_probabilities: list[Tensor]) -> Tensor:
        """Return one row's statistic. Row i of each model's tokens x vocabulary array predicts `tokens[i]`."""

    def models(self) -> list[PretrainedEncoder]:
        named = filter(None, [(self.model, self.revision), self.second_model()])
        return [
            LanguageModel(model=name, revision=revision, dtype=self.dtype, max_length=self.max_length)
            for name, revision in named
        ]

    def network(self, modules: list[torch.nn.Module]) -> torch.nn.Module:
        return _RowByRow(modules, self.statistic)

    def prepare(self) -> None:
        super().prepare()
        first, *others = self._loaded()
        for other in others:
            ours, theirs = (it.framed_tokenizer()[0].get_vocab(with_added_tokens=False) for it in (first, other))
            if ours != theirs:
                raise InputError(f"{first.model} and {other.model} must have the same tokenizer, but theirs differ.")
