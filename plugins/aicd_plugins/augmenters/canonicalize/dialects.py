"""Each language's words, comments and strings, for text that has no syntax tree."""

import re
from functools import cache

import attrs
from tree_sitter import Language

from aicd import parse


def _quoted(quote: str) -> str:
    """A one-line string. Like every pattern here it matches when unclosed too, so nothing is read twice."""
    return rf"{quote}(?:[^{quote}\\\r\n]|\\\r\n|\\.)*+{quote}?"


def _long(quote: str) -> str:
    return rf"{quote}(?:\\.|(?!{quote}).)*+(?:{quote})?"


_QUOTED = _quoted('"') + "|" + _quoted("'")
_TRIPLE_QUOTED = _long('"""')
_PYTHON_STRING = "(?:" + "|".join([_TRIPLE_QUOTED, _long("'''"), _QUOTED]) + ")"
_VERBATIM = r'"(?:[^"]|"")*+"?'
_BLOCK_COMMENT = r"/\*.*?(?:\*/|\Z)"
_COMMENT = rf"//[^\r\n]*|{_BLOCK_COMMENT}"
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
    comment: str = _COMMENT
    string: str = _QUOTED
    # A string with code in it, and the pattern whose group is that code.
    template: str = "(?!)"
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
    comment=rf"//(?:\\\r?\n|[^\r\n])*+|{_BLOCK_COMMENT}",
    string=r'(?:u8|[LuU])?(?:R"(?P<fence>\w{0,16})\(.*?(?:\)(?P=fence)"|\Z)|' + _QUOTED + ")",
    operators=r"\+\+|--|::|\#\#|<=>",
    has_directives=True,
    has_macros=True,
)
_JAVASCRIPT = Dialect(
    language="javascript",
    reserved="this super true false null undefined constructor",
    unreserved="target meta",
    template=r"`(?:[^`\\$]|\\.|\$\{(?:[^{}`]|`[^`]*`)*+\}|\$)*+`?",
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
        comment=r"\#[^\r\n]*",
        string=rf"(?i:[bur]|br|rb)?{_PYTHON_STRING}",
        template=rf"(?i:[ft]r?|r[ft]){_PYTHON_STRING}",
        operators=r"(?:\*\*|//)=?|:=|@=|<>",
        newline_ends_statement=True,
    ),
    Dialect(
        language="java",
        reserved="this super true false null void boolean var",
        unreserved="to with open module",
        string=f"{_TRIPLE_QUOTED}|{_QUOTED}",
        operators=r"\+\+|--|::|>>>=?",
        name_characters=r"\w$",
    ),
    Dialect(
        language="csharp",
        reserved="this base true false null void bool byte sbyte char decimal double float int uint long "
        "ulong short ushort object string dynamic nameof",
        unreserved="field type method param property module file",
        string=rf'""".*?(?:"{{3,}}|\Z)|@{_VERBATIM}|{_QUOTED}',
        template=rf'\${{1,4}}""".*?(?:"{{3,}}|\Z)|(?:\$@|@\$){_VERBATIM}|\$' + _quoted('"'),
        operators=r"\+\+|--|::|=>|\?\?=?|\?\.(?!\d)",
        has_directives=True,
    ),
    Dialect(
        language="go",
        reserved="true false nil iota new make any bool byte rune string error int int8 int16 int32 int64 "
        "uint uint8 uint16 uint32 uint64 uintptr float32 float64 complex64 complex128",
        string=f"`[^`]*`?|{_QUOTED}",
        operators=r"\+\+|--|:=|<-|&\^=?",
        newline_ends_statement=True,
    ),
    Dialect(
        language="php",
        reserved="this self parent true false null TRUE FALSE NULL isset empty",
        comment=rf"(?://|\#(?!\[))(?:(?!\?>)[^\r\n])*+|{_BLOCK_COMMENT}",
        string=_long("'") + r"|<<<[ \t]*'(?P<fence>\w+)'.*?(?:\n[ \t]*(?P=fence)\b|\Z)|\?>(?:\s*+(?!<\?)\S)*+",
        template=_long('"') + r'|<<<[ \t]*"?(?P<label>\w++).*?(?:\n[ \t]*(?P=label)\b|\Z)',
        hole=r"\\.|\$\{?(\w+(?:->\w+)*)",
        operators=r"<\?(?:php\b|=)|\+\+|--|::|[=!]==|<=>|=>|\?->|(?:\*\*|\?\?)=?|\.=|\#\[",
    ),
    Dialect(
        language="rust",
        reserved="self Self super crate mut true false macro_rules",
        unreserved="block expr ident item lifetime literal meta pat path stmt tt ty vis raw",
        comment=rf"//[^\r\n]*|/\*(?:{_BLOCK_COMMENT}|(?!\*/).)*+(?:\*/)?",
        string=r"""[bc]?r(?P<fence>\#{0,16})".*?(?:"(?P=fence)|\Z)"""
        r"|b?'(?:[^'\\\n][\x80-\xbf]{0,3}|\\.[^'\n]{0,8})'",
        template="[bc]?" + _long('"'),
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
    """The words that a grammar spells out. By default C takes C++'s, since it may be a C++ header."""
    grammar = grammar or parse(b"", "cpp" if dialect is _C else dialect.language).language
    spelled = (
        grammar.node_kind_for_id(kind) or ""
        for kind in range(grammar.node_kind_count)
        if not grammar.node_kind_is_named(kind) and grammar.node_kind_is_visible(kind)
    )
    words = {word for word in spelled if re.fullmatch(r"\w\w+", word)} - set(dialect.unreserved.split())
    return reserved_words(dialect) | {word.encode() for word in words}
