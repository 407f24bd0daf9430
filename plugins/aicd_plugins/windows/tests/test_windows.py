import numpy as np
import pytest

from aicd import Classes, Rows, SettingError
from aicd_plugins.windows.augmenter import FunctionWindows

# For each language: what comes before the functions, one function, and what comes after them.
FILES = {
    "python": ("class A:\n", '# Why.\n@cached\ndef f(self):\n    """Doc."""\n    return 1\n', ""),
    "java": ("class A {\n", "/** Why. */\n@Override\nint f() {\n    return 1;\n}\n", "}\n"),
    "c": ("#ifdef A\n", "/* Why,\n * at length. */\nint f() {\n    return 1;\n}\n", "#endif\n"),
    "cpp": ("namespace a {\n", "// Why.\ntemplate <class T>\nT f() {\n    return 1;\n}\n", "}\n"),
    "csharp": ("class A {\n", "/// Why.\n[Fact]\nint F() {\n    return 1;\n}\n", "}\n"),
    "go": ("package a\n", "// Why.\nfunc f() int {\n    return 1\n}\n", ""),
    "php": ("class A {\n", "/** Why. */\nfunction f() {\n    return 1;\n}\n", "}\n"),
    "javascript": ("'use strict';\n", "// Why.\nexport const f = () => {\n    return 1;\n};\n", ""),
    "typescript": ("class A {\n", "// Why.\n@cached\nf(): number {\n    return 1;\n}\n", "}\n"),
    "rust": ("impl A {\n", "/// Why.\n#[inline]\nfn f() -> u8 {\n    1\n}\n", "}\n"),
}
LINES = "".join(f"    x{number} = {number}\n" for number in range(40))


def augment(columns, **settings):
    windows = FunctionWindows(**{"min_lines": 3, "max_lines": 8} | settings)
    return windows.augment(Rows(columns), np.random.default_rng(0))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("language", FILES)
def test_windows_are_whole_dedented_functions(language, newline):
    head, function, tail = (text.replace("\n", newline) for text in FILES[language])
    indented = "".join(f"    {line}" for line in function.splitlines(keepends=True))
    code = head + (indented + newline) * 3 + tail
    assert list(augment({"code": [code], "language": [language]}).code) == [code, function, function]


@pytest.mark.parametrize("language", ["python", "", "kotlin"])
def test_runs_of_lines_are_the_fallback_and_do_not_overlap(language):
    windows = augment({"code": [LINES], "language": [language]}, per_row=3).code[1:]
    lines = "".join(windows).splitlines()
    assert len(windows) == 3
    assert all(3 <= window.count("\n") <= 8 and window in LINES.replace("    ", "") for window in windows)
    assert len(lines) == len(set(lines))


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
