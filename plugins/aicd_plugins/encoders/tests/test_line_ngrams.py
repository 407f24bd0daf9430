import re
from random import Random

import numpy as np
import pytest

from aicd import Rows
from aicd.testing import parametrize_with_checks
from aicd_plugins.encoders.line_ngrams.encoder import LineNgrams
from aicd_plugins.encoders.line_ngrams.habits import Habits

PYTHON = '''import sys


def total(values):
    """Add the values up."""
    # Start from nothing
    result = 0

    for value in values:
        result += value  # keep adding
    print("the total is", result)
    return result
'''
JAVA = """class Sum {
    /* Adds them up,
       one by one. */
    int total(int[] values) {

        return values.length; // not really
    }
}
"""
PARTS = [LineNgrams(bits=16), LineNgrams(bits=16, reads="comments", sequences=True)]
WHOLE = LineNgrams(bits=16, reads="all")
ENCODERS = pytest.mark.parametrize(
    "encoder", [*PARTS, WHOLE, Habits(with_code=True)], ids=["code", "comments", "all", "habits"]
)


def features(encoder, code, language="python"):
    rows = Rows({"code": [code], "language": [language]})
    return encoder.encode(rows) if isinstance(encoder, Habits) else encoder.encode_lines(rows).features.toarray()


@parametrize_with_checks(*PARTS, WHOLE, LineNgrams(bits=16, yields_to_comments=0.6), Habits(), Habits(with_code=True))
def test_conformance(component, check):
    check(component)


def test_each_line_of_code_and_each_comment_has_its_place():
    rows = Rows({"code": [PYTHON, "", JAVA], "language": ["python", "python", "java"]})
    code, comments = (encoder.encode_lines(rows) for encoder in PARTS)
    assert code.rows.tolist() == [0] * 7 + [2] * 5
    assert code.first_lines.tolist() == [0, 3, 6, 8, 9, 10, 11, 0, 3, 5, 6, 7]
    places = np.column_stack([comments.rows, comments.first_lines, comments.last_lines])
    assert places.tolist() == [[0, 4, 5], [0, 9, 9], [2, 1, 2], [2, 5, 5]]


@ENCODERS
@pytest.mark.parametrize(
    "edited",
    [
        "# Homework 3\n# Section B\n\n" + PYTHON,
        '"""A module that adds."""\n' + PYTHON,
        "\ufeff" + PYTHON.replace("    ", "\t").replace("\n", " \r\n"),
        re.sub("\n(\n+)", r"\n\1\1", PYTHON),
        PYTHON.replace("import sys\n", "import sys\n# Copyright 2020, all rights reserved\n"),
        PYTHON.replace("keep adding", "keep \u2014 adding \u2705").replace("total is", "total \u2192 is"),
        PYTHON.replace("    return", "    # \u8fd4\u56de\u7ed3\u679c\n    return"),
    ],
    ids=["header", "docstring", "editor", "blank lines", "licence", "marks", "script"],
)
def test_what_is_no_evidence_changes_no_feature(encoder, edited):
    assert np.array_equal(features(encoder, edited), features(encoder, PYTHON))


def test_the_whole_file_has_the_lines_of_code_and_of_comments():
    lines = WHOLE.encode_lines(Rows({"code": ["# Header\n" + PYTHON, JAVA], "language": ["python", "java"]}))
    assert lines.first_lines.tolist() == [1, 4, 5, 6, 7, 9, 10, 11, 12, 0, 1, 2, 3, 5, 6, 7]


def test_the_whole_file_shows_uneven_gaps():
    even, uneven = (features(WHOLE, f"a = 1\n\nb = 2\n{gap}c = 3\n") for gap in ("\n", "\n\n"))
    assert not np.array_equal(even, uneven)


def test_doubling_the_blank_lines_around_a_namespace_changes_nothing():
    code = "using System;\n\nnamespace Shop\n{\nint a;\n\nint b;\n}\n"
    assert np.array_equal(*(features(WHOLE, it, "csharp") for it in (code, code.replace("\n\n", "\n\n\n"))))


