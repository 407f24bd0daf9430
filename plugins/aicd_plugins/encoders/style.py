"""The `style` encoder: habits of layout, commenting and naming that mean the same in every language."""

from collections.abc import Iterator, Sequence
from functools import cache

import attrs
import numpy as np

from aicd import Array, FeatureEncoder, Features, Rows, arrays, lines_of

Named = Iterator[tuple[str, Array]]

ABSENT = -1.0
"""The value of a share or a mean over no items, such as the length of comments where there are none."""


@attrs.define(kw_only=True, slots=False)
class Style(FeatureEncoder):
    """Computes language-agnostic statistics of lines, comments, spacing and names, ignoring indents and line ends."""

    def encode(self, rows: Rows) -> Features:
        blocks = [np.column_stack([values for _, values in _measures(text)]) for text in arrays.texts(rows)]
        return np.vstack([np.empty((0, len(names()))), *blocks]).astype(np.float32)

    def describe(self, row: Rows, columns: Sequence[int]) -> Sequence[tuple[str, int | None]]:
        values = self.encode(row)[0]
        return [(f"{names()[at]}: {'none' if values[at] == ABSENT else f'{values[at]:.3g}'}", None) for at in columns]


@cache
def names() -> list[str]:
    return [name for name, _ in _measures(arrays.Text(Rows({"code": ["x"]})))]


class _PerRow:
    """Per-row statistics of integer values, over items such as lines or names at the sorted byte offsets `places`."""

    def __init__(self, text: arrays.Text, places: Array) -> None:
        self.count = np.diff(np.searchsorted(places, text.row_starts), append=len(places))
        self._filled = np.flatnonzero(self.count)
        self._firsts = (self.count.cumsum() - self.count)[self._filled]

    @property
    def rows(self) -> Array:
        return np.arange(len(self.count)).repeat(self.count)

    def mean(self, values: Array) -> Array:
        means = np.full(len(self.count), ABSENT)
        means[self._filled] = np.add.reduceat(values, self._firsts, dtype=np.int64) / self.count[self._filled]
        return means

    def spread(self, values: Array) -> Array:
        variance = np.maximum(self.mean(values**2) - self.mean(values) ** 2, 0)
        return np.where(self.count > 0, np.sqrt(variance), ABSENT)

    def distinct(self, hashes: Array) -> Array:
        order = np.sort(self.rows << 32 | hashes)
        return self.mean(np.diff(order, prepend=-1) != 0)


def _measures(text: arrays.Text) -> Named:
    for measure in (_lines, _comments, _spacing, _names, _marks):
        yield from measure(text)


