"""The `transformer` encoder."""

import attrs

from aicd import PretrainedEncoder


@attrs.define(kw_only=True, slots=False)
class TransformerEncoder(PretrainedEncoder):
    """Loads any Transformers encoder or decoder by Hub name or folder. Of an encoder-decoder, it uses the encoder."""
