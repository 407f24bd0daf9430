from pathlib import Path

import pyarrow.parquet as pq
import pytest

from aicd import LANGUAGES, guess_language, language_name, language_of_path

CORPUS = Path(__file__).parents[1].parent / "shared/data/corpus/validation.parquet"
SNIPPETS = {
    "python": "def area(r):\n    return r * r\n",
    "java": 'class A {\n  void f() {\n    System.out.println("hi");\n  }\n}\n',
    "c": '#include <stdio.h>\nint main(void) {\n  printf("hi");\n}\n',
    "cpp": "#include <stdio.h>\n#include <vector>\nstd::vector<int> v;\n",
    "csharp": "using System;\nclass A {\n  public int Size { get; set; }\n}\n",
    "go": "func add(a, b int) int {\n\tc := a + b\n\treturn c\n}\n",
    "php": "function add($a, $b) {\n  return $a + $b;\n}\n",
    "javascript": "const add = (a, b) => a + b;\nconsole.log(add(1, 2));\n",
    "typescript": "function add(a: number, b: number) {\n  return a + b;\n}\n",
    "rust": "fn add(a: i32, b: i32) -> i32 {\n    a + b\n}\n",
}


@pytest.mark.parametrize(("language", "code"), SNIPPETS.items())
def test_guess_survives_crlf_and_a_byte_order_mark(language, code):
    assert guess_language(code) == language
    assert guess_language("\ufeff" + code.replace("\n", "\r\n")) == language


def test_comments_and_strings_do_not_sway_the_guess():
    assert guess_language('/* def f(): x: number */\nconst a = "<?php fn main() std::cout";\n') == "javascript"


@pytest.mark.parametrize("code", ["", "\0", "\ud800", '"' * 50_000, "/*" * 50_000], ids=range(5))
def test_any_text_gets_a_supported_language(code):
    assert guess_language(code) in LANGUAGES


def test_names_and_paths():
    spellings = ["C++", "C#", " Golang", "JS", "Kotlin"]
    assert [language_name(text) for text in spellings] == ["cpp", "csharp", "go", "javascript", "kotlin"]
    assert [language_of_path(path) for path in ["a/b.TSX", "a.h", "Makefile"]] == ["typescript", "c", None]


@pytest.mark.skipif(not CORPUS.exists(), reason="needs the development corpus")
def test_guess_is_right_on_real_rows():
    rows = pq.read_table(CORPUS, columns=["code", "language"]).to_pylist()[::3]
    assert sum(guess_language(row["code"]) == row["language"] for row in rows) > 0.97 * len(rows)
