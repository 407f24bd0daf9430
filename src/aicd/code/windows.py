"""Cut code into windows of about a function each. It needs no parser, so it also cuts diffs and broken code."""

from itertools import pairwise

from aicd.code.eligibility import MIN_LINES
from aicd.code.length import filled_positions
from aicd.code.lexing import continued_lines

# The windows share the file's false-positive rate. With more of them, no p-value could be small enough.
MAX_WINDOWS = 40
_MAX_LENGTH_RATIO = 4
"""The longest window's length, as a multiple of the shortest's."""
_NO_BLANK_LINE_COST, _IN_REGION_COST = 1_000, 10_000


def cut_windows(lines: list[str], language: str) -> list[range]:
    """Return ranges that cover the lines. Where possible, each starts at the least indented line after a blank one."""
    filled = filled_positions(lines)
    shortest = max(MIN_LINES, -(-len(filled) // MAX_WINDOWS))
    if len(filled) < 2 * shortest:
        return [range(len(lines))]
    inside = continued_lines(lines, language)
    costs = [_IN_REGION_COST if at in inside else _cost_of_cutting(lines, at) for at in filled]
    start, cuts = 0, [0]
    while choices := range(start + shortest, min(start + _MAX_LENGTH_RATIO * shortest, len(filled) - shortest) + 1):
        best = min(choices, key=costs.__getitem__)
        if costs[best] >= _NO_BLANK_LINE_COST and len(filled) - start <= _MAX_LENGTH_RATIO * shortest:
            break
        if costs[best] == _IN_REGION_COST:
            start += shortest
        else:
            start = best
            cuts.append(filled[best])
    return [range(first, stop) for first, stop in pairwise([*cuts, len(lines)])]


def window_code(lines: list[str], window: range) -> str:
    """Return a window's text, dedented by the indentation of its first line."""
    first = lines[window.start]
    margin = first[: len(first) - len(first.lstrip())]
    return "\n".join([line.removeprefix(margin) for line in lines[window.start : window.stop]]).rstrip() + "\n"


def _cost_of_cutting(lines: list[str], at: int) -> int:
    code = lines[at].lstrip()
    margin = min(len(lines[at][: -len(code)].expandtabs(4)), _NO_BLANK_LINE_COST - 1)
    if code[0] in "{})]":
        return 2 * _NO_BLANK_LINE_COST + margin
    return margin + _NO_BLANK_LINE_COST * bool(lines[at - 1].strip())
