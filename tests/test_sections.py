"""The classes, functions and paragraphs that a scan searches for a model's lines."""

from itertools import combinations
from random import Random

import pytest

from aicd.code.sections import MAX_LINES, find_sections


def body(margin, count=11):
    return [" " * margin + f"step{it}();" for it in range(count)]


@pytest.mark.parametrize("gap", [[], [""], ["", "  "]])
@pytest.mark.parametrize(
    ("language", "opening", "closing"),
    [
        ("python", ["@cached", "def f(", "    a,", "):"], []),
        ("java", ["/**", " * Runs.", "", " */", "void f() {"], ["}"]),
        ("csharp", ["void F()", "{"], ["}"]),
    ],
)
def test_each_function_is_a_section_with_or_without_blank_lines(language, opening, closing, gap):
    function = [*opening, *body(4), *closing]
    found = find_sections([*function, *gap] * 3, language)
    starts = range(0, 3 * len(function + gap), len(function + gap))
    assert all(range(start, start + len(function)) in found for start in starts)


def test_methods_lie_within_their_class():
    lines = ["import a", "", "class A:", "    def f():", *body(8), "", "    def g():", *body(8)]
    assert {range(2, 28), range(3, 15), range(16, 28)} <= set(find_sections(lines, "python"))


def test_short_paragraphs_are_joined_but_never_to_a_long_one():
    lines = [*[*body(0, 4), ""] * 4, *body(0), "", *body(0, 4)]
    assert find_sections(lines, "c") == [range(14), range(20, 31)]


def test_a_string_at_the_margin_does_not_end_its_function():
    lines = ["def f():", '    text = """', "", "prose", '"""', *body(4), "", "a = 1"]
    assert range(16) in find_sections(lines, "python")


def test_sections_of_any_text_are_nested_or_apart_and_of_a_size_to_judge():
    random, count = Random(0), 0
    for _ in range(200):
        choices = ["", "a", "  b", "\t\tc", "}", "  )", "/*", "*/"]
        lines = random.choices(choices, [9, 3, 9, 9, 3, 3, 1, 1], k=random.choice([0, 12, 100, 600]))
        found = find_sections(lines, "c")
        count += len(found)
        assert all(10 <= sum(map(bool, lines[it.start : it.stop])) <= MAX_LINES for it in found)
        assert all(a.isdisjoint(b) or a < b or b < a for a, b in combinations(map(set, found), 2))
    assert count > 1000