def test_the_whole_file_ignores_the_case_of_comments():
    lowered = PYTHON.replace("Start", "start").replace("Add the", "add the")
    assert np.array_equal(features(WHOLE, lowered), features(WHOLE, PYTHON))


def test_habits_measure_names_and_lines():
    measures = features(Habits(with_code=True), "total = a + a\nreturn total2  # a long comment\n")[0, 24:]
    mean_line, *_, mean_name, _, over_one_letter, _, _, with_digit, distinct = measures.tolist()
    assert (mean_line, mean_name, over_one_letter, with_digit, distinct) == (11.5, 3.25, 0.5, 0.25, 0.75)


def test_comments_have_no_part_in_the_features_of_code():
    bare = "\n".join(
        line.partition("  #")[0] for line in PYTHON.split("\n") if not line.startswith(("    #", '    """'))
    )
    assert np.array_equal(features(PARTS[0], bare), features(PARTS[0], PYTHON))


@pytest.mark.parametrize(("comments", "factor"), [(0, 1), (3, 0.7), (12, 0.52)])
def test_code_yields_to_comments_as_they_grow_dense(comments, factor):
    code = "# A header\n" + "".join(f"x{it} = f({it})\n" + "# A step\n" * (it < comments) for it in range(20))
    yielding = LineNgrams(bits=16, yields_to_comments=0.6)
    np.testing.assert_allclose(features(yielding, code), factor * features(PARTS[0], code), rtol=1e-6)


def test_habits_measure_blank_lines_and_comments():
    code = "int a;\n\n// Sets it up.\nint b;\nint c; // why\n\n\n\nint d;\n"
    measures = features(Habits(), code, "c")[0].tolist()
    lines, _, _, wider_gaps, much_wider_gaps, comments, *_, with_full_stop, words, spread_of_words = measures
    assert (lines, wider_gaps, much_wider_gaps, comments) == (4, 0.5, 0.5, 2)
    assert (with_full_stop, words, spread_of_words) == (0.5, 2, 1)
    assert features(Habits(), code.lower(), "c")[0].tolist() == measures


def test_with_sequences_a_comment_depends_on_the_form_of_the_one_before():
    def last_comment(encoder, first):
        return features(encoder, f"a = 1\n# Make it{first}\n" + "b = 2\n" * 70 + "# Add one\nc = 3\n")[-1]

    plain = LineNgrams(bits=16, reads="comments")
    assert np.array_equal(last_comment(plain, "."), last_comment(plain, ""))
    assert not np.array_equal(last_comment(PARTS[1], "."), last_comment(PARTS[1], ""))


def test_a_repeated_line_adds_nothing():
    assert not features(PARTS[0], "total += step\n" * 30)[6:-3].any()


@ENCODERS
def test_a_row_has_the_same_features_in_any_batch(encoder):
    random = Random(0)
    pieces = [
        "\n",
        "\n\n",
        "a",
        " = ",
        "1",
        "# ",
        "// ",
        "/*",
        "*/",
        '"""',
        '"',
        "Word ",
        "\u00e9",
        "\f",
        "licence",
        "}",
    ]
    code = ["".join(random.choices(pieces, k=random.randrange(60))) for _ in range(150)]
    rows = Rows({"code": code, "language": random.choices(["python", "java", "ruby"], k=len(code))})
    together = encoder.encode(rows)
    for position, row in enumerate(rows.batches(1)):
        assert abs(encoder.encode(row) - together[[position]]).sum() < 1e-4, row.code[0]


def test_no_line_adds_more_than_its_limit_however_strong():
    encoder, random = LineNgrams(max_strongest=0.25), np.random.default_rng(0)
    for count in (1, 3, 20, 500):
        evidence = encoder.bounded(np.append(np.zeros(count - 1), 1e6))
        assert encoder.pool(random.permutation(evidence), np.array([0]), np.array([count])) <= 0.25 + 1e-9


def test_other_code_in_the_file_costs_at_most_the_penalty():
    encoder, evidence = LineNgrams(part_penalty=1.0), np.repeat([2.0, -2.0], 40)
    alone, together = encoder.pool(evidence, np.array([0, 0]), np.array([40, 80]))
    assert together == pytest.approx(alone - 1)
