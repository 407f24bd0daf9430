"""Each language's words and operators, for text that has no syntax tree."""

import re
from functools import cache

import attrs
from tree_sitter import Language

from aicd import parse

_BRACED_HOLE = r"\{\{|\{((?:[^{}:!\[(]|!=|\[[^\]{}]*\]|\([^){}]*\))*+)"
_OPERATORS = r"\.\.\.|<<=|>>=|<<|>>|&&|\|\||->|[-+*/%&|^<>=!]="


@attrs.frozen(kw_only=True, eq=False)
class Dialect:
    """Patterns are regular expressions, and word lists are separated by spaces."""

    language: str
    # Words that are never renamed, though the grammar may call them names.
    reserved: str
    # Words that the grammar lists as keywords, but that are more often names.
    unreserved: str = ""
    # The pattern of an interpolation (a "hole") in a template string. Its group is the code.
    hole: str = _BRACED_HOLE
    operators: str = r"\+\+|--|::"
    name_characters: str = r"\w"
    has_directives: bool = False
    # Macro bodies have no syntax that tells a keyword from a name, so there a keyword is one everywhere.
    has_macros: bool = False
    newline_ends_statement: bool = False

    @property
    def symbols(self) -> str:
        return f"{self.operators}|{_OPERATORS}"


_C = Dialect(
    language="c",
    reserved="void char int float double bool true false NULL nullptr size_t ssize_t __VA_ARGS__ __VA_OPT__ "
    + " ".join(f"{sign}int{bits}_t" for sign in ("", "u") for bits in (8, 16, 32, 64)),
    unreserved="L u U u8 R LR uR UR u8R",
    operators=r"\+\+|--|::|\#\#|<=>",
    has_directives=True,
    has_macros=True,
)
_JAVASCRIPT = Dialect(
    language="javascript",
    reserved="this super true false null undefined constructor",
    unreserved="target meta",
    hole=r"\\.|\$\{([^{}`]*)",
    operators=r"\+\+|--|[=!]==|=>|>>>=?|(?:\*\*|\?\?|&&|\|\|)=?|\?\.(?!\d)",
    name_characters=r"\w$",
    newline_ends_statement=True,
)
_DIALECTS = (
    _C,
    attrs.evolve(_C, language="cpp", reserved=f"{_C.reserved} this auto"),
    _JAVASCRIPT,
    attrs.evolve(_JAVASCRIPT, language="typescript"),
    Dialect(
        language="python",
        reserved="True False None __future__",
        unreserved="type exec",
        operators=r"(?:\*\*|//)=?|:=|@=|<>",
        newline_ends_statement=True,
    ),
    Dialect(
        language="java",
        reserved="this super true false null void boolean var",
        unreserved="to with open module",
        operators=r"\+\+|--|::|>>>=?",
        name_characters=r"\w$",
    ),
    Dialect(
        language="csharp",
        reserved="this base true false null void bool byte sbyte char decimal double float int uint long "
        "ulong short ushort object string dynamic nameof",
        unreserved="field type method param property module file",
        operators=r"\+\+|--|::|=>|\?\?=?|\?\.(?!\d)",
        has_directives=True,
    ),
    Dialect(
        language="go",
        reserved="true false nil iota new make any bool byte rune string error int int8 int16 int32 int64 "
        "uint uint8 uint16 uint32 uint64 uintptr float32 float64 complex64 complex128",
        operators=r"\+\+|--|:=|<-|&\^=?",
        newline_ends_statement=True,
    ),
    Dialect(
        language="php",
        reserved="this self parent true false null TRUE FALSE NULL isset empty",
        hole=r"\\.|\$\{?(\w+(?:->\w+)*)",
        operators=r"<\?(?:php\b|=)|\+\+|--|::|[=!]==|<=>|=>|\?->|(?:\*\*|\?\?)=?|\.=|\#\[",
    ),
    Dialect(
        language="rust",
        reserved="self Self super crate mut true false macro_rules",
        unreserved="block expr ident item lifetime literal meta pat path stmt tt ty vis raw",
        hole=r"\{\{|\\u\{|\{(\w+)(?=[:}])",
        operators=r"::|=>|\.\.[.=]?",
        has_macros=True,
    ),
)
DIALECTS = {dialect.language: dialect for dialect in _DIALECTS}


@cache
def reserved_words(dialect: Dialect) -> frozenset[bytes]:
    return frozenset(f"_ {dialect.reserved}".encode().split())


@cache
def keywords(dialect: Dialect, grammar: Language | None = None) -> frozenset[bytes]:
    """Return a grammar's keywords. By default C takes C++'s, since the code may be a C++ header."""
    grammar = grammar or parse(b"", "cpp" if dialect is _C else dialect.language).language
    spelled = (
        grammar.node_kind_for_id(kind) or ""
        for kind in range(grammar.node_kind_count)
        if not grammar.node_kind_is_named(kind) and grammar.node_kind_is_visible(kind)
    )
    words = {word for word in spelled if re.fullmatch(r"\w\w+", word)} - set(dialect.unreserved.split())
    return reserved_words(dialect) | {word.encode() for word in words}
