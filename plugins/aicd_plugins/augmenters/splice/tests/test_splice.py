import numpy as np
import pytest

from aicd import Classes, Rows, SettingError, parse
from aicd_plugins.augmenters.splice.augmenter import Splice

CLASSES = Classes(("human", "machine", "hybrid"))
BRACED = "{\n    NAME(1);\n    NAME(2);\n}\n"
# For each language: what comes before the functions, one function, and what comes after them.
FILES = {
    "python": ("import os\n", "def NAME():\n    NAME(1)\n    NAME(2)\n", ""),
    "java": ("class A {\n", f"void NAME() {BRACED}", "}\n"),
    "c": ("#include <a.h>\n", f"void NAME() {BRACED}", ""),
    "cpp": ("#include <a>\n", f"void NAME() {BRACED}", ""),
    "csharp": ("class A {\n", f"void NAME() {BRACED}", "}\n"),
    "go": ("package a\n", f"func NAME() {BRACED}", ""),
    "php": ("<?php\n", f"function NAME() {BRACED}", ""),
    "javascript": ("import a from 'a';\n", f"function NAME() {BRACED}", ""),
    "typescript": ("class A {\n", f"NAME(): void {BRACED}", "}\n"),
    "rust": ("use a::b;\n", "fn NAME() {\n    NAME(1);\n    NAME(2)\n}\n", ""),
}


def program(language, author):
    head, function, tail = FILES[language]
    return head + function.replace("NAME", author) * 3 + tail


def splice(columns, share=1):
    return Splice(share=share).augment(Rows(columns, CLASSES), np.random.default_rng(0))


@pytest.mark.parametrize("language", FILES)
def test_hybrids_parse_and_record_the_machine_lines(language):
    human = "\ufeff" + program(language, "person").replace("    ", "\t").replace("\n", "\r\n")
    codes = [program(language, "model"), *[human] * 20]
    rows = splice({"code": codes, "label": [1] + [0] * 20, "language": [language] * 21})
    assert list(rows.labels[21:]) == [2] * 20
    assert not rows["machine_start_line"][:21].any()
    hybrids = rows.take(slice(21, None))
    for code, start, end in zip(hybrids.code, hybrids["machine_start_line"], hybrids["machine_end_line"], strict=True):
        lines = code.split("\r\n")
        inside, outside = "".join(lines[start - 1 : end]), "".join(lines[: start - 1] + lines[end:])
        assert ("model" in inside, "person" in inside) == (True, False)
        assert ("model" in outside, "person" in outside) == (False, True)
        assert code.startswith("\ufeff" + FILES[language][0].strip())
        assert "\n" not in inside and "  " not in inside
        assert not parse(code.encode(), language).root_node.has_error


def test_the_donor_has_the_same_language_and_if_possible_the_same_group():
    languages = ["python", "python", "python", "go", "rust"]
    rows = splice({
        "code": [program(language, "f") for language in languages],
        "language": languages,
        "label": [0, 1, 1, 0, 1],
        "group": ["a", "b", "a", "a", "a"],
        "generator": ["", "far", "near", "", "other"],
    })  # fmt: skip
    assert list(rows["generator"][5:]) == ["near"]


def test_a_share_of_zero_adds_nothing():
    assert len(splice({"code": [program("go", "f")] * 2, "label": [0, 1]}, share=0)) == 2


@pytest.mark.parametrize("settings", [{}, {"hybrid_class": "human"}, {"hybrid_class": "machine", "machine_class": "x"}])
def test_classes_are_checked(settings):
    with pytest.raises(SettingError):
        Splice(**settings).check(Classes())
