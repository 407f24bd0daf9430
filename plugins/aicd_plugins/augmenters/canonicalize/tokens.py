"""What the tree reader and the lexer both produce: spans of the source, each with a form.

The form of a keyword or of punctuation is its own text. The other forms are below.
"""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

Token: TypeAlias = tuple[int, int, str]

# A name, by what this one occurrence shows. NAME is a function if a parenthesis follows it.
NAME, VARIABLE, FUNCTION, TYPE = "<name>", "<variable>", "<function>", "<type>"
# A word that is renamed only if it is a name elsewhere, as in a pragma or a Rust format string.
MENTION = "<mention>"
NAMES = frozenset({NAME, VARIABLE, FUNCTION, TYPE})
RENAMED = NAMES | {MENTION}

WORD, NUMBER, STRING = "<word>", "<number>", "<string>"
# Text between JSX tags, and the HTML around PHP.
MARKUP, PAGE = "<markup>", "<page>"
# The text around the names in a string.
STRING_HEAD, STRING_MIDDLE, STRING_TAIL = "<string head>", "<string middle>", "<string tail>"
COMMENT = "<comment>"
# A docstring that is all of its block, which `pass` must replace.
ONLY_DOCSTRING = "<only docstring>"

BLOCK_OPEN, BLOCK_CLOSE = "<block open>", "<block close>"
ANGLE_OPEN, ANGLE_CLOSE = "<angle open>", "<angle close>"
SPACED, TIGHT, PREFIX, SUFFIX = "<spaced>", "<tight>", "<prefix>", "<suffix>"
DIRECTIVE = "<directive>"

# Layout only: these print nothing.
BREAK, INDENT, DEDENT, SPACE = "<break>", "<indent>", "<dedent>", "<space>"


def string_pieces(start: int, end: int, inner: Iterable[Token]) -> Iterator[Token]:
    """Yield a string's tokens, split around the names and comments within it. The rest is kept exactly."""
    form = STRING_HEAD
    for token in inner:
        if token[2] in RENAMED or token[2] == COMMENT:
            yield start, token[0], form
            yield token
            start, form = token[1], STRING_MIDDLE
    yield start, end, STRING if form == STRING_HEAD else STRING_TAIL
