"""Starter code that nobody named: what most of a class holds word for word."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from aicd.scan.findings.results import Place, SharedCode, SourceFile
from aicd.scan.findings.tokens import IMPORT, spelling
from aicd.scan.judging.known import KnownCode

_FEWEST_AUTHORS = 3
# Fewer identical submissions than this are likelier copies of each other than untouched starter code.
FEWEST_IDENTICAL = 5
# Honest answers to a short task have lines in common too, but seldom this many words in a row.
_TELLING_WORDS = 30
_BLOCK_WORDS = 6
_WORD = re.compile(r"[A-Za-z_\d]+|\w\w?")


class _Line(NamedTuple):
    position: int
    spelling: str


def most_of(size: int) -> int:
    """How many are most of a class. In a small one, three who copied must not pass for everybody."""
    return max(size // 2 + 1, min(size, 4), _FEWEST_AUTHORS)


def find_shared_code(submissions: dict[str, list[SourceFile]], named: KnownCode) -> list[SharedCode]:
    """The shared code of each file that has some, from the copy with the most. `named` code is not told of again."""
    lines = {file: _filled_lines(file) for files in submissions.values() for file in files}
    held = {name: frozenset(it.spelling for file in own for it in lines[file]) for name, own in submissions.items()}
    needed = most_of(len(submissions))
    counts, versions = (Counter(it for own in owners for it in own) for owners in (held.values(), set(held.values())))
    common = {
        line
        for line, count in counts.items()
        if count >= needed and (count >= FEWEST_IDENTICAL or versions[line] >= _FEWEST_AUTHORS)
    }
    neighbours = Counter(
        pair
        for own in submissions.values()
        for pair in {(a.spelling, b.spelling) for file in own for a, b in pairwise(lines[file]) if a.spelling in common}
    )
    joined = {pair for pair, count in neighbours.items() if count >= needed}
    blocks = {file: list(_blocks(lines[file], common, joined)) for file in lines}
    holding = defaultdict(list)
    for file, own in lines.items():
        for line in common.intersection(it.spelling for it in own):
            holding[line].append(file)

    found, told = [], set[str]()
    for file in sorted(blocks, key=lambda it: -sum(map(len, blocks[it]))):
        new = [block for block in blocks[file] if _words(file, block, told) >= _BLOCK_WORDS]
        if not any(_words(file, block, told) >= _TELLING_WORDS for block in new):
            continue
        told.update(line.spelling for block in new for line in block)
        known = named.find(file.document.lines, file.document.language) if named else set()
        unnamed = [[line for line in block if line.position not in known] for block in new]
        if any(_words(file, block, set()) >= _TELLING_WORDS for block in unnamed):
            kept = [block for block in unnamed if _words(file, block, set()) >= _BLOCK_WORDS]
            found.append(_shared(file, kept, holding, held))
    return found


def _filled_lines(file: SourceFile) -> list[_Line]:
    return [_Line(at, spelled) for at, spelled in enumerate(map(spelling, file.document.lines)) if spelled]


def _blocks(lines: list[_Line], common: set[str], joined: set[tuple[str, str]]) -> Iterator[list[_Line]]:
    """Each run of lines that most of the class has in this order."""
    block: list[_Line] = []
    for line in lines:
        if block and (line.spelling not in common or (block[-1].spelling, line.spelling) not in joined):
            yield block
            block = []
        if line.spelling in common:
            block.append(line)
    if block:
        yield block


def _words(file: SourceFile, block: list[_Line], told: set[str]) -> int:
    texts = {file.document.lines[line.position].strip() for line in block if line.spelling not in told}
    return sum(len(_WORD.findall(text)) for text in texts if not IMPORT.match(text))


def _shared(
    file: SourceFile, blocks: list[list[_Line]], holding: dict[str, list[SourceFile]], held: dict[str, frozenset[str]]
) -> SharedCode:
    spellings = {line.spelling for block in blocks for line in block}
    counts = Counter(holder for line in spellings for holder in holding[line])
    files = [holder for holder, count in counts.items() if 2 * count > len(spellings)]
    holders = frozenset(str(it.submission) for it in files)
    return SharedCode(
        places=tuple(Place(file, range(block[0].position, block[-1].position + 1)) for block in blocks),
        holders=holders,
        paths=frozenset(it.path for it in files),
        class_size=len(held),
        is_built_on=len({held[name] for name in holders}) >= _FEWEST_AUTHORS,
    )
