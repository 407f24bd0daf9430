"""The hash that tells whether two rows hold the same code."""

from hashlib import blake2b

import numpy as np

from aicd.core.rows import Array


def keys_of(code: Array) -> Array:
    """Return a 64-bit hash of each text, ignoring white space and byte-order marks."""
    squeezed = ("".join(text.replace("\ufeff", "").split()).encode(errors="replace") for text in code)
    return np.frombuffer(b"".join(blake2b(text, digest_size=8).digest() for text in squeezed), dtype="<u8")
