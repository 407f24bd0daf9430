"""The `unixcoder` encoder."""

from typing import Any, ClassVar

import attrs
from tokenizers import Tokenizer

from aicd import InputError, PretrainedEncoder


@attrs.define(kw_only=True, slots=False)
class UniXcoder(PretrainedEncoder):
    """UniXcoder in its encoder-only mode: `<s> <encoder-only> </s> code </s>`, with bidirectional attention."""

    # The authors' wrapper sets is_decoder, which current Transformers takes to mean causal attention.
    config_overrides: ClassVar[dict[str, Any]] = {"is_decoder": False}

    model: str = "microsoft/unixcoder-base"

    def frame(self, tokenizer: Tokenizer) -> tuple[list[int], list[int]]:
        mode = tokenizer.token_to_id("<encoder-only>")
        if mode is None:
            raise InputError(f"{self.model} has no <encoder-only> token. Set the encoder's type to 'transformer'.")
        start, end = super().frame(tokenizer)
        return [*start, mode, *end], end
