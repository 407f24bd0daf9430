from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest

from aicd import LANGUAGES, Rows
from aicd_plugins.encoders.syntax_tree.encoder import SyntaxTree

CORPUS = Path(__file__).parents[4].parent / "shared/data/corpus/validation.parquet"
BODY = "{\n\twhile (a) {\n\t\tif (b) { g(a, b, 1); }\n\t}\n}\n"
SAME_FUNCTION = {
    "python": "def f(a, b):\n\twhile a:\n\t\tif b: g(a, b, 1)\n",
    "java": f"void f(int a, int b) {BODY}",
    "c": f"void f(int a, int b) {BODY}",
    "cpp": f"void f(int a, int b) {BODY}",
    "csharp": f"void f(int a, int b) {BODY}",
    "go": f"func f(a int, b int) {BODY}".replace("while", "for"),
    "php": f"function f($a, $b) {BODY}",
    "javascript": f"function f(a, b) {BODY}",
    "typescript": f"function f(a: A, b: B) {BODY}",
    "rust": f"fn f(a: A, b: B) {BODY}",
}


def encode(codes, languages):
    return SyntaxTree().encode(Rows({"code": codes, "language": languages}))


@pytest.mark.parametrize(("language", "code"), SAME_FUNCTION.items())
def test_one_function_measures_the_same_in_every_language(language, code):
    values = dict(zip(SyntaxTree().names, np.expm1(encode([code], [language])[0]).round(3), strict=True))
    assert values["greatest nesting of control flow"] == 2
    assert values["greatest nesting of loops"] == 1
    assert values["mean branches in a function"] == 2
    assert values["mean parameters in a list"] == 2
    assert values["mean arguments in a call"] == 3
    assert values["share of statements outside any function"] == 0


def assert_layout_is_ignored(codes, languages):
    expected = encode(codes, languages)
    for change in (
        lambda code: code.expandtabs(4),
        lambda code: code.replace("\r\n", "\n").replace("\n", "\r\n"),
        lambda code: "\ufeff" + code.removeprefix("\ufeff"),
        lambda code: code.rstrip("\r\n"),
    ):
        np.testing.assert_array_equal(encode(list(map(change, codes)), languages), expected)


@pytest.mark.parametrize("languages", [list(SAME_FUNCTION), [""] * 10], ids=["named", "guessed"])
def test_layout_is_ignored_in_sound_and_broken_code(languages):
    assert_layout_is_ignored(list(SAME_FUNCTION.values()), languages)
    assert_layout_is_ignored([code.replace(")", "", 1) for code in SAME_FUNCTION.values()], languages)


@pytest.mark.skipif(not CORPUS.exists(), reason="needs the development corpus")
def test_layout_is_ignored_in_real_rows():
    table = pq.read_table(CORPUS, columns=["code", "language"])[::30].to_pydict()
    assert_layout_is_ignored(table["code"], table["language"])


@pytest.mark.parametrize("language", [*LANGUAGES, "kotlin"])
def test_any_text_gives_finite_features(language):
    matrix = encode(["", "\0\ud800", "f(" * 3000 + ")" * 3000], [language] * 3)
    assert matrix.dtype == np.float32
    assert np.isfinite(matrix).all()


def test_no_rows_still_have_every_named_column():
    assert encode([], []).shape == (0, len(set(SyntaxTree().names)))
