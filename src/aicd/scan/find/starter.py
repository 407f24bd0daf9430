"""Recognise starter code that the teacher didn't supply, as the code that most of a class shares word for word."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, pairwise
from posixpath import commonpath
from typing import NamedTuple, TypeVar

import attrs

from aicd.code.lexing import unspaced
from aicd.scan.find.fingerprints import fingerprint_submissions
from aicd.scan.find.interface import is_searched, once_per_assignment
from aicd.scan.find.pasted import pasted_files
from aicd.scan.find.tokens import IMPORT
from aicd.scan.values.documents import Assignment, Document
from aicd.scan.values.findings import Place, SharedCode
from aicd.scan.values.known import KnownCode

_MIN_SUBMISSIONS_PER_TASK = 5
# Honest answers to a short task have lines in common too, but seldom this many words in a row.
_MIN_LONGEST_BLOCK_WORDS = 30
_MIN_BLOCK_WORDS = 6
_COMMENT_STARTS = ("#", "//", "/*")
# Scripts without spaces count a word for every two characters.
_WORD = re.compile(r"[A-Za-z_\d]+|\w\w?")

Held = TypeVar("Held")


class _Line(NamedTuple):
    position: int
    spelling: str


def most_of(size: int) -> int:
    """Return how many submissions count as most of a class. It is above half in a small one, where a few may copy."""
    return max(size // 2 + 1, min(size, 4), 3)


@once_per_assignment
def with_shared_code(assignment: Assignment) -> tuple[Assignment, list[SharedCode]]:
    """Return the assignment with the code that most of its class shares added to its starter code, and that code."""
    shared = _find_shared_code(assignment)
    added = [place.code for it in shared for place in it.places]
    starter = assignment.starter | KnownCode(added) if added else assignment.starter
    return attrs.evolve(assignment, starter=starter), shared


def _find_shared_code(assignment: Assignment) -> list[SharedCode]:
    """Return the code shared by the whole class, then by each task, leaving out the starter code that was supplied."""
    submissions = [own for it in assignment.submissions if (own := list(filter(is_searched, it.documents)))]
    if len(submissions) < most_of(len(submissions)):
        return []
    groups = [assignment.submissions, assignment.answers]
    pasted = pasted_files(*fingerprint_submissions(groups, assignment.starter)) if assignment.answers else {}
    # Copies count once, whatever their comments, and pasted AI answers don't count.
    texts = {it: unspaced("".join(it.bare_lines())) for own in submissions for it in own if it not in pasted}
    found, reported = list[SharedCode](), set[str]()
    for part in [submissions, *_tasks(submissions)]:
        unpasted = ([file for file in own if file in texts] for own in part)
        originals = list({frozenset(map(texts.get, own)): own for own in unpasted if own}.values())
        found += _shared_in(part, originals, assignment.starter, reported)
    return found


def _tasks(submissions: list[list[Document]]) -> Iterator[list[list[Document]]]:
    """Yield the students' files for each task: a folder or file name that much of the class has beside other files."""
    tasks: dict[str, dict[int, list[Document]]] = defaultdict(lambda: defaultdict(list))
    for number, own in enumerate(submissions):
        top = commonpath([f"/{file.inner_path}" for file in own])
        for file in own if len(own) > 1 else ():
            tasks[f"/{file.inner_path}".removeprefix(top).strip("/").partition("/")[0]][number].append(file)
    fewest = max(_MIN_SUBMISSIONS_PER_TASK, len(submissions) / 4)
    return (list(it.values()) for it in tasks.values() if fewest <= len(it) < len(submissions))


def _shared_in(
    submissions: list[list[Document]], originals: list[list[Document]], named: KnownCode, reported: set[str]
) -> Iterator[SharedCode]:
    """Yield each file's shared code, taken from the copy that has the most, and add its lines to `reported`."""
    lines = {file: _filled_lines(file) for own in submissions for file in own}
    common = _held_by_most([{it.spelling for file in own for it in lines[file]} for own in originals])
    joined = _held_by_most(
        [
            {(a.spelling, b.spelling) for file in own for a, b in pairwise(lines[file]) if a.spelling in common}
            for own in originals
        ]
    )
    blocks = {file: list(_blocks(lines[file], common, joined)) for own in originals for file in own}
    holding = defaultdict(list)
    for file, filled in lines.items():
        for line in common.intersection(it.spelling for it in filled):
            holding[line].append(file)

    for file in sorted(blocks, key=lambda it: -sum(map(len, blocks[it]))):
        if not (new := _significant_blocks(file, blocks[file], reported)):
            continue
        reported.update(line.spelling for block in new for line in block)
        known = named.find(file.lines, file.language) if named else set()
        if unnamed := _significant_blocks(
            file, [[line for line in block if line.position not in known] for block in new], set()
        ):
            yield _shared(file, unnamed, holding, len(submissions))


def _held_by_most(sets: list[set[Held]]) -> set[Held]:
    needed = most_of(len(sets))
    return {it for it, count in Counter(chain(*sets)).items() if count >= needed}


def _significant_blocks(file: Document, blocks: list[list[_Line]], reported: set[str]) -> list[list[_Line]]:
    """Return the blocks worth reporting, or none unless one is too long for chance. `reported` lines don't count."""
    sizes = [_count_words(file, block, reported) for block in blocks]
    if max(sizes, default=0) < _MIN_LONGEST_BLOCK_WORDS:
        return []
    return [
        block
        for block, size in zip(blocks, sizes, strict=True)
        if size >= _MIN_BLOCK_WORDS or (size and any(line.spelling.startswith(_COMMENT_STARTS) for line in block))
    ]


def _filled_lines(file: Document) -> list[_Line]:
    return [_Line(at, spelled) for at, spelled in enumerate(map(unspaced, file.lines)) if spelled]


def _blocks(lines: list[_Line], common: set[str], joined: set[tuple[str, str]]) -> Iterator[list[_Line]]:
    """Yield each run of lines that most of the class has in this order."""
    block: list[_Line] = []
    for line in lines:
        if block and (line.spelling not in common or (block[-1].spelling, line.spelling) not in joined):
            yield block
            block = []
        if line.spelling in common:
            block.append(line)
    if block:
        yield block


def _count_words(file: Document, block: list[_Line], reported: set[str]) -> int:
    texts = {file.lines[line.position].strip() for line in block if line.spelling not in reported}
    return sum(len(_WORD.findall(text)) for text in texts if not IMPORT.match(text))


def _shared(file: Document, blocks: list[list[_Line]], holding: dict[str, list[Document]], size: int) -> SharedCode:
    spellings = {line.spelling for block in blocks for line in block}
    counts = Counter(holder for line in spellings for holder in holding[line])
    files = tuple(holder for holder, count in counts.items() if 2 * count > len(spellings))
    return SharedCode(
        places=tuple(Place(file, range(block[0].position, block[-1].position + 1)) for block in blocks),
        holders=frozenset(str(it.submission) for it in files),
        documents=files,
        class_size=size,
    )
