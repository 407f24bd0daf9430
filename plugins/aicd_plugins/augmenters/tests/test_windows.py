from textwrap import indent

import numpy as np
import pytest

from aicd import Classes, Rows, SettingError, cut_windows, window_code
from aicd_plugins.augmenters.function_windows import FunctionWindows

FUNCTIONS = [f"# Why.\ndef f{number}(self):\n" + f"    x = {number}\n" * 9 for number in range(4)]
LINES = "\n".join(FUNCTIONS)


def augment(columns, **settings):
    windows = FunctionWindows(**{"min_lines": 3, "max_lines": 20} | settings)
    return windows.augment(Rows(columns), np.random.default_rng(0))


def test_windows_are_those_that_a_scan_scores():
    lines = LINES.split("\n")
    windows = augment({"code": [LINES], "language": ["python"]}, per_row=9).code[1:]
    assert sorted(windows) == [window_code(lines, it) for it in cut_windows(lines, "python")] == FUNCTIONS


def test_methods_lose_their_indentation():
    code = "class A:\n" + indent(LINES, "    ")
    assert set(augment({"code": [code], "language": ["python"]}, per_row=9).code) >= set(FUNCTIONS[1:])


def test_windows_outside_the_sizes_are_left_out():
    assert len(augment({"code": [LINES], "language": ["python"]}, min_lines=12)) == 1


def test_windows_inherit_columns_and_obey_where():
    columns = {"code": [LINES, LINES, "x = 1\n"], "label": [0, 1, 1], "source": ["a", "b", "b"]}
    assert list(augment(columns, per_row=1).labels) == [0, 1, 1, 0, 1]
    for where in ({"source": ("b",)}, {"label": ("machine",)}):
        rows = augment(columns, per_row=1, where=where)
        assert list(rows["source"]) == ["a", "b", "b", "b"]
        assert list(rows["window"]) == [False, False, False, True]


def test_short_rows_get_only_the_column():
    assert list(augment({"code": ["x = 1\n"]})["window"]) == [False]


def test_bad_settings_are_refused():
    with pytest.raises(SettingError):
        FunctionWindows(min_lines=10, max_lines=5)
    with pytest.raises(SettingError):
        FunctionWindows(where={"label": ("robot",)}).check(Classes())
