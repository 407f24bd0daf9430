"""Which lines of a file are comment, and which lie within a string."""

import re
from functools import cached_property

from aicd.code.lexing import is_comment, split_regions

# Strings that the quick lexer doesn't know: text blocks, verbatim and raw strings, and here-documents.
_LONG_STRINGS = {
    "java": r'""".*?(?:"""|\Z)',
    "csharp": r'""".*?(?:"""|\Z)|(?:@\$?)"(?:[^"]|"")*+',
    "c": r"\\\n[^\n]*",
    "cpp": r'R"(\w{0,16})\(.*?(?:\)\1"|\Z)|\\\n[^\n]*',
    "rust": r'\br(#+)".*?(?:"\1|\Z)|(?<![\'\\])"(?:[^"\\]|\\.)*+"?',
    "php": r"<<<\s*['\"]?(\w+).*?(?:\n\s*\1\b|\Z)|\?>.*?(?:<\?|\Z)|=\s*(?:\"(?:[^\"\\]|\\.)*+|'(?:[^'\\]|\\.)*+)",
    "ruby": r"<<[~-]?['\"]?([A-Z_]+).*?(?:\n\s*\1\b|\Z)|\n__END__\n.*|=\s*\"(?:[^\"\\]|\\.)*+",
    "r": r"(?:<-|[=(])\s*(?:\"(?:[^\"\\]|\\.)*+|'(?:[^'\\]|\\.)*+)",
    "javascript": r"[=(:]\s*`(?:[^`\\]|\\.)*+",
    "typescript": r"[=(:]\s*`(?:[^`\\]|\\.)*+",
    "go": r"[=(:+]\s*`[^`]*+",
}


class Regions:
    """Positions count lines from 0. A string that is in doubt counts as one, and so accuses nobody."""

    def __init__(self, code: str, language: str) -> None:
        self._code, self._language = code, language
        self._pieces = split_regions(code, language)
        self.comments: dict[int, str] = {}
        self._continued: set[int] = set()
        self._mentions: dict[re.Pattern[str], bool] = {}
        line = 0
        for before, piece in zip(self._pieces[::2], self._pieces[1::2], strict=False):
            line += before.count("\n")
            if is_comment(before, piece):
                self.comments.update(enumerate(piece.split("\n"), line))
            if ends := piece.count("\n"):
                self._continued.update(range(line + 1, line + ends + 1))
                line += ends

    def is_quoted(self, at: int) -> bool:
        """Whether the line begins within a string that the quick lexer doesn't know."""
        return at in self._quoted

    def is_bare(self, at: int) -> bool:
        """Whether the line begins outside every comment and string."""
        return at not in self._continued and not self.is_quoted(at)

    def mentions(self, pattern: re.Pattern[str]) -> bool:
        """Whether the code or its strings do."""
        if pattern not in self._mentions:
            self._mentions[pattern] = bool(pattern.search(self._without_comments()))
        return self._mentions[pattern]

    def _without_comments(self) -> str:
        pairs = zip(self._pieces[::2], self._pieces[1::2], strict=False)
        return "".join(before + piece * (not is_comment(before, piece)) for before, piece in pairs) + self._pieces[-1]

    @cached_property
    def _quoted(self) -> set[int]:
        quoted: set[int] = set()
        line, reached = 0, 0
        pattern = _LONG_STRINGS.get(self._language)
        for string in re.finditer(pattern, self._code, re.DOTALL) if pattern else ():
            line += self._code.count("\n", reached, string.start())
            reached = string.start()
            quoted.update(range(line + 1, line + string[0].count("\n") + 1))
        return quoted
