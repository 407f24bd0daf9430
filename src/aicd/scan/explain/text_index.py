"""Which of many texts hold a quotation, without reading them all for each one."""

from collections.abc import Sequence

import numpy as np

from aicd.code.arrays import hash_spans
from aicd.core.rows import Array

_RUN_BYTES = 8
_BUCKETS = 2**14


class TextIndex:
    """Each bucket of hashed runs of bytes has a bit for each text. Only a text with all the needed bits is read."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts
        self._bits = np.zeros((_BUCKETS, len(texts) // 8 + 1), dtype=np.uint8)
        for number, text in enumerate(texts):
            self._bits[_buckets(text), number // 8] |= 0x80 >> number % 8

    def holding(self, quotation: str) -> list[int]:
        """The positions of the texts that hold it."""
        possible = np.unpackbits(np.bitwise_and.reduce(self._bits[_buckets(quotation)]), count=len(self._texts))
        return [at for at in np.flatnonzero(possible).tolist() if quotation in self._texts[at]]


def _buckets(text: str) -> Array:
    data = np.frombuffer(text.encode(errors="replace"), dtype=np.uint8)
    starts = np.arange(max(len(data) - _RUN_BYTES + 1, 0))
    return hash_spans(data, starts, starts + _RUN_BYTES) % _BUCKETS
