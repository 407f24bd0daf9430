import pytest

from aicd import LANGUAGES, InputError, find_blocks, parse
from aicd.code import parsing


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_grammar_loads(language):
    assert not parse(b"", language).root_node.has_error


@pytest.mark.parametrize(
    ("language", "source", "kind"),
    [
        ("php", b"function f($a) { return $a; }", "function_definition"),
        ("php", b"<?php function f() {}", "function_definition"),
        ("php", b"Hello, <b><?php echo $name; ?></b>", "echo_statement"),
        ("php", b'echo "<?php";', "echo_statement"),
        ("typescript", b"const a = <number>b;", "type_assertion"),
        ("typescript", b"const a: B = <p>hi</p>;", "jsx_element"),
        ("c", b"int class = 1, new = 2;", "init_declarator"),
        ("c", b"template <class T> class A { public: T b; };", "template_declaration"),
    ],
)
def test_variants_of_a_language(language, source, kind):
    root = parse(source, language).root_node
    assert not root.has_error
    assert f"({kind}" in str(root)


def test_an_unknown_language_is_refused():
    with pytest.raises(InputError, match="kotlin"):
        parse(b"", "kotlin")


def test_long_code_is_read_whole_and_keeps_its_text():
    source = "é = '日本語'\n".encode() * 2000
    root = parse(source, "python").root_node
    assert not root.has_error
    assert root.text == source


def test_parsing_stops_at_the_deadline(monkeypatch):
    monkeypatch.setattr(parsing, "BASE_SECONDS", -1000)
    assert parse(b"a = 1\n" * 1000, "python").root_node.end_byte == 0


@pytest.mark.parametrize(
    ("language", "source"),
    [("python", b"".join(b" " * depth + b"if 'a':\n" for depth in range(700))), ("java", b"a<" * 50_000)],
    ids=["indentation that overruns the scanner", "angles that exhaust memory"],
)
def test_hazardous_code_is_cut_short(language, source):
    assert parse(source, language).root_node.end_byte < len(source) / 2


def test_statements_own_their_lines_and_the_comments_above():
    code = "a = 1; b = 2\n# Why.\n@cached\ndef f():\n    return 1  # One.\n\nc = 3\n"
    assert [(kind, list(statements)) for kind, statements in find_blocks(code, "python")] == [
        (
            "module",
            [("decorated_definition", True, range(1, 5)), ("expression_statement", False, range(6, 7))],
        ),
        ("block", [("return_statement", False, range(4, 5))]),
    ]
