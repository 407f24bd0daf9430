"""How each language writes its comments and strings. The lexer and the canonicalizer both read this table."""

from typing import NamedTuple


def _quoted(quote: str) -> str:
    """Return the pattern of a one-line string. It also matches an unclosed one, so no text is scanned twice."""
    return rf"{quote}(?:[^{quote}\\\r\n]++|\\\r\n|\\.)*+{quote}?"


def _long(quote: str) -> str:
    return rf"{quote}(?:\\.|(?!{quote}).)*+(?:{quote})?"


def _rough_triple(quote: str) -> str:
    return f"{quote * 3}[^{quote}]*+(?:{quote}(?!{quote * 2})[^{quote}]*+)*(?:{quote * 3})?"


_QUOTED = _quoted('"') + "|" + _quoted("'")
_TRIPLE_QUOTED = _long('"""')
_PYTHON_STRING = "(?:" + "|".join([_TRIPLE_QUOTED, _long("'''"), _QUOTED]) + ")"
_VERBATIM = r'"(?:[^"]|"")*+"?'
_BLOCK_COMMENT = r"/\*[^*]*+(?:\*(?!/)[^*]*+)*(?:\*/)?"
_COMMENT = rf"//[^\r\n]*|{_BLOCK_COMMENT}"

_ROUGH_DOUBLE = r""""[^"\\\n]*(?:\\.[^"\\\n]*)*"?"""
_ROUGH_QUOTED = rf"{_ROUGH_DOUBLE}|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?"
# An apostrophe in these languages may be a lifetime or a digit separator, so it opens one character at most.
_ROUGH_CHARACTER = rf"{_ROUGH_DOUBLE}|'(?:[^'\\\n]|\\.[^'\n]{{0,9}})'"
_ROUGH_TRIPLE, _ROUGH_APOSTROPHES = _rough_triple('"'), _rough_triple("'")
_ROUGH_COMMENT = rf"//[^\n]*|{_BLOCK_COMMENT}"
_BACKTICKS = r"`[^`]*`"


class Syntax(NamedTuple):
    """Regular expressions for a language's comments and strings. In them, a dot also matches a line end."""

    comment: str = _COMMENT
    string: str = _QUOTED
    template: str = "(?!)"
    """A string with interpolated code."""
    rough: str = f"{_ROUGH_COMMENT}|{_ROUGH_CHARACTER}"
    """Any comment or string, without the rare forms, so that it is quick to search for.

    Saved detectors' features depend on it, so it can't change for a language that is listed here.
    """


_C = Syntax(
    comment=rf"//(?:\\\r?\n|[^\r\n])*+|{_BLOCK_COMMENT}",
    string=r'(?:u8|[LuU])?(?:R"(?P<fence>\w{0,16})\(.*?(?:\)(?P=fence)"|\Z)|' + _QUOTED + ")",
)
_JAVASCRIPT = Syntax(
    template=r"`(?:[^`\\$]|\\.|\$\{(?:[^{}`]|`[^`]*`)*+\}|\$)*+`?",
    rough=f"{_ROUGH_COMMENT}|{_BACKTICKS}|{_ROUGH_QUOTED}",
)
_KOTLIN_AND_SWIFT = Syntax(
    string=f"{_TRIPLE_QUOTED}|{_QUOTED}", rough=f"{_ROUGH_COMMENT}|{_ROUGH_TRIPLE}|{_ROUGH_CHARACTER}"
)
_HASH_COMMENT = r"\#[^\r\n]*"
_RUBY_BLOCK = r"(?<![^\n])=begin\b.*?(?:\n=end\b|\Z)"

SYNTAX = {
    "c": _C,
    "cpp": _C,
    "javascript": _JAVASCRIPT,
    "typescript": _JAVASCRIPT,
    "kotlin": _KOTLIN_AND_SWIFT,
    "swift": _KOTLIN_AND_SWIFT,
    "python": Syntax(
        comment=_HASH_COMMENT,
        string=rf"(?i:[bur]|br|rb)?{_PYTHON_STRING}",
        template=rf"(?i:[ft]r?|r[ft]){_PYTHON_STRING}",
        rough=rf"#[^\n]*|{_ROUGH_TRIPLE}|{_ROUGH_APOSTROPHES}|{_ROUGH_QUOTED}",
    ),
    "java": Syntax(string=f"{_TRIPLE_QUOTED}|{_QUOTED}"),
    "csharp": Syntax(
        string=rf'""".*?(?:"{{3,}}|\Z)|@{_VERBATIM}|{_QUOTED}',
        template=rf'\${{1,4}}""".*?(?:"{{3,}}|\Z)|(?:\$@|@\$){_VERBATIM}|\$' + _quoted('"'),
    ),
    "go": Syntax(string=f"`[^`]*`?|{_QUOTED}", rough=f"{_ROUGH_COMMENT}|{_BACKTICKS}|{_ROUGH_CHARACTER}"),
    "php": Syntax(
        comment=rf"(?://|\#(?!\[))(?:(?!\?>)[^\r\n])*+|{_BLOCK_COMMENT}",
        string=_long("'") + r"|<<<[ \t]*'(?P<fence>\w+)'.*?(?:\n[ \t]*(?P=fence)\b|\Z)|\?>(?:\s*+(?!<\?)\S)*+",
        template=_long('"') + r'|<<<[ \t]*"?(?P<label>\w++).*?(?:\n[ \t]*(?P=label)\b|\Z)',
        rough=rf"{_ROUGH_COMMENT}|#(?!\[)[^\n]*|{_ROUGH_QUOTED}",
    ),
    "rust": Syntax(
        comment=rf"//[^\r\n]*|/\*(?:{_BLOCK_COMMENT}|(?!\*/).)*+(?:\*/)?",
        string=r"""[bc]?r(?P<fence>\#{0,16})".*?(?:"(?P=fence)|\Z)"""
        r"|b?'(?:[^'\\\n][\x80-\xbf]{0,3}|\\.[^'\n]{0,8})'",
        template="[bc]?" + _long('"'),
    ),
    "ruby": Syntax(comment=f"{_HASH_COMMENT}|{_RUBY_BLOCK}", rough=rf"#[^\n]*|{_RUBY_BLOCK}|{_ROUGH_QUOTED}"),
    "r": Syntax(comment=_HASH_COMMENT, rough=rf"#[^\n]*|{_ROUGH_QUOTED}"),
}

UNDECIDED = "undecided"
"""The placeholder language of code while its language is being guessed."""
# A `#` or `//` between operands may be code in some language, so it opens no comment.
SYNTAX[UNDECIDED] = Syntax(
    rough=rf"{_BLOCK_COMMENT}|//(?<![\w)\]]//)(?<![\w)\]] //)[^\n]*|# (?!include|define)[^\n]*|{_ROUGH_TRIPLE}"
    r'|"(?:[^"\\\n]++|\\.)*+"?'
)
