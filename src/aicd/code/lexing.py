"""A quick split of any code into comments, strings and the rest. It needs no parser, and never fails."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from aicd.code.syntax import SYNTAX, Syntax

_LINE_END = re.compile(r"\r{0,2}\n|\r")
_SEVERAL_SPACES = re.compile("   *")
# Unicode has no white space past the ideographic space.
_WHITE_SPACE = list(filter(str.isspace, map(chr, range(0x3001))))
_OTHER_SPACES = [it for it in _WHITE_SPACE if it not in " \n"]


def split_lines(text: str) -> list[str]:
    """Split text into lines as an editor numbers them: a form feed doesn't end a line."""
    return (_LINE_END.sub("\n", text) if "\r" in text else text).removesuffix("\n").split("\n")


def lines_of(code: str) -> list[str]:
    """Return the lines of the code, with any kind of line end, after stripping white space from both ends."""
    # Text with CRLF that is converted to CRLF once more ends its lines in CR CR LF.
    return code.removeprefix("\ufeff").strip().replace("\r\r\n", "\n").splitlines()


def unspaced(text: str) -> str:
    return "".join(text.split())


def visible_length(text: str) -> int:
    """Return the number of characters that are not white space."""
    return len(text) - sum(text.count(space) for space in _WHITE_SPACE if space in text)


def neutral_layout(code: str) -> str:
    """Return the code with its indentation and trailing spaces removed, and its spaces and line ends normalized."""
    return single_spaced(lines_of(code))


def single_spaced(lines: Iterable[str]) -> str:
    """Join the lines, with each one stripped and each run of white space in it reduced to one space."""
    text = "\n".join(map(str.strip, lines))
    for space in _OTHER_SPACES:
        text = text.replace(space, " ")
    return _SEVERAL_SPACES.sub(" ", text)


def split_regions(code: str, language: str) -> list[str]:
    """Split code into pieces, with plain code at even indices and a comment or a string at odd ones."""
    return _rough_pattern(language).split(code)


@cache
def _rough_pattern(language: str) -> re.Pattern[str]:
    return re.compile(f"({SYNTAX.get(language, Syntax()).rough})", re.DOTALL)


def is_comment(before: str, piece: str) -> bool:
    """Return whether an odd piece of `split_regions` is a comment or a docstring, given the piece before it."""
    if piece[0] in "/#=":
        return True
    return piece.startswith(('"""', "'''")) and before.rstrip("r \t")[-1:] in ("", "\n")


def multiline_regions(lines: list[str], language: str, openers: tuple[str, ...] = ("",)) -> Iterator[range]:
    """Yield the range of lines of each multi-line comment or string that begins with one of `openers`."""
    line = 0
    for number, piece in enumerate(split_regions("\n".join(lines), language)):
        ends = piece.count("\n")
        if ends and number % 2 and piece.startswith(openers):
            yield range(line, line + ends + 1)
        line += ends


def continued_lines(lines: list[str], language: str) -> set[int]:
    """Return the positions of the lines that begin inside a comment or a string."""
    return {at for region in multiline_regions(lines, language) for at in region[1:]}
