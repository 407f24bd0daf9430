"""Remove what leaks a file's label without being part of its style."""

import re
from pathlib import PurePosixPath

_COMMENT_START = r"(?://+|/?\*+|#+(?![ \t]*(?:define|include|pragma|ifn?def)\b)|\"\"\"|\'\'\')"
_CREDIT_WORDS = r"\b(?:file)?copyright(?:text)?\b|©|\(c\) ?\d{4}|[@\\]author\b|\bauthors? ?:"
_CREDIT_LINES = (
    rf"{_COMMENT_START}.{{0,200}}?(?:{_CREDIT_WORDS})",
    rf"{_COMMENT_START}[ \t]*(?:created|written) by\b",
    # Inside a docstring or a block comment, a line has no comment marker of its own.
    r"(?-i:Copyright (?:\([cC]\)|©|\d)|Authors?: [A-Z]\w+ [A-Z])|@author\b",
    r"__(?:author|copyright)__ ?= ?['\"].*['\"]",
)
_CREDIT = re.compile(rf"^[ \t]*(?:<\?php )?(?:{'|'.join(_CREDIT_LINES)}).*\n?", re.IGNORECASE | re.MULTILINE)
_CREDITED_NAME = re.compile(
    rf"(^[ \t]*(?:{_COMMENT_START}[^\w\n]{{0,8}}|(?=(?-i:[A-Z@])))"
    r"(?:(?:created|written|coded|made|contributed|submitted|implemented)[ -]by\b|@author\b|copyright\b(?= [(©\d])"
    r"|(?:authors?|contributors?|coder|(?:student|full|my) name|github) ?[:-])[ \t:-]*|__author__ ?= ?['\"])"
    r"[^\r\n]+?(?= on \d|[ \t]*(?:\*/|['\"]*\r?$))",
    re.IGNORECASE | re.MULTILINE,
)
_DELIMITER = re.compile(r"<\?php |/\*+|\*/|\"\"\"|'''")
_FENCE = re.compile(r"^[ \t]*```.*\n?", re.MULTILINE)
_JAVA_PACKAGE = re.compile(r"^[ \t]*package [\w.]+;[ \t]*\n?", re.MULTILINE)


def without_credits(code: str) -> str:
    """Drop author and copyright lines. One that opens or closes a longer comment keeps its delimiter."""
    return _CREDIT.sub(_open_delimiters, code)


def with_credits_to(alias: str, code: str) -> str:
    """Replace the names in author and copyright lines with an alias."""
    return _CREDITED_NAME.sub(lambda credit: credit[1] + alias, code)


def without_collection_marks(code: str, path: str, language: str, remove: str = "") -> str:
    """Normalize the traces of how a data set was collected: line ends, tabs, code fences and assigned class names.

    `remove` is a regular expression for this set's own traces, such as a task's statement above each answer.
    """
    code = _FENCE.sub("", code.replace("\r\n", "\n").replace("\r", "\n"))
    if remove:
        code = re.sub(remove, "", code, flags=re.MULTILINE)
    if language == "java":
        code = _JAVA_PACKAGE.sub("", code)
        if re.search(r"\d", stem := PurePosixPath(path).stem):
            code = re.sub(rf"\b{re.sub(r'[^0-9A-Za-z]', '_', stem)}\b", "Main", code)
    # Go's own formatter writes tabs, whoever the author is.
    return (code if language == "go" else code.expandtabs(4)).strip("\n") + "\n"


def _open_delimiters(credit: re.Match[str]) -> str:
    line = credit[0]
    delimiters = _DELIMITER.findall(line)
    if len(delimiters) % 2 == 0 and "<?php " not in delimiters:
        return ""
    indent, line_end = line[: len(line) - len(line.lstrip())], line[len(line.rstrip("\r\n")) :]
    return indent + " ".join(delimiters) + line_end
