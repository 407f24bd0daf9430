"""Split code into the tokens that formatting doesn't change, and mark the names that a person could rename."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from aicd.code.arrays import CODE, DIGIT, NEWLINE, STRING, Text, one_of, texts
from aicd.code.lexing import single_spaced
from aicd.core.rows import Array, Rows
from aicd.scan.values.documents import Document

IMPORT = re.compile(
    r"\s*(?:(?:import|package|use|namespace|require(?:_relative|_once)?|library)\b(?!\s*[=.])|using [\w. ]+;"
    r"|from [\w.]+ import\b|#\s*include\b|(?:const|let|var) [^=]{1,200}= require\()"
)
# Formatters add and remove these.
_LAYOUT, _QUOTES = b";,(){}\\\n", b"'\"`\n"
_ANY_STRING = 1  # This is odd, so that it can't collide with a name, which is encoded as an even number.
# Keywords in one language, and everyday names in the others.
_ALSO_NAMES = "number string map type range match mod loop any fn func use template package final chan short"


class Tokens(NamedTuple):
    """A file's tokens, with the line of each. A string is one token, and its words are listed separately."""

    lines: Array
    hashes: Array
    is_name: Array
    word_lines: Array
    words: Array


def tokens_of(documents: Sequence[Document]) -> Iterator[Tokens]:
    """Yield the tokens of each document, without its comments, layout and imports."""
    if not documents:
        return
    codes = [single_spaced(document.lines) for document in documents]
    rows = Rows({"code": codes, "language": [document.language for document in documents]})
    found = (tokens for text in texts(rows, keep_layout=True) for tokens in _split(text))
    for document, tokens in zip(documents, found, strict=True):
        is_code = np.array([not IMPORT.match(line) for line in document.lines])
        kept, said = is_code[tokens.lines], is_code[tokens.word_lines]
        # A formatter may cut a long string into several.
        is_string = tokens.hashes == _ANY_STRING
        kept[1:] &= ~(is_string[1:] & is_string[:-1])
        yield Tokens(*(values[kept] for values in tokens[:3]), *(values[said] for values in tokens[3:]))


def _split(text: Text) -> Iterator[Tokens]:
    """Yield the tokens of each row."""
    is_string = (text.token_regions == STRING) & text.token_opens_piece
    is_code = (text.token_regions == CODE) & ~one_of(text.first_bytes, _LAYOUT)
    is_name = is_code & (text.is_name | np.isin(text.hashes, _also_names())) & (text.first_kinds != DIGIT)
    # Renaming the variable `size` leaves `cache.size` and `cache->size` alone, so they are different names.
    before, second_before = np.roll(text.first_bytes, 1), np.roll(text.first_bytes, 2)
    is_member = is_name & (one_of(before, b".") | one_of(before, b">") & one_of(second_before, b"-"))
    hashes = np.where(is_string, np.uint32(_ANY_STRING), np.where(is_member, ~text.hashes, text.hashes))
    is_line_end = text.first_bytes == NEWLINE
    lines = np.cumsum(is_line_end, dtype=np.int32) - is_line_end
    firsts = np.searchsorted(text.starts, text.row_starts)
    is_word = (text.token_regions == STRING) & ~one_of(text.first_bytes, _QUOTES)
    kept, words = (
        np.split(chosen, np.searchsorted(chosen, firsts[1:]))
        for chosen in map(np.flatnonzero, (is_code | is_string, is_word))
    )
    for first, own, said in zip(lines[firsts], kept, words, strict=True):
        yield Tokens(lines[own] - first, hashes[own], is_name[own], lines[said] - first, text.hashes[said])


@cache
def _also_names() -> Array:
    return Text(Rows({"code": [_ALSO_NAMES], "language": ["c"]})).hashes
