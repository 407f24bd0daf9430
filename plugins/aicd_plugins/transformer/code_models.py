"""The papers' three models, each of which a plain load gets wrong or can't name."""

from typing import Any, ClassVar

import attrs
from tokenizers import Tokenizer

from aicd import InputError
from aicd_plugins.transformer.encoder import TransformerEncoder


@attrs.define(kw_only=True, slots=False)
class CodeBert(TransformerEncoder):
    """CodeBERT."""

    model: str = "microsoft/codebert-base"


@attrs.define(kw_only=True, slots=False)
class UniXcoder(TransformerEncoder):
    """UniXcoder in its encoder-only mode: `<s> <encoder-only> </s> code </s>`, with attention both ways."""

    # Its makers' wrapper sets is_decoder, which today's Transformers takes to mean causal attention.
    config_overrides: ClassVar[dict[str, Any]] = {"is_decoder": False}

    model: str = "microsoft/unixcoder-base"

    def frame(self, tokenizer: Tokenizer) -> tuple[list[int], list[int]]:
        mode = tokenizer.token_to_id("<encoder-only>")
        if mode is None:
            raise InputError(f"{self.model} has no <encoder-only> token. Set the encoder's type to 'transformer'.")
        start, end = super().frame(tokenizer)
        return [*start, mode, *end], end


@attrs.define(kw_only=True, slots=False)
class CodeT5(TransformerEncoder):
    """CodeT5's encoder, with its byte-level tokenizer."""

    model: str = "Salesforce/codet5-base"

    def load_tokenizer(self, source: str) -> Any:
        from transformers import RobertaTokenizer

        # The checkpoint lists its sentinel tokens in a form that Transformers 5 rejects.
        return RobertaTokenizer.from_pretrained(source, extra_special_tokens=[])
