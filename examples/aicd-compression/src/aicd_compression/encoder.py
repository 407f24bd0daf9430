"""An example encoder with learned state, which aicd saves."""

import zlib

import attrs
import numpy as np

import aicd


@attrs.define(kw_only=True, slots=False)
class Compression(aicd.FeatureEncoder):
    """Measures how well a row compresses, given a sample of each class's training code as a dictionary."""

    sample_bytes: int = attrs.field(default=2000, validator=aicd.positive)
    samples: aicd.Array = aicd.learned()

    def fit(self, rows: aicd.Rows) -> None:
        texts = ("\n".join(rows.code[rows.labels == label][:200]) for label in range(len(rows.classes)))
        self.samples = np.array([text.encode()[: self.sample_bytes] for text in texts])

    def encode(self, rows: aicd.Rows) -> aicd.Features:
        return np.array([[_ratio(code.encode(), sample) for sample in self.samples.tolist()] for code in rows.code])


def _ratio(code: bytes, sample: bytes) -> float:
    compressor = zlib.compressobj(zdict=sample)
    return len(compressor.compress(code) + compressor.flush()) / (len(code) + 20)
