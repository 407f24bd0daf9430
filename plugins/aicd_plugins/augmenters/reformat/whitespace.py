"""White-space changes that an editor or a version control system makes automatically."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise

TAB_WIDTH = 4
_BOM = "\ufeff"
_MARGIN = re.compile(r"^[ \t]*+(?=\S)", re.MULTILINE)


def to_tabs(code: str) -> str:
    unit = _indent_unit(_MARGIN.findall(code))

    def with_tabs(margin: re.Match[str]) -> str:
        tabs, spaces = divmod(len(margin[0].expandtabs(TAB_WIDTH)), unit)
        return "\t" * tabs + " " * spaces

    return _MARGIN.sub(with_tabs, code)


def _indent_unit(margins: list[str]) -> int:
    """Return the most common step in indentation from one line to the next."""
    if any("\t" in margin for margin in margins):
        return TAB_WIDTH
    steps = Counter(len(below) - len(above) for above, below in pairwise(margins))
    return max((TAB_WIDTH, 2, 3), key=steps.__getitem__)


def toggle_final_newline(code: str) -> str:
    if code.endswith("\n"):
        return code.rstrip("\r\n")
    return code + ("\r\n" if "\r\n" in code else "\n")


STYLES: dict[str, Callable[[str], str]] = {
    "tabs": to_tabs,
    "spaces": lambda code: code.expandtabs(TAB_WIDTH),
    "crlf": lambda code: code.replace("\r\n", "\n").replace("\n", "\r\n"),
    "bom": lambda code: _BOM + code.removeprefix(_BOM),
    "final_newline": toggle_final_newline,
}
