"""What must hold in every language, for sound code, damaged code and real rows."""

import ast
import random
import re
import tomllib
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from aicd import LANGUAGES, parse
from aicd_plugins.augmenters.canonicalize.augmenter import Canonicalize

SAMPLES = tomllib.loads((Path(__file__).parent / "samples.toml").read_text())
CORPUS = Path(__file__).parents[4].parent / "shared/data/corpus/train.parquet"
DAMAGE = [*"\"'`\\{}()[]#$@/*<>;:.\n\t\r\0\ud800é\xa0\ufeff", "/*", "//", '"""', "${", "VAR_0", "#define "]

canonical = Canonicalize().canonical
rename = Canonicalize(strip_comments=False, normalize_layout=False).canonical
disguise = Canonicalize(names="plausible", strip_comments=False, normalize_layout=False).canonical
strip = Canonicalize(rename=False, normalize_layout=False).canonical
lay_out = Canonicalize(rename=False, strip_comments=False).canonical
each_language = pytest.mark.parametrize("language", LANGUAGES)


def parses(code, language):
    return not parse(code.encode(), language).root_node.has_error


@each_language
@pytest.mark.parametrize("rewrite", [canonical, rename, strip, lay_out], ids=["all", "names", "comments", "layout"])
def test_result_parses_and_is_final(language, rewrite):
    assert parses(SAMPLES[language], language)
    result = rewrite(SAMPLES[language], language)
    assert parses(result, language)
    assert rewrite(result, language) == result


@each_language
@pytest.mark.parametrize("ending", ["", ")) ]\n"], ids=["sound", "broken"])
def test_copies_come_out_identical(language, ending):
    code = SAMPLES[language] + ending
    expected = canonical(code, language)
    assert "zz" not in expected
    assert "note" not in expected
    copies = [
        code.replace("zz", "other_"),
        code.replace("note", "quite another remark"),
        "\ufeff" + code.replace("\n", "\r\n"),
        code.replace(", ", "  ,").replace(" = ", "   =\t").rstrip(),
        strip(code, language),
    ]
    if language != "php":  # The indentation in its heredoc is part of a string.
        copies.append(code.replace("    ", "\t"))
    if language not in ("python", "go"):
        copies.append(code.replace(") {", ")\n{"))
    assert [canonical(copy, language) for copy in copies] == [expected] * len(copies)


@each_language
def test_renaming_alone_is_one_to_one_and_touches_nothing_else(language):
    code = SAMPLES[language].replace("\n", "\r\n")
    old, new = re.compile(r"\bzz\w+"), re.compile(r"(?:VAR|FUNC|TYPE)_\d+")
    result = rename(code, language)
    assert new.sub("_", result) == old.sub("_", code)
    pairs = set(zip(old.findall(code), new.findall(result), strict=True))
    assert len(pairs) == len(dict(pairs)) == len({replacement for _, replacement in pairs})


@each_language
def test_plausible_names_are_one_to_one_and_touch_nothing_else(language):
    code = SAMPLES[language]
    result = disguise(code, language)
    assert parses(result, language)
    pairs = set(zip(re.findall(r"\w+|\W", code), re.findall(r"\w+|\W", result), strict=True))
    assert len(pairs) == len(dict(pairs)) == len({new for _, new in pairs})
    assert {old[:2] for old, new in pairs if old != new} == {"zz"}


@each_language
def test_layout_alone_keeps_every_word(language):
    code = SAMPLES[language]
    assert re.findall(r"\w+", lay_out(code, language)) == re.findall(r"\w+", code)


@each_language
def test_a_second_pass_leaves_damaged_code_alone(language):
    rng = random.Random(0)
    for _ in range(80):
        code = SAMPLES[language][rng.choice([0, rng.randrange(100)]) : rng.randrange(100, 600)]
        for _ in range(rng.randrange(4)):
            position = rng.randrange(len(code) + 1)
            code = code[:position] + rng.choice(DAMAGE) + code[position + rng.randrange(3) :]
        result = canonical(code, language)
        assert canonical(result, language) == result, ascii(code)


@pytest.mark.parametrize(("language", "code"), [("php", "''?> <?php s"), ("php", "?><?php"), ("cpp", "#i\\\\\n\n#c")])
def test_a_second_pass_leaves_odd_line_ends_alone(language, code):
    result = canonical(code, language)
    assert canonical(result, language) == result


@each_language
def test_deep_nesting(language):
    code = "f(" * 3000 + ")" * 3000 + ";"
    assert canonical(code, language).count("FUNC_0(") == 3000
    assert len(canonical("{" * 3000 + "}" * 3000, language)) < 6000 * 120


@pytest.mark.skipif(not CORPUS.exists(), reason="needs the development corpus")
@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::SyntaxWarning")
def test_real_rows():
    for row in pq.read_table(CORPUS, columns=["code", "language"])[::100].to_pylist():
        code, language = row["code"], row["language"]
        result = canonical(code, language)
        assert canonical(result, language) == result
        assert parses(result, language) or not parses(code, language)
        if language == "python" and compiles(code):
            assert compiles(result)


def compiles(code):
    try:
        ast.parse(code)
    except SyntaxError:
        return False
    return True
