"""The `transformer` encoder."""

import attrs

from aicd import PretrainedEncoder


@attrs.define(kw_only=True, slots=False)
class TransformerEncoder(PretrainedEncoder):
    """Any Transformers encoder or decoder, by Hub name or folder. Of an encoder-decoder, only the encoder is used."""
