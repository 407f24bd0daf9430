"""The `codebert` encoder."""

import attrs

from aicd import PretrainedEncoder


@attrs.define(kw_only=True, slots=False)
class CodeBert(PretrainedEncoder):
    """CodeBERT."""

    model: str = "microsoft/codebert-base"
