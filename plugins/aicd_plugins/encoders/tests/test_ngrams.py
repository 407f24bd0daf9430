import numpy as np
import pytest

from aicd import Rows
from aicd.code import arrays as text
from aicd_plugins.encoders.hashed_ngrams.encoder import HashedNgrams

CODE = 'def f(maxCount):\n    # Add one.\n    if maxCount:\n        return "é" + maxCount  # done\n'
NONE = dict.fromkeys(("tokens", "shapes", "comments", "words", "lines", "comment_shapes"), 0)


def columns(code, language="python", **settings):
    return set(HashedNgrams(**settings).encode(Rows({"code": [code], "language": [language]})).indices.tolist())


@pytest.mark.parametrize(
    "variant",
    [CODE.replace("    ", "\t"), CODE.replace("\n", "\r\n"), "\ufeff" + CODE, CODE.rstrip(), CODE + "\n\n"],
)
def test_layout_counts_only_when_asked(variant):
    assert columns(variant, characters=4) == columns(CODE, characters=4)
    assert columns(variant, characters=4, keep_layout=True) != columns(CODE, characters=4, keep_layout=True)


def test_each_view_sees_its_own_side_of_the_code():
    assert len(columns("a = b + a", **NONE | {"tokens": 2})) == 5 + 5
    assert columns("abc = 1 # x", **NONE | {"shapes": 3}) == columns("xyz = 2 # y z", **NONE | {"shapes": 3})
    assert columns("abc = 1", **NONE | {"shapes": 3}) != columns("abc=1", **NONE | {"shapes": 3})
    assert columns("maxRowCount", **NONE | {"words": 2}) == columns("max_row_count", **NONE | {"words": 2})
    assert columns("a # note", **NONE | {"comments": 2}) == columns("b + c # note", **NONE | {"comments": 2})
    phrased = NONE | {"comment_shapes": 3}
    assert columns("# Returns the value", **phrased) == columns("# Counts the apple", **phrased)
    assert columns("if a:\n  b = c(d)", **NONE | {"lines": 2}) == columns("if x > y:\n  z()", **NONE | {"lines": 2})
    assert not columns("a // b + '# text'", **NONE | {"comments": 2})


@pytest.mark.parametrize("seed", range(3))
def test_a_row_does_not_depend_on_its_batch(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    code = ["".join(rng.choice(list("aB_1 \n\t#/*\"'é\0\ud800"), size=rng.integers(0, 40))) for _ in range(40)]
    encoder, rows = HashedNgrams(characters=3, comment_characters=4, bits=12), Rows({"code": code})
    monkeypatch.setattr(text, "BYTES_AT_ONCE", 200)
    alone = np.vstack([encoder.encode(row).toarray() for row in rows.batches(1)])
    np.testing.assert_allclose(encoder.encode(rows).toarray(), alone, rtol=1e-6)


def test_evidence_quotes_the_code_at_its_line():
    encoder, row = HashedNgrams(**NONE | {"comments": 2}), Rows({"code": ["\n\n" + CODE], "language": ["python"]})
    described = encoder.describe(row, encoder.encode(row).indices.tolist())
    assert {("a comment with \u201cAdd one\u201d", 4), ("a comment with \u201cdone\u201d", 6)} <= set(described)


def test_evidence_holds_whole_characters():
    encoder, row = HashedNgrams(**NONE | {"comment_characters": 3}), Rows({"code": ["# a \u2014 \u6f22\u5b57"]})
    described = [words for words, _ in encoder.describe(row, encoder.encode(row).indices.tolist())]
    assert "a comment with the letters \u201c\u6f22\u5b57\u201d" in described
    assert "\ufffd" not in "".join(described)
