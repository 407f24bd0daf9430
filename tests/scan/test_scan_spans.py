"""Which of a file's windows and sections become spans."""

import pytest

from aicd.scan.score.scoring import Score
from aicd.scan.score.spans import (
    _sections_above_threshold,
    _sections_explain_flag,
    _strongest_sections,
    _suspicious_runs,
)


@pytest.mark.parametrize(
    ("verdict", "expected"),
    [("likely-machine", [range(10, 40), range(50, 60)]), ("uncertain", [range(10, 20), range(30, 40), range(50, 60)])],
)
def test_only_a_flagged_file_has_spans_across_doubtful_windows(verdict, expected):
    tails = [0.2, 0.01, 0.2, 0.04, 0.8, 0.01, 0.2]
    windows = {range(10 * at, 10 * at + 10): Score(0.5, "uncertain", tail) for at, tail in enumerate(tails)}
    assert list(_suspicious_runs(windows, Score(0.9, verdict, 0.01))) == expected


def test_of_nested_sections_the_strongest_is_the_span():
    values = {range(40, 60): 0.97, range(5, 30): 0.99, range(70): 0.98, range(45, 58): 0.96}
    sections = {part: Score(value, "likely-machine", 0.001) for part, value in values.items()}
    assert _strongest_sections(sections, sections) == [(range(5, 30), 0.99), (range(40, 60), 0.97)]


def test_ordinary_code_is_no_span_however_far_it_stands_out():
    standing_out, alone = Score(0.99, "likely-machine", 0.001), Score(0.5, "uncertain", 0.3)
    assert _strongest_sections({range(20): standing_out}, {range(20): alone}) == []


@pytest.mark.parametrize(("size", "count"), [(40, 2), (300, 1), (3000, 0)])
def test_a_section_must_pass_a_higher_bar_in_a_longer_file(size, count):
    sections = {range(20): Score(0.95, "likely-machine", 0.004), range(20, 40): Score(0.98, "likely-machine", 0.001)}
    assert len(_sections_above_threshold(sections, size, 0.01)) == count


@pytest.mark.parametrize(("found", "tail", "expected"), [(1, 0.03, True), (1, 0.005, False), (0, 0.03, False)])
def test_sections_stand_for_a_flagged_file_unless_other_lines_are_as_telling(found, tail, expected):
    windows = {range(20): Score(0.99, "likely-machine", 0.001), range(20, 40): Score(0.9, "uncertain", tail)}
    assert _sections_explain_flag([(range(5, 18), 0.99)] * found, windows, 0.01) == expected