def _lines(text: arrays.Text) -> Named:
    starts, ends = text.lines
    lengths, lines = ends - starts, _PerRow(text, ends)
    blank = lengths == 0
    comment = (text.regions[starts] == arrays.COMMENT) & ~blank
    code = ~blank & ~comment
    # Only an empty row starts or ends with a blank line, so `np.roll` carries no blank over from another row.
    first = np.diff(lines.rows, prepend=-1) != 0
    after_blank, before_blank = np.roll(blank, 1) & ~first, np.roll(blank & ~first, -1)
    after_comment = np.roll(comment, 1) & ~first
    yield "number of lines", lines.count
    yield "share of blank lines", lines.mean(blank)
    yield "share of comment lines", lines.mean(comment)
    yield "share of blank lines that follow another", _PerRow(text, ends[blank]).mean(after_blank[blank])
    padded = [_padded_lines(source) for source in text.source.code]
    yield "share of lines that end in white space", np.array([filled for filled, _ in padded]) / lines.count
    yield "share of lines of white space alone", np.array([empty for _, empty in padded]) / lines.count
    of_code, last = _PerRow(text, ends[code]), text.bytes[ends - 1]
    yield "mean length of a line of code", of_code.mean(lengths[code])
    yield "spread of line lengths", of_code.spread(lengths[code])
    for limit in (10, 40, 72, 100):
        yield f"share of lines of code over {limit} characters", of_code.mean(lengths[code] > limit)
    yield "share of lines of code that end in a comment", of_code.mean(text.regions[ends[code] - 1] == arrays.COMMENT)
    yield "share of lines that are a lone opening brace", of_code.mean(((lengths == 1) & (last == ord("{")))[code])
    sums = np.add.reduceat(text.hashes, text.token_numbers[starts], dtype=np.uint32)
    long = code & (lengths > 8)
    yield "share of lines that are not repeats", _PerRow(text, ends[long]).distinct(sums[long])
    for name, marks in (("an opening brace or a colon", b"{:"), ("a closing brace", b"}"), ("a semicolon", b";")):
        chosen = code & arrays.one_of(last, marks)
        yield f"share of blank lines after {name}", _PerRow(text, ends[chosen]).mean(before_blank[chosen])
    opens = ~blank & (after_blank | first)
    sizes, paragraphs = np.bincount(np.cumsum(opens)[~blank])[1:], _PerRow(text, ends[opens])
    yield "mean lines between blank lines", paragraphs.mean(sizes)
    yield "spread of lines between blank lines", paragraphs.spread(sizes)
    yield "share of paragraphs that open with a comment", paragraphs.mean(comment[opens])
    opens = comment & ~after_comment
    sizes, blocks = np.bincount(np.cumsum(opens)[comment])[1:], _PerRow(text, ends[opens])
    yield "comment blocks per line", lines.mean(opens)
    yield "mean lines in a comment block", blocks.mean(sizes)
    yield "share of comment blocks of one line", blocks.mean(sizes == 1)
    yield "share of comment blocks after a blank line", blocks.mean(after_blank[opens])
    of_comments = _PerRow(text, ends[comment])
    yield "mean length of a comment line", of_comments.mean(lengths[comment])
    yield "spread of comment line lengths", of_comments.spread(lengths[comment])
    yield "share of comment lines before a blank line", of_comments.mean(before_blank[comment])


def _padded_lines(code: str) -> tuple[int, int]:
    padded = [line for line in lines_of(code) if line.endswith((" ", "\t"))]
    empty = sum(map(str.isspace, padded))
    return len(padded) - empty, empty


def _comments(text: arrays.Text) -> Named:
    pieces = np.flatnonzero(text.opens_piece)
    is_comment = text.regions[pieces] == arrays.COMMENT
    starts, ends = pieces[is_comment], np.append(pieces[1:], len(text.bytes))[is_comment]
    short = (text.bytes[starts] == ord("#")) | (text.bytes[starts + 1] == ord("/"))
    yield "share of comments that are blocks or docstrings", _PerRow(text, starts).mean(~short)
    starts, ends = starts[short], ends[short]
    comments, body = _PerRow(text, starts), starts + 1 + (text.bytes[starts] != ord("#"))
    spaced = text.bytes[body] == arrays.SPACE
    opening, closing = text.kinds[body + spaced], text.bytes[ends - 1]
    yield "mean length of a line comment", comments.mean(ends - starts)
    yield "share of comments with a space after the mark", comments.mean(spaced)
    yield "share of comments that start with a capital", comments.mean(opening == arrays.UPPER)
    yield "share of comments that start in lower case", comments.mean(opening == arrays.LOWER)
    yield "share of comments that end with a full stop", comments.mean(closing == ord("."))
    yield "share of comments that end like code", comments.mean(arrays.one_of(closing, b";{})]"))
    yield "share of comments that end with a word", comments.mean(text.kinds[ends - 1] > 0)


