"""Find which lines of a file are comments, and which lie within a string."""

import re
from functools import cache

from aicd import SYNTAX, Syntax, is_comment

# `SYNTAX` has only the one-line strings of these languages. Ruby's other strings are here-documents.
_LONG_STRING = r'"(?:[^"\\]|\\.)*+"?'
_MORE_STRINGS = {
    "r": rf"{_LONG_STRING}|'(?:[^'\\]|\\.)*+'?",
    "ruby": rf"""<<[~-]?['"]?(?P<label>[A-Z_]++).*?(?:\n[ \t]*(?P=label)\b|\Z)|\n__END__\n.*|{_LONG_STRING}""",
}


class Regions:
    """The comments and multi-line strings of a file, by zero-based line."""

    def __init__(self, code: str, language: str) -> None:
        self.comments: dict[int, str] = {}
        self.enclosed: set[int] = set()
        """The lines that begin within a comment or a string."""
        kept, line, reached = [], 0, 0
        for found in _pattern(language).finditer(code):
            before, piece, reached = code[reached : found.start()], found[0], found.end()
            line += before.count("\n")
            if is_comment(before, piece):
                self.comments.update(enumerate(piece.split("\n"), line))
                kept.append(before)
            else:
                kept.append(before + piece)
            if ends := piece.count("\n"):
                self.enclosed.update(range(line + 1, line + ends + 1))
                line += ends
        self.without_comments = "".join(kept) + code[reached:]


@cache
def _pattern(language: str) -> re.Pattern[str]:
    """Return a pattern for comments and strings. The quick lexer's would mistake raw strings for code."""
    syntax = SYNTAX.get(language, Syntax())
    kinds = filter(None, [syntax.comment, _MORE_STRINGS.get(language), syntax.template, syntax.string])
    return re.compile("|".join(kinds), re.DOTALL)
