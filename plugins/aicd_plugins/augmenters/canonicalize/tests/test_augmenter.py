import numpy as np
import pytest

from aicd import Rows
from aicd_plugins.augmenters.canonicalize.augmenter import Canonicalize

canonical = Canonicalize().canonical
strip = Canonicalize(rename=False, normalize_layout=False).canonical
disguise = Canonicalize(names="plausible", strip_comments=False, normalize_layout=False).canonical


@pytest.mark.parametrize(
    ("language", "code", "expected"),
    [
        (
            "python",
            "def area(box: Box, k = 2):\n\t'''Doc.'''\n\treturn max( box.w*k,0 ) # c",
            "def FUNC_0(VAR_0: TYPE_0, VAR_1=2):\n    return FUNC_1(VAR_0.VAR_2 * VAR_1, 0)\n",
        ),
        ("python", 'def f():\n  "a"\n  "b"\n', "def FUNC_0():\n    pass\n"),
        ("python", 'def f(:):\n  "a"\n', "def FUNC_0(:):\n    pass\n"),
        ("python", "VAR_1 = VAR_0 + FUNC_0", "VAR_0 = VAR_1 + VAR_2\n"),
        ("python", "a = '\ud800' # \0", "VAR_0 = '\ud800'\n"),
        (
            "cpp",
            "int main()\n{vector<int>v(n);if(n){v[0]=-1;}}",
            "int FUNC_0() {\n    TYPE_0<int> VAR_0(VAR_1);\n    if (VAR_1) {\n        VAR_0[0] = -1;\n    }\n}\n",
        ),
        (
            "c",
            "#define A (x)\n# define B(x) x+A",
            "#define VAR_0 (VAR_1)\n#define FUNC_0(VAR_1) VAR_1 + VAR_0\n",
        ),
        ("c", "int f( { a=1; // c\nb=a", "int FUNC_0({\n    VAR_0 = 1;\n    VAR_1 = VAR_0\n"),
        ("c", "#define a(...) \n#define b a\n", "#define FUNC_0(...)\n#define VAR_0 FUNC_0\n"),
        ("php", '$a=1;echo "$a";', '$VAR_0 = 1;\necho "$VAR_0";\n'),
    ],
)
def test_canonical_form(language, code, expected):
    assert canonical(code, language) == expected


@pytest.mark.parametrize(
    ("language", "code", "expected"),
    [
        ("c", "\ufeff// a\r\nint\tx;  // b\r\n\r\n  /* c */\r\nint/**/y;", "\ufeffint\tx;\r\n\r\nint y;"),
        ("python", 'def f():\n\t"""a"""\ndef g():\n\t"""b"""\n\tx=1', "def f():\n\tpass\ndef g():\n\tx=1"),
        ("rust", "/// a\nfn  f() {} /// b\n", "fn  f() {}\n"),
        ("javascript", "a = 1 /* x\n */ b = 2", "a = 1 \nb = 2"),
    ],
)
def test_stripping_alone(language, code, expected):
    assert strip(code, language) == expected


def test_plausible_names_spare_what_the_code_does_not_declare():
    code = "import math\ndef norm(xs, key):\n    return math.sqrt(len(sorted(xs, key=key)))\n"
    code += "out = norm([1], abs)\n"
    result = disguise(code, "python")
    assert all(word in result for word in ("import math", "math.sqrt(len(sorted(", "key=key", "abs"))
    assert not any(word in result for word in ("norm", "xs", "out ", "VAR_"))


def test_languages_are_guessed_and_unsupported_ones_left_out():
    rows = Rows({"code": ["def f(a):\n  return a", "fun f() = 1"], "language": ["", "kotlin"]})
    augmented = Canonicalize(probability=1).augment(rows, np.random.default_rng(0))
    assert list(augmented.code) == [*rows.code, "def FUNC_0(VAR_0):\n    return VAR_0\n"]