def _spacing(text: arrays.Text) -> Named:
    places = text.starts[
        (text.token_kinds == 0) & (text.token_regions == arrays.CODE) & (text.first_bytes != arrays.NEWLINE)
    ]
    marks, before, after = text.bytes[places], text.bytes[places - 1], text.bytes[places + 1]
    operators = b"=+-*/<>!&|%^:"
    alone = ~arrays.one_of(before, operators + b"\n") & ~arrays.one_of(after, operators + b"\n")
    for name, characters in (("=", b"="), ("+ or %", b"+%"), ("- * or /", b"-*/"), ("< or >", b"<>")):
        chosen = alone & arrays.one_of(marks, characters)
        tally, left, right = (
            _PerRow(text, places[chosen]),
            before[chosen] == arrays.SPACE,
            after[chosen] == arrays.SPACE,
        )
        yield f"share of {name} with spaces around", tally.mean(left & right)
        yield f"share of {name} with a space on one side", tally.mean(left != right)
    for mark in ",;(:{":
        chosen = (marks == ord(mark)) & (after != arrays.NEWLINE)
        yield f"share of {mark} with a space after", _PerRow(text, places[chosen]).mean(after[chosen] == arrays.SPACE)
    for mark in ",;(){:":
        chosen = (marks == ord(mark)) & (before != arrays.NEWLINE)
        yield f"share of {mark} with a space before", _PerRow(text, places[chosen]).mean(before[chosen] == arrays.SPACE)


def _names(text: arrays.Text) -> Named:
    hashes, starts, ends = text.hashes, text.starts, text.ends
    in_code, first = text.token_regions == arrays.CODE, text.first_kinds
    tokens = _PerRow(text, starts[in_code])
    yield "share of tokens that are keywords", tokens.mean(((first > 0) & ~text.is_name)[in_code])
    yield "share of tokens that are numbers", tokens.mean(first[in_code] == arrays.DIGIT)
    chosen = in_code & text.is_name & (first != arrays.DIGIT)
    yield "share of tokens that are names", tokens.mean(chosen[in_code])
    tally, lengths = _PerRow(text, starts[chosen]), (ends - starts)[chosen]
    kinds, first = text.token_kinds[chosen], first[chosen]
    yield "mean length of a name", tally.mean(lengths)
    yield "spread of name lengths", tally.spread(lengths)
    yield "share of names of one letter", tally.mean(lengths == 1)
    yield "share of names of two or three letters", tally.mean((lengths > 1) & (lengths < 4))
    yield "share of names over 15 letters", tally.mean(lengths > 15)
    yield "share of names that are not repeats", tally.distinct(hashes[chosen])
    yield (
        "share of names in snake_case",
        tally.mean(kinds & (arrays.LOWER | arrays.UPPER | arrays.UNDERSCORE) == arrays.LOWER | arrays.UNDERSCORE),
    )
    yield "share of names in camelCase", tally.mean((first == arrays.LOWER) & (kinds & arrays.UPPER > 0))
    yield "share of names in PascalCase", tally.mean((first == arrays.UPPER) & (kinds & arrays.LOWER > 0))
    yield "share of names in capitals", tally.mean((kinds & arrays.LOWER == 0) & (lengths > 1))
    yield "share of names with a digit", tally.mean(kinds & arrays.DIGIT > 0)
    yield "share of names that start with _", tally.mean(first == arrays.UNDERSCORE)
    for region, name in ((arrays.COMMENT, "comments"), (arrays.STRING, "strings")):
        chosen = text.token_regions == region
        yield f"share of tokens in {name}", _PerRow(text, starts).mean(chosen)
        tally, kinds = _PerRow(text, starts[chosen]), text.token_kinds[chosen]
        yield f"share of plain words in {name}", tally.mean(kinds == arrays.LOWER)
        yield f"share of words beyond ASCII in {name}", tally.mean(kinds & arrays.FOREIGN > 0)


def _marks(text: arrays.Text) -> Named:
    strings = text.starts[text.token_opens_piece & (text.token_regions == arrays.STRING)]
    yield "share of strings in double quotes", _PerRow(text, strings).mean(text.bytes[strings] == ord('"'))
    starts = text.starts[text.token_regions == arrays.CODE]
    cells = text.rows[starts].astype(np.intp) << 8 | text.bytes[starts]
    counts = np.bincount(cells, minlength=len(text.source) << 8).reshape(-1, 256)
    for mark in "(,.=[{;<!?":
        yield f"uses of {mark} per line", counts[:, ord(mark)] / counts[:, arrays.NEWLINE]
