import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge

from aicd.scan.compare.comments import without_comments
from aicd.scan.compare.ridge import likeness_to_answers
from aicd.scan.compare.styles import Styles
from aicd.scan.values.documents import Document

CODE = "def add(a, b):\n    total = a + b\n\n    return total\n"


def styles(*texts):
    return Styles([[Document("python", text.splitlines())] for text in texts], len(texts))


def test_each_score_equals_that_of_a_fit_without_the_work_and_its_copies():
    rng = np.random.default_rng(0)
    vectors = rng.normal(size=(50, 400)) + (np.arange(50) >= 44)[:, None] / 3
    vectors[[11, 12]] = vectors[10]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    scores, _ = likeness_to_answers(vectors, np.arange(10, 44), range(44, 50))
    kernel, is_answer = vectors @ vectors.T + 1, np.arange(50) >= 44
    weights = 0.5 / np.where(is_answer, 6 / 40, 34 / 40)
    for left_out in ([0, 9], [10, 11, 12], [20], [49]):
        kept = np.setdiff1d(np.arange(10, 50), left_out)
        model = KernelRidge(alpha=0.15, kernel="precomputed")
        model.fit(kernel[kept][:, kept], 2 * is_answer[kept] - 1, weights[kept])
        assert scores[left_out] == pytest.approx(model.predict(kernel[left_out][:, kept]))


@pytest.mark.parametrize(
    "changed",
    [
        "# Copyright 2020\n# All rights reserved\n\n" + CODE,
        CODE.replace("    total", "    # Compute the sum of both values\n    # and keep it\n    total"),
        CODE.replace("\n", "  # \u8ba1\u7b97\u603b\u548c\n", 2),
        CODE.replace("    total", '    """Return the sum."""\n    total'),
    ],
)
def test_a_header_a_lone_comment_or_another_script_changes_no_style(changed):
    plain, commented, other = styles(CODE, changed, CODE.replace(" + ", "+")).vectors
    assert (plain == commented).all()
    assert (plain != other).any()


def test_what_the_whole_class_shares_is_no_style():
    assert np.abs(styles(CODE, CODE, CODE).vectors).max() < 1e-4
    assert np.isfinite(styles("", "x", CODE).vectors).all()


def test_a_comment_mark_in_a_string_stays():
    assert without_comments('s = "# no" /* a */ + 1; // b\n  // c\nf();', "c") == 's = "# no" + 1;\nf();'
