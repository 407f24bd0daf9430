"""What a local fit sees of code: which short runs of characters, and of tokens' shapes, it holds.

The code and its comments are described apart, and the comments' part is bounded. So one comment, a header or the
script that an author writes in can move a score only a little.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from aicd.code import arrays
from aicd.code.lexing import is_comment, split_regions
from aicd.core.rows import Array, Rows
from aicd.scan.values.documents import Document

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_BITS = 18
_NAME_LENGTHS = (2, 4, 9)
_COMMENTS_LENGTH = 0.45
"""The most that the comments' part of a row can measure, where the code's part measures 1."""
_COMMENTS_FOR_FULL_WEIGHT = 5
_LONGEST_COMMENT = 80
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_OTHER_SCRIPT = re.compile(r"[^\W\x00-\u024f]")
_COMMENT_MARK = re.compile(r"[#/*\"'= ]*")


class Parted(NamedTuple):
    code: str
    comments: list[str]
    """The start of each comment after the file's header. Comments with no code between them count as one."""


def bare_code(document: Document) -> str:
    return part_comments(document.code, document.language).code


def without_stray_comments(code: str, language: str) -> str:
    """The code without its header, its comments in other scripts, and a comment that is its only one."""
    parted = part_comments(code, language)
    return part_comments(code, language, keep_plain=True).code if len(parted.comments) > 1 else parted.code


def part_comments(code: str, language: str, *, keep_plain: bool = False) -> Parted:
    """Take the comments out of the code, with the lines that hold nothing else.

    `keep_plain` leaves in those that come after the header and are in the Latin script.
    """
    pieces = split_regions(code, language)
    kept, comments, follows_code = [pieces[0]], [], bool(pieces[0].strip())
    for before, piece, after in zip(pieces[::2], pieces[1::2], pieces[2::2], strict=False):
        stays = keep_plain and not _OTHER_SCRIPT.search(piece) and any(map(str.strip, kept))
        if stays or not is_comment(before, piece):
            kept += [piece, after]
            follows_code = True
            continue
        if follows_code:
            comments.append(" ".join(piece.split())[:_LONGEST_COMMENT])
        kept[-1] = kept[-1].rstrip(" \t")
        opens_line = next((text for text in reversed(kept) if text), "\n").endswith("\n")
        if rest := after.lstrip(" \t").removeprefix("\n") if opens_line else after:
            kept.append(rest)
        follows_code = bool(after.strip())
    return Parted("".join(kept), comments)


def features_of(pieces: Sequence[tuple[str, str]]) -> csr_array:
    """A row for each (code, language), which depends on that piece alone."""
    from scipy.sparse import csr_array, diags_array, hstack, vstack

    if not pieces:
        return csr_array((0, 5 << _BITS), dtype=np.float32)
    parted = [part_comments(*piece) for piece in pieces]
    code = Rows({"code": [_NOT_ASCII.sub("x", it.code) for it in parted], "language": [it for _, it in pieces]})
    comments = Rows({"code": [_plain(it.comments) for it in parted], "language": ["c"] * len(pieces)})
    # A lone comment counts for nothing.
    weights = np.clip([(len(it.comments) - 1) / (_COMMENTS_FOR_FULL_WEIGHT - 1) for it in parted], 0, 1)
    of_code = vstack([hstack(list(_code_blocks(text))) for text in arrays.texts(code)]) / np.sqrt(3)
    of_comments = vstack([hstack(list(_comment_blocks(text))) for text in arrays.texts(comments)]) / np.sqrt(2)
    return csr_array(hstack([of_code, diags_array(_COMMENTS_LENGTH * weights) @ of_comments]), dtype=np.float32)


def _plain(comments: list[str]) -> str:
    """Of a comment in another script, only the mark that opens it is kept."""
    return "\n".join(it if it.isascii() else _COMMENT_MARK.findall(it)[0] for it in comments)


def _code_blocks(text: arrays.Text) -> Iterator[csr_array]:
    lengths = np.digitize(text.ends - text.starts, _NAME_LENGTHS)
    yield _token_runs(text, _shapes(text, text.token_kinds + 32 * lengths), range(1, 4))
    yield _token_runs(text, _shapes(text, text.token_kinds), range(3, 5))
    yield _runs(text.bytes, text.rows, len(text.source), range(3, 5))


def _comment_blocks(text: arrays.Text) -> Iterator[csr_array]:
    yield _token_runs(text, text.hashes, range(1, 2))
    yield _token_runs(text, _shapes(text, text.token_kinds), range(1, 4))


def _shapes(text: arrays.Text, name_shapes: Array) -> Array:
    """Each token, with its shape in place of a name, and whether a space comes before it."""
    follows_space = text.bytes.take(text.starts - 1) == arrays.SPACE
    return np.asarray(2 * np.where(text.is_name, name_shapes, text.hashes).astype(np.uint32) + follows_space)


def _token_runs(text: arrays.Text, symbols: Array, sizes: range) -> csr_array:
    return _runs(symbols, text.rows.take(text.starts), len(text.source), sizes)


def _runs(symbols: Array, rows: Array, row_count: int, sizes: range) -> csr_array:
    """Rows of length 1 that say which runs of symbols of these sizes each holds."""
    from scipy.sparse import csr_array

    hashes, cells = np.ones(len(symbols), dtype=np.uint32), []
    for offset in range(sizes[-1]):
        count = max(len(symbols) - offset, 0)
        hashes = arrays.mix(hashes[:count] + symbols[offset:])
        if offset + 1 in sizes:
            cells.append((rows[:count] << _BITS | hashes >> (32 - _BITS))[rows[:count] == rows[offset:]])
    found = arrays.distinct(np.concatenate(cells))
    counts = np.bincount(found >> _BITS, minlength=row_count)
    values = np.repeat(np.maximum(counts, 1).astype(np.float32) ** -0.5, counts)
    columns = (found & (1 << _BITS) - 1).astype(np.int32)
    return csr_array((values, columns, np.append(0, counts.cumsum()).astype(np.int32)), shape=(row_count, 1 << _BITS))
