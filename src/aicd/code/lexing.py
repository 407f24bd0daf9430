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
    """Lines as an editor numbers them, where a form feed ends none."""
    return (_LINE_END.sub("\n", text) if "\r" in text else text).removesuffix("\n").split("\n")


def lines_of(code: str) -> list[str]:
    """The lines between the first and the last that hold anything, whatever ends them."""
    # Text with CRLF that is converted to CRLF once more ends its lines in CR CR LF.
    return code.removeprefix("\ufeff").strip().replace("\r\r\n", "\n").splitlines()


def unspaced(text: str) -> str:
    return "".join(text.split())


def visible_length(text: str) -> int:
    """How many characters are not white space."""
    return len(text) - sum(text.count(space) for space in _WHITE_SPACE if space in text)


def neutral_layout(code: str) -> str:
    """The code without what an editor decides: indentation, tabs, line ends and white space at the ends."""
    return single_spaced(lines_of(code))


def single_spaced(lines: Iterable[str]) -> str:
    """The lines as one text, each without white space at its ends and with one space between its words."""
    text = "\n".join(map(str.strip, lines))
    for space in _OTHER_SPACES:
        text = text.replace(space, " ")
    return _SEVERAL_SPACES.sub(" ", text)


def split_regions(code: str, language: str) -> list[str]:
    """Pieces that join to the code: plain code at even places, and a comment or a string at odd ones."""
    return _rough_pattern(language).split(code)


@cache
def _rough_pattern(language: str) -> re.Pattern[str]:
    return re.compile(f"({SYNTAX.get(language, Syntax()).rough})", re.DOTALL)


def is_comment(before: str, piece: str) -> bool:
    """Whether an odd piece is a comment or a docstring, given the piece before it."""
    if piece[0] in "/#=":
        return True
    return piece.startswith(('"""', "'''")) and before.rstrip("r \t")[-1:] in ("", "\n")


def multiline_regions(lines: list[str], language: str, openers: tuple[str, ...] = ("",)) -> Iterator[range]:
    """The lines of each comment or string that has several, and begins with one of the `openers`."""
    line = 0
    for number, piece in enumerate(split_regions("\n".join(lines), language)):
        ends = piece.count("\n")
        if ends and number % 2 and piece.startswith(openers):
            yield range(line, line + ends + 1)
        line += ends


def continued_lines(lines: list[str], language: str) -> set[int]:
    """The lines that begin inside a comment or a string."""
    return {at for region in multiline_regions(lines, language) for at in region[1:]}
