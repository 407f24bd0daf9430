"""Views of code, each of which turns it into a stream of symbols for n-grams."""

from typing import NamedTuple

import numpy as np

from aicd import Array, arrays


class Stream(NamedTuple):
    """Symbols, each with its row and the bytes that it spans. An n-gram stays within one value of `runs`."""

    symbols: Array
    starts: Array
    ends: Array
    rows: Array
    runs: Array


def _stream(text: arrays.Text, symbols: Array, starts: Array, ends: Array, runs: Array | None = None) -> Stream:
    rows = text.rows.take(starts)
    return Stream(symbols.astype(np.uint32, copy=False), starts, ends, rows, rows if runs is None else runs)


def _of_tokens(text: arrays.Text, symbols: Array, keep: Array, runs: Array | None = None) -> Stream:
    at = np.flatnonzero(keep)
    kept_runs = None if runs is None else runs.take(at)
    return _stream(text, symbols.take(at), text.starts.take(at), text.ends.take(at), kept_runs)


def tokens(text: arrays.Text) -> Stream:
    """Return the words and punctuation outside comments. A comment is reduced to its first character."""
    return _of_tokens(text, text.hashes, (text.token_regions != arrays.COMMENT) | text.token_opens_piece)


def shapes(text: arrays.Text) -> Stream:
    """Return keywords and punctuation with their spacing. A name is reduced to its casing and rough length."""
    lengths = arrays.rough(text.sizes)
    symbols = np.where(text.is_name, text.casing | lengths << 10, text.hashes)
    symbols = arrays.mix(symbols + (text.bytes.take(text.starts - 1) == arrays.SPACE))
    return _of_tokens(text, symbols, (text.token_regions == arrays.CODE) | text.token_opens_piece)


def words(text: arrays.Text) -> Stream:
    """Return the lower-case words within names: `maxRowCount` and `max_row_count` give the same three."""
    starts, ends, names = text.name_words
    return _stream(text, arrays.hash_spans(text.bytes | 0x20, starts, ends), starts, ends, names)


def lines(text: arrays.Text) -> Stream:
    """Return each line as its first keyword or mark, and its last mark. All comment lines get the same symbol."""
    starts, ends = text.lines
    first, comment = text.token_numbers.take(starts), text.regions.take(starts) == arrays.COMMENT
    opening = np.where(comment, 1, np.where(text.is_name.take(first), 2, text.hashes.take(first)))
    closing = np.where(comment | (text.kinds.take(ends - 1) > 0), 0, text.bytes.take(ends - 1))
    return _stream(text, arrays.mix(arrays.mix(opening.astype(np.uint32)) + closing), starts, ends)


def comments(text: arrays.Text) -> Stream:
    """Return the words and punctuation of comments and docstrings, with the line end that follows."""
    return _of_comments(text, text.hashes)


def comment_shapes(text: arrays.Text) -> Stream:
    """Return comments without their topic: a word of over three letters is reduced to its casing and ending."""
    last = text.bytes.take(text.ends - 1)
    ending = (last * arrays.one_of(last, b"sdgy")).astype(np.uint32)
    return _of_comments(text, np.where(text.sizes <= 3, text.hashes, text.casing | ending << 10))


def comment_characters(text: arrays.Text) -> Stream:
    places = np.flatnonzero(text.regions == arrays.COMMENT)
    return _stream(text, text.bytes.take(places), places, places + 1, text.opens_piece.take(places).cumsum())


def characters(text: arrays.Text) -> Stream:
    places = np.arange(len(text.bytes))
    return _stream(text, text.bytes, places, places + 1)


def _of_comments(text: arrays.Text, symbols: Array) -> Stream:
    inside = text.token_regions == arrays.COMMENT
    keep = inside | np.roll(inside, 1) & (text.first_bytes == arrays.NEWLINE)
    return _of_tokens(text, symbols, keep, np.cumsum(inside & text.token_opens_piece, dtype=np.int32))
