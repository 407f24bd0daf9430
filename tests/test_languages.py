import sys
from pathlib import Path
from random import Random

import pyarrow.parquet as pq
import pytest

import aicd
from aicd import LANGUAGES, guess_language, language_name, language_of_path
from aicd.code.languages import language_column
from aicd.code.lexing import single_spaced, visible_length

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


SPELLINGS = {
    "python": "Python 3|python3.11|PyPy 3-64|PyPy3|Python (3.8.2)|Python (CPython 3.11.4)|PYTH 3.6|ipython3|py3|.py"
    "|Python 3 (ipykernel)|text/x-python|language-python|python_3|conda_python3|Python3 PyPy|Python 3+|Ｐython",  # noqa: RUF001
    "cpp": "GNU C++17|GNU C++20 (64)|GNU G++17 7.3.0|GNU C++0x|MS C++ 2017|Clang++17 Diagnostics|C++ 20 (gcc 12.2)"
    "|C++14 (GCC 6-32)|CPP14|xcpp17|C/C++|c_plus_plus|Visual C++|text/x-c++src|GNU G++20 11.2.0 (64 bit, winlibs)",
    "c": "GNU C11|GNU GCC C11 5.1.0|C (Clang 10.0.0)|C99|ANSI C|GCC|C(gcc)",
    "java": "Java 8|Java 21 64bit|Java (OpenJDK 11.0.6)|java17|Java SE 8|OpenJDK 17",
    "javascript": "Node.js|NODEJS|Node.js 15.8.0 (64bit)|JavaScript V8 4.8.0|Java Script|ES6|JavaScript (Node.js)",
    "typescript": "TypeScript 5.1 (Node.js 18.16.1)|TS|tsx|typescriptreact",
    "csharp": "C# (Mono)|Mono C#|MS C#|.NET Core C#|C# 10|c_sharp|C-Sharp|C Sharp|C♯|.net-csharp",
    "go": "Golang|Go 1.19.5|go1.21",
    "rust": "Rust 2021|Rust (rustc 1.70.0)",
    "php": "PHP 8.1.7|PHP7",
    "kotlin": "Kotlin 1.9|Kotlin (Kotlin/JVM 1.8.20)",
}


@pytest.mark.parametrize("language", SPELLINGS)
def test_a_name_is_known_with_any_version_compiler_or_remark(language, caplog):
    names = SPELLINGS[language].split("|")
    assert dict(zip(names, language_column(names), strict=True)) == dict.fromkeys(names, language)
    assert not caplog.text


@pytest.mark.parametrize(
    "name", ["Objective-C", "Objective-C++", "F# (Mono)", "Scala (Java 8)", "D (GDC 9.2.1)", "Free Pascal 3", "SQL"]
)
def test_another_language_keeps_its_name_with_a_warning(name, caplog):
    assert language_column([name, "C"]) == [name.lower(), "c"]
    assert f"no lexer for {name.lower()!r}" in caplog.text


@pytest.mark.parametrize("name", ["Pyhton", "unknown", "N/A", "54", "Plain text", "None"])
def test_a_name_that_is_no_language_is_guessed_with_a_warning(name, caplog):
    assert language_column([name, ""]) == ["", ""]
    assert f"no language called {name.lower()!r}" in caplog.text


def test_a_judges_name_gives_the_same_scores_in_a_table_and_in_the_api(write_jsonl, caplog):
    detector, code = aicd.load(), "# It's the area.\ndef area(r):\n    return r * r // 2\n"
    right = detector.predict_proba([code], "python")
    assert right.tolist() != detector.predict_proba([code], "c").tolist()
    assert detector.predict_proba([code], "PyPy 3-64").tolist() == right.tolist()
    assert not caplog.text
    table = write_jsonl(Path("a.jsonl"), [{"code": code, "language": name} for name in ("Python 3", "Pyhton")])
    aicd.predict(table, "out.csv", detector, scores=True)
    assert [line.split(",")[-1] for line in Path("out.csv").read_text().split()[1:]] == [f"{right[0, 1]:.6g}"] * 2
    assert "'pyhton'" in caplog.text


def test_white_space_is_whatever_python_takes_for_it():
    random, spaces = Random(0), list(filter(str.isspace, map(chr, range(sys.maxunicode + 1))))
    for _ in range(500):
        text = "".join(random.choices([*spaces, *"  \nab\u200bé" * 5], k=30))
        lines = text.split("\n")
        assert single_spaced(lines) == "\n".join(" ".join(line.split()) for line in lines)
        assert visible_length(text) == len("".join(text.split()))


@pytest.mark.parametrize(
    ("code", "language"),
    [
        ("", "python"),
        ("int\u2192void", "c"),
        ("x;\n", "c"),
        ("len(std::y)", "cpp"),
        ("def f(x): std::y", "python"),
    ],
)
def test_a_tie_goes_to_the_first_language_and_a_superset_can_overtake(code, language):
    assert guess_language(code) == language
