"""Insert consecutive statements of one program, the donor, into another, the host."""

import re
from random import Random
from typing import NamedTuple

from aicd import Block, find_blocks

# This excludes imports and the like, which only make sense in place, and the expression that ends a Rust block.
_MOVABLE_KIND = re.compile(
    r"(?!package|import|future|use_|namespace|file_scoped|declare|case)"
    r"\w*(?:statement|declaration|definition|item)"
)
_BOM = "\ufeff"
_DONOR_SHARES = (0.2, 0.7)
_TAB_WIDTH = 4


class Graft(NamedTuple):
    """The new code, and the first and last of the donor's lines in it, counted from 1."""

    code: str
    start_line: int
    end_line: int


def graft(host: str, donor: str, language: str, random: Random) -> Graft | None:
    """Put some of the donor's statements in a host block of the same kind. Return None if there is no such block."""
    host_blocks, donor_blocks = _movable(host, language), _movable(donor, language)
    host_kinds = {block.kind for block in host_blocks}
    if not (donor_blocks := [block for block in donor_blocks if block.kind in host_kinds]):
        return None
    source = _weighted_choice(donor_blocks, random)
    target = _weighted_choice([block for block in host_blocks if block.kind == source.kind], random)
    host_lines, donor_lines = _lines(host), _lines(donor)
    taken = _random_run(source, len(host_lines) * random.uniform(*_DONOR_SHARES), random)
    replaced = _random_run(target, len(taken), random)
    margin = _margin(host_lines[replaced.start])
    if 2 * len(replaced) > len(host_lines) or len(target.statements) == 1:
        replaced = replaced[:0]  # Replacing would leave too little of the host, so insert.
    lines = _in_style_of(host, donor_lines[taken.start : taken.stop], margin)
    host_lines[replaced.start : replaced.stop] = lines
    code = ("\r\n" if "\r\n" in host else "\n").join(host_lines)
    return Graft(_BOM * host.startswith(_BOM) + code, replaced.start + 1, replaced.start + len(lines))


def _lines(code: str) -> list[str]:
    return code.removeprefix(_BOM).replace("\r\n", "\n").split("\n")


def _movable(code: str, language: str) -> list[Block]:
    blocks = (
        Block(kind, [it for it in statements if _MOVABLE_KIND.fullmatch(it.kind)])
        for kind, statements in find_blocks(code, language)
    )
    return [block for block in blocks if block.statements]


def _weighted_choice(blocks: list[Block], random: Random) -> Block:
    weights = [sum(len(it.lines) for it in block.statements) * len(block.statements) for block in blocks]
    return random.choices(blocks, weights)[0]


def _random_run(block: Block, size: float, random: Random) -> range:
    """Return the lines of a random run of consecutive statements: as many as fit in `size`, and at least one."""
    spans = [statement.lines for statement in block.statements]
    first = random.choice([span for span in spans if spans[-1].stop - span.start >= size] or spans[:1])
    stops = [span.stop for span in spans if span.stop - first.start <= size]
    return range(first.start, max([first.stop, *stops]))


def _margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _in_style_of(host: str, lines: list[str], margin: str) -> list[str]:
    """Re-indent the lines as the host is indented, since a change between tabs and spaces would leak the label."""
    uses_tabs = "\n\t" in host and " " not in margin
    old_width = len(_margin(lines[0]).expandtabs(_TAB_WIDTH))
    styled = []
    for line in lines:
        extra = " " * (len(_margin(line).expandtabs(_TAB_WIDTH)) - old_width)
        extra = extra.replace(" " * _TAB_WIDTH, "\t") if uses_tabs else extra
        styled.append(margin + extra + line.lstrip(" \t") if line.strip() else "")
    return styled
