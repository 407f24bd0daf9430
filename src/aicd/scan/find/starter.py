"""Starter code that nobody named: what most of a class holds word for word."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from aicd.code.lexing import unspaced
from aicd.scan.find.tokens import IMPORT
from aicd.scan.values.documents import Document
from aicd.scan.values.findings import Place, SharedCode
from aicd.scan.values.known import KnownCode

_FEWEST_AUTHORS = 3
# Fewer identical submissions than this are likelier copies of each other than untouched starter code.
FEWEST_IDENTICAL = 5
# Honest answers to a short task have lines in common too, but seldom this many words in a row.
_TELLING_WORDS = 30
_BLOCK_WORDS = 6
_COMMENT_STARTS = ("#", "//", "/*")
# Scripts without spaces count a word for every two characters.
_WORD = re.compile(r"[A-Za-z_\d]+|\w\w?")


class _Line(NamedTuple):
    position: int
    spelling: str


def most_of(size: int) -> int:
    """How many are most of a class. In a small one, three who copied must not pass for everybody."""
    return max(size // 2 + 1, min(size, 4), _FEWEST_AUTHORS)


def find_shared_code(submissions: dict[str, list[Document]], named: KnownCode) -> list[SharedCode]:
    """The shared code of each file that has some, from the copy with the most. `named` code is not told of again."""
    lines = {file: _filled_lines(file) for files in submissions.values() for file in files}
    held = {name: frozenset(it.spelling for file in own for it in lines[file]) for name, own in submissions.items()}
    common = _common_lines(list(held.values()))
    joined = _common_neighbours([[lines[file] for file in own] for own in submissions.values()], common)
    blocks = {file: list(_blocks(lines[file], common, joined)) for file in lines}
    holding = defaultdict(list)
    for file, own in lines.items():
        for line in common.intersection(it.spelling for it in own):
            holding[line].append(file)

    found, told = [], set[str]()
    for file in sorted(blocks, key=lambda it: -sum(map(len, blocks[it]))):
        if not (new := _telling(file, blocks[file], told)):
            continue
        told.update(line.spelling for block in new for line in block)
        known = named.find(file.lines, file.language) if named else set()
        if unnamed := _telling(file, [[line for line in block if line.position not in known] for block in new], set()):
            found.append(_shared(file, unnamed, holding, held))
    return found


def _common_lines(submissions: list[frozenset[str]]) -> set[str]:
    counts, versions = Counter(chain(*submissions)), Counter(chain(*set(submissions)))
    needed = most_of(len(submissions))
    return {
        line
        for line, count in counts.items()
        if count >= needed and (count >= FEWEST_IDENTICAL or versions[line] >= _FEWEST_AUTHORS)
    }


def _common_neighbours(submissions: list[list[list[_Line]]], common: set[str]) -> set[tuple[str, str]]:
    counts = Counter(
        pair
        for files in submissions
        for pair in {(a.spelling, b.spelling) for lines in files for a, b in pairwise(lines) if a.spelling in common}
    )
    return {pair for pair, count in counts.items() if count >= most_of(len(submissions))}


def _telling(file: Document, blocks: list[list[_Line]], told: set[str]) -> list[list[_Line]]:
    """If one block is too long for chance, all but the trifles. Lines that were `told` of count for nothing."""
    sizes = [_words(file, block, told) for block in blocks]
    if max(sizes, default=0) < _TELLING_WORDS:
        return []
    return [
        block
        for block, size in zip(blocks, sizes, strict=True)
        if size >= _BLOCK_WORDS or (size and any(line.spelling.startswith(_COMMENT_STARTS) for line in block))
    ]


def _filled_lines(file: Document) -> list[_Line]:
    return [_Line(at, spelled) for at, spelled in enumerate(map(unspaced, file.lines)) if spelled]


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


def _words(file: Document, block: list[_Line], told: set[str]) -> int:
    texts = {file.lines[line.position].strip() for line in block if line.spelling not in told}
    return sum(len(_WORD.findall(text)) for text in texts if not IMPORT.match(text))


def _shared(
    file: Document, blocks: list[list[_Line]], holding: dict[str, list[Document]], held: dict[str, frozenset[str]]
) -> SharedCode:
    spellings = {line.spelling for block in blocks for line in block}
    counts = Counter(holder for line in spellings for holder in holding[line])
    files = [holder for holder, count in counts.items() if 2 * count > len(spellings)]
    holders = frozenset(str(it.submission) for it in files)
    return SharedCode(
        places=tuple(Place(file, range(block[0].position, block[-1].position + 1)) for block in blocks),
        holders=holders,
        documents=tuple(files),
        class_size=len(held),
        is_built_on=len({held[name] for name in holders}) >= _FEWEST_AUTHORS,
    )
