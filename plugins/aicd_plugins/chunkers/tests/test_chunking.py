import numpy as np
import pytest

from aicd import Encoder, Rows
from aicd_plugins.chunkers.lines import LineChunks


class ReadsFortyCharacters(Encoder):
    def fits(self, rows):
        return np.array([len(code) <= 40 for code in rows.code])


@pytest.mark.parametrize("seed", range(5))
def test_chunks_fit_and_hold_all_of_each_row_at_the_right_lines(seed):
    rng = np.random.default_rng(seed)
    code = ["".join(rng.choice(list("ab \n"), size=size)) for size in (0, 1, 30, 500)] + ["x" * 300]
    chunks = LineChunks(max_lines=6).split(Rows({"code": code}), ReadsFortyCharacters())
    assert ["".join(chunks.code[chunks["parent"] == row]) for row in range(5)] == code
    for parent, text, start, end in zip(
        chunks["parent"], chunks.code, chunks["start_line"], chunks["end_line"], strict=True
    ):
        assert len(text) <= 40
        assert end - start < 6
        assert text in "".join(code[parent].splitlines(keepends=True)[start - 1 : end])


@pytest.mark.parametrize(("pooling", "expected"), [("mean", 0.3), ("trimmed_mean", 0.2), ("max", 0.9)])
def test_pooling(pooling, expected):
    machine = np.array([0.0, 0.2, 0.9, 0.2, 0.2, 0.7])
    chunks = Rows({"code": ["x"] * 6, "parent": [0, 0, 0, 0, 0, 1]})
    pooled = LineChunks(pooling=pooling).pool(chunks, np.stack([1 - machine, machine], axis=1))
    assert pooled[:, 1].tolist() == pytest.approx([expected, 0.7])
