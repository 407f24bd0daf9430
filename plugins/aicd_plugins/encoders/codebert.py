"""The `codebert` encoder."""

import attrs

from aicd import PretrainedEncoder


@attrs.define(kw_only=True, slots=False)
class CodeBert(PretrainedEncoder):
    """The pretrained CodeBERT encoder."""

    model: str = "microsoft/codebert-base"
