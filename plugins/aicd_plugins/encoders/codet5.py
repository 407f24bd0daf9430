"""The `codet5` encoder."""

from typing import Any

import attrs

from aicd import PretrainedEncoder


@attrs.define(kw_only=True, slots=False)
class CodeT5(PretrainedEncoder):
    """The encoder half of the pretrained CodeT5, with its byte-level tokenizer."""

    model: str = "Salesforce/codet5-base"

    def load_tokenizer(self, source: str) -> Any:
        from transformers import RobertaTokenizer

        # The checkpoint lists its sentinel tokens in a form that Transformers 5 rejects.
        return RobertaTokenizer.from_pretrained(source, revision=self.revision or "main", extra_special_tokens=[])
