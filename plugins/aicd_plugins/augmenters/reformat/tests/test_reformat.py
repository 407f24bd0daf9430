import logging
import sys
import tempfile

import numpy as np
import pytest

from aicd import Rows, SettingError
from aicd_plugins.augmenters.reformat.augmenter import Reformat
from aicd_plugins.augmenters.reformat.formatters import FORMATTERS, Formatter
from aicd_plugins.augmenters.reformat.running import format_all

UNTIDY = {
    "python": ("x=f( 1 )", "x = f(1)\n"),
    "c": ('#include "absent.h"\nint  x=1;', '#include "absent.h"\nint x = 1;'),
    "cpp": ("auto  x=1;\n", "auto x = 1;\n"),
    "java": ("class A{int x=1;}\n", "class A {\n  int x = 1;\n}\n"),
    "csharp": ("class A{int x=1;}\n", "class A\n{\n    int x = 1;\n}\n"),
    "go": ("func f(){\nx:=1\n}", "func f() {\n\tx := 1\n}\n"),
    "javascript": ("x=f( 'a' )", 'x = f("a");\n'),
    "typescript": ("let x:A=<p/>", "let x: A = <p />;\n"),
    "php": ("$x=f( 1 );", "$x = f(1);\n"),
    "rust": ("fn f(){g( 1 );}", "fn f() {\n    g(1);\n}\n"),
}


def rewrite(style, codes, language=""):
    rows = Rows({"code": codes, "language": [language] * len(codes)})
    return Reformat(styles=(style,)).rewrite(rows, np.random.default_rng(0))


def require_formatter(language):
    if not FORMATTERS[language].command():
        pytest.skip(f"needs {FORMATTERS[language].name}")


@pytest.mark.parametrize(
    ("style", "code", "expected"),
    [
        ("tabs", "a\n    b  c\n        d\n      e\n", "a\n\tb  c\n\t\td\n\t  e\n"),
        ("tabs", "a\r\n  b\r\n    c\r\n", "a\r\n\tb\r\n\t\tc\r\n"),
        ("spaces", "a\n\tb\n\t\tc", "a\n    b\n        c"),
        ("crlf", "a\nb\r\n", "a\r\nb\r\n"),
        ("bom", "a", "\ufeffa"),
        ("bom", "\ufeffa", "\ufeffa"),
        ("final_newline", "a\r\nb", "a\r\nb\r\n"),
        ("final_newline", "a\r\n\r\n", "a"),
    ],
)
def test_whitespace_styles(style, code, expected):
    assert rewrite(style, [code]) == [expected]


def test_each_row_gets_one_style():
    results = Reformat(styles=("bom", "crlf")).rewrite(Rows({"code": ["a\n"] * 40}), np.random.default_rng(0))
    assert set(results) == {"\ufeffa\n", "a\r\n"}


def test_no_style_is_refused():
    with pytest.raises(SettingError):
        Reformat(styles=())


@pytest.mark.parametrize("language", UNTIDY)
def test_formatters_ignore_the_configuration_above_them(language, tmp_path, monkeypatch):
    require_formatter(language)
    for name in ("ruff.toml", ".clang-format", ".prettierrc", "rustfmt.toml"):
        (tmp_path / name).write_text("{[ not valid")
    for name in (".clang-format-ignore", ".prettierignore", ".gitignore"):
        (tmp_path / name).write_text("*\n**/*\n")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    untidy, tidy = UNTIDY[language]
    assert rewrite("formatter", [untidy, tidy], language) == [tidy, tidy]


@pytest.mark.parametrize("language", ["python", "go", "javascript", "rust"])
def test_a_rejected_row_spares_the_others(language):
    require_formatter(language)
    untidy, tidy = UNTIDY[language]
    assert rewrite("formatter", [") (", untidy, "\ud800", tidy], language) == [None, tidy, None, tidy]


def test_rust_modules_are_not_followed(tmp_path):
    require_formatter("rust")
    outside = tmp_path / "outside.rs"
    outside.write_text("fn  f(){}")
    code = f'#[path = "{outside}"]\nmod outside;\n'
    assert rewrite("formatter", [code], "rust") == [code]
    assert outside.read_text() == "fn  f(){}"


def test_a_missing_formatter_is_named_once(monkeypatch, caplog):
    monkeypatch.setitem(FORMATTERS, "c", Formatter("absent-formatter", ".c", ()))
    rows = Rows({"code": ["int x;", "int y;", "val z", "def f( ): pass"], "language": ["c", "c", "kotlin", ""]})
    reformat = Reformat(styles=("formatter",))
    with caplog.at_level(logging.INFO, "aicd"):
        for _ in range(2):
            results = reformat.rewrite(rows, np.random.default_rng(0))
    assert results == [None, None, None, "def f():\n    pass\n"]
    assert caplog.text.count("absent-formatter") == 1


@pytest.mark.parametrize("script", ["import time; time.sleep(600)", "raise SystemExit(1)"])
def test_a_formatter_that_hangs_or_fails_formats_nothing(script):
    assert format_all(["a"], FORMATTERS["python"], [sys.executable, "-c", script], time_limit=0.3) == [None]


def test_a_file_that_crashes_the_formatter_spares_the_others():
    script = "import sys; sys.exit(101 * any(open(name).read() == 'bad' for name in sys.argv[1:]))"
    results = format_all(["a", "bad", "c"], FORMATTERS["python"], [sys.executable, "-c", script], 60)
    assert results == ["a", None, "c"]
