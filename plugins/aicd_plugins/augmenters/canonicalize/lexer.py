"""Tokens by regular expression, for macro bodies and for code that doesn't parse."""

import re
from collections.abc import Iterator
from functools import cache

from aicd import SYNTAX

from . import tokens as forms
from .dialects import Dialect, reserved_words
from .tokens import Token

# No-break spaces, zero-width spaces and byte-order marks come with code copied from web pages.
ODD_SPACE = r"\xc2\xa0|\xe2\x80[\x80-\x8b\xa8\xa9\xaf]|\xe2\x81\xa0|\xe3\x80\x80|\xef\xbb\xbf"
_NUMBER = r"\d(?:[eEpP][-+]\d|'\d|\w|\.(?![.A-Za-z_])|\.(?=[eEfF]\b|[eE][-+\d]))*+"
_DIRECTIVE = re.compile(rb"\#[ \t]*([\w\x80-\xff]*)")
_HEADER = re.compile(rb"[ \t]*(<[^<>\r\n]*>)")
_REGEX = re.compile(rb"/(?:[^/\\\[\r\n]|\\[^\r\n]|\[(?:[^\]\\\r\n]|\\[^\r\n]){0,200}+\]){1,400}+/[a-z]*")
_BEFORE_REGEX = frozenset(["(", "[", ",", "=", ":", "?", "!", "&&", "||", "=>", "return"])
_PROSE_DIRECTIVES = frozenset([b"pragma", b"error", b"warning", b"region", b"endregion", b"nullable", b"line"])
_VALUES = frozenset([b"this", b"self", b"super", b"true", b"false", b"null", b"nil", b"_"])
LINE_END = "<line end>"


@cache
def _patterns(dialect: Dialect) -> tuple[re.Pattern[bytes], re.Pattern[bytes]]:
    syntax = SYNTAX[dialect.language]
    kinds = {
        "newline": r"\n",
        "comment": syntax.comment,
        "template": syntax.template,
        "string": syntax.string,
        "number": _NUMBER,
        "word": rf"(?:[{dialect.name_characters}]++|(?!{ODD_SPACE})[\x80-\xff])++",
        "symbol": rf"{dialect.symbols}|.",
        "end": r"\Z",
    }
    choices = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in kinds.items())
    token = rf"(?:[ \t\r\f\v]++|\\[ \t\r]*+\n|{ODD_SPACE})*+(?:{choices})"
    return re.compile(token.encode(), re.DOTALL), re.compile(dialect.hole.encode(), re.DOTALL)


class Lexer:
    """Tokenizes any bytes in one pass, and never fails."""

    def __init__(self, source: bytes, dialect: Dialect, keywords: frozenset[bytes]) -> None:
        self.source = source
        self.dialect = dialect
        self.keywords = keywords
        self.token_pattern, self.hole_pattern = _patterns(dialect)

    def tokens(self, position: int, stop: int, *, in_directive: bool = False) -> Iterator[Token]:
        """Yield the tokens of a span, with a LINE_END for each newline and a BREAK wherever a line must end."""
        source, dialect = self.source, self.dialect
        has_regexes = dialect.language in ("javascript", "typescript")
        previous, starts_line = "", not in_directive
        while (match := self.token_pattern.match(source, position, stop)) and match.lastgroup != "end":
            kind = match.lastgroup or ""
            start, position = match.span(kind)
            if kind == "newline":
                if in_directive:
                    return
                starts_line = True
                yield start, position, LINE_END
                continue
            if kind == "comment":
                yield start, position, forms.COMMENT
                continue
            text = match[kind]
            if kind == "word":
                previous = self._word_form(text, previous)
            elif kind == "number":
                previous = forms.NUMBER
            elif kind != "symbol":
                previous, starts_line = forms.STRING, False
                yield from self.string(start, position, has_holes=kind == "template")
                if not in_directive and _may_be_unclosed(text):
                    yield position, position, forms.BREAK
                continue
            elif text == b"\\" and dialect.language != "php":
                continue  # Drop a stray backslash: if it ended up last on a line, it would join the next.
            elif text == b"#" and starts_line and dialect.has_directives:
                line = self.directive(start)
                position = line[-1][1]
                yield from line
                continue
            elif has_regexes and previous in _BEFORE_REGEX and (regex := _REGEX.match(source, start, stop)):
                previous, position = forms.STRING, regex.end()
            else:
                previous = text.decode()
            starts_line = False
            yield start, position, previous

    def _word_form(self, word: bytes, previous: str) -> str:
        if previous == "$" and word not in reserved_words(self.dialect):
            return forms.VARIABLE
        if word not in self.keywords:
            return forms.NAME
        return forms.WORD if word in _VALUES else word.decode()

    def string(self, start: int, end: int, *, has_holes: bool) -> Iterator[Token]:
        """Return a string's tokens, split around the names that it interpolates."""
        return forms.string_pieces(start, end, self._names_in_holes(start, end) if has_holes else ())

    def _names_in_holes(self, start: int, end: int) -> Iterator[Token]:
        # A Rust string may or may not be a format string, so these are renamed only if they are names elsewhere.
        form = forms.MENTION if self.dialect.language == "rust" else forms.NAME
        for hole in self.hole_pattern.finditer(self.source, start, end):
            if hole[1]:
                for token in self.tokens(*hole.span(1), in_directive=True):
                    if token[2] in forms.NAMES:
                        yield token[0], token[1], form

    def directive(self, start: int) -> list[Token]:
        """Return the tokens of a preprocessor line, from its `#` to the BREAK that ends it."""
        source = self.source
        head = _DIRECTIVE.match(source, start)
        assert head
        line: list[Token] = [(start, start, forms.BREAK), (start, head.end(), forms.DIRECTIVE)]
        if head[1] in (b"include", b"include_next", b"import") and (header := _HEADER.match(source, head.end())):
            line.append((*header.span(1), forms.STRING))
        body = list(self.tokens(line[-1][1], len(source), in_directive=True))
        if head[1] in _PROSE_DIRECTIVES:
            body = [(first, last, forms.MENTION if form in forms.NAMES else form) for first, last, form in body]
        elif head[1] == b"define":
            _mark_macro_name(body)
        line += body
        return [*line, (line[-1][1], line[-1][1], forms.BREAK)]


def _mark_macro_name(body: list[Token]) -> None:
    """Preserve whether a parenthesis touches the macro's name, since only then does it open the parameters."""
    code = [index for index, token in enumerate(body) if token[2] != forms.COMMENT][:2]
    if len(code) == 2:
        name, (start, end, form) = body[code[0]], body[code[1]]
        if form == "(" and start == name[1]:
            body[code[1]] = start, end, forms.TIGHT
            body[code[0]] = name[0], name[1], forms.FUNCTION if name[2] in forms.NAMES else name[2]
        else:
            body.insert(code[1], (start, start, forms.SPACE))


def _may_be_unclosed(string: bytes) -> bool:
    quote = string[-1:]
    if quote not in b"\"'`":
        return True
    body = string[:-1]
    escapes = len(body) - len(body.rstrip(b"\\"))
    return escapes % 2 == 1 or body.lstrip(b"bBcfFLrRtuU8@$#")[:1] != quote
