"""Lines and blocks for code that doesn't parse, found from its tokens alone.

Tree-sitter's error recovery depends on the length of names and lines, so a tree of broken code would give
different results for two copies, or for two passes.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from . import tokens as forms
from .dialects import Dialect, keywords
from .lexer import LINE_END, Lexer
from .tokens import Token

_OPENERS, _CLOSERS = frozenset("([{"), frozenset(")]}")
_STAY_AFTER_BRACE = frozenset([";", ",", ")", "]", ".", "(", "=", "else"])
# A line that starts with one of these can't be inside brackets, so one was left open.
_PYTHON_STATEMENTS = frozenset(["def", "class", "return", "import", "while", "try", "with", "elif", "except"])


class _Line(NamedTuple):
    indent: int
    tokens: list[Token]
    code: list[Token]


def lexical_tokens(source: bytes, dialect: Dialect, *, find_docstrings: bool) -> list[Token]:
    tokens = Lexer(source, dialect, keywords(dialect)).tokens(0, len(source))
    if dialect.language != "python":
        return list(with_braced_blocks(tokens, dialect))
    lines = _logical_lines(source, tokens)
    return list(_with_indented_blocks(_mark_docstrings(lines) if find_docstrings else lines))


def with_braced_blocks(tokens: Iterable[Token], dialect: Dialect) -> Iterator[Token]:
    parentheses = [0]  # The number of open parentheses within each open brace.
    previous, line_ended = "", False
    for start, end, form in tokens:
        if form == LINE_END:
            line_ended = dialect.newline_ends_statement
            continue
        if form == forms.COMMENT:
            yield start, end, form
            continue
        ends_statement = previous == ";" and not parentheses[-1] and dialect.language != "go"
        leaves_block = previous == "}" and form not in _STAY_AFTER_BRACE
        starts_clause = form == "else" and dialect.language != "go"
        if ends_statement or leaves_block or starts_clause or (line_ended and form not in ("{", "else")):
            yield start, start, forms.BREAK
        previous, line_ended = form, False
        if form == "{":
            parentheses.append(0)
            form = forms.BLOCK_OPEN
        elif form == "}":
            parentheses[-1:] = [] if len(parentheses) > 1 else [0]
            form = forms.BLOCK_CLOSE
        elif form in ("(", ")"):
            parentheses[-1] = max(0, parentheses[-1] + (1 if form == "(" else -1))
        yield start, end, form


def _logical_lines(source: bytes, tokens: Iterable[Token]) -> list[_Line]:
    lines: list[_Line] = []
    brackets, line_start, starts_line = 0, 0, True
    for token in tokens:
        start, end, form = token
        if form == LINE_END:
            line_start, starts_line = end, True
            continue
        if form == forms.BREAK:
            brackets = 0  # An unclosed string has swallowed the rest of its line.
            continue
        if starts_line and (not brackets or form in _PYTHON_STATEMENTS):
            brackets = 0
            margin = source[line_start:start].replace(b"\xc2\xa0", b" ")
            lines.append(_Line(len(margin.expandtabs()), [], []))
        starts_line = False
        brackets = max(0, brackets + (form in _OPENERS) - (form in _CLOSERS))
        lines[-1].tokens.append(token)
        if form != forms.COMMENT:
            lines[-1].code.append(token)
    return lines


def _mark_docstrings(lines: list[_Line]) -> list[_Line]:
    statements = [line for line in lines if line.code]
    needs_body = False
    for line, following in pairwise([*statements, _Line(-1, [], [])]):
        if [token[2] for token in line.tokens[:2]] == [forms.STRING, ";"] and len(line.code) > 2:
            line.tokens[:2] = [(line.tokens[0][0], line.tokens[1][1], forms.COMMENT)]
            del line.code[:2]
        if any(token[2] != forms.STRING for token in line.code):
            needs_body = line.code[-1][2] == ":" and following.indent > line.indent
            continue
        is_whole_body = needs_body and following.indent < line.indent
        form = forms.ONLY_DOCSTRING if is_whole_body else forms.COMMENT
        line.tokens[:] = [(line.tokens[0][0], line.tokens[-1][1], form)]
        line.code[:] = line.tokens if is_whole_body else []
        needs_body = needs_body and not is_whole_body
    return lines


def _with_indented_blocks(lines: list[_Line]) -> Iterator[Token]:
    indents: list[int] = []
    for line in lines:
        start = line.tokens[0][0]
        yield start, start, forms.BREAK
        if line.code:
            while len(indents) > 1 and line.indent < indents[-1]:
                indents.pop()
                yield start, start, forms.DEDENT
            if not indents or line.indent < indents[-1]:
                indents = [line.indent]
            elif line.indent > indents[-1]:
                indents.append(line.indent)
                yield start, start, forms.INDENT
        yield from line.tokens
