"""The lines of a document that are its author's own, and so are judged."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import attrs

from aicd.code.length import filled_positions
from aicd.code.lexing import multiline_regions
from aicd.scan.read.documents import Document
from aicd.scan.results import Span
from aicd.scan.score.known import KnownCode

# A longer one is more likely a slip of the quick lexer than a comment or a string.
_LONGEST_REGION = 200
# Not the backtick: templates nest, and the lexer then takes the code between them for text.
_SURE_OPENERS = ("/*", '"""', "'''")


@attrs.frozen
class Excerpt:
    document: Document
    positions: Sequence[int]
    """Of the judged lines in the document, with the blank ones among them."""
    lines: list[str]

    @classmethod
    def at(cls, document: Document, positions: Sequence[int]) -> "Excerpt":
        return cls(document, positions, [document.lines[at] for at in positions])

    @property
    def code(self) -> str:
        return "\n".join(self.lines) + "\n"

    @property
    def is_whole(self) -> bool:
        return len(self.positions) == len(self.document.lines)

    def spans(self, window: range, score: float) -> Iterator[Span]:
        """The window in the document's own numbers: a span for each unbroken run of judged lines in a cell."""
        places = [(at, *self.document.place(self.positions[at])) for at in window]

        def run_of(place: tuple[int, int | None, int]) -> tuple[int | None, int, int]:
            at, cell, number = place
            # Outside a notebook, the numbers jump where prose lies between two blocks of code.
            return cell, self.positions[at] - at, 0 if cell else number - at

        for (cell, *_), run in groupby(places, key=run_of):
            if numbers := [number for at, _, number in run if self.lines[at].strip()]:
                yield Span(numbers[0], numbers[-1], score, cell)


def excerpt_of(document: Document, known: KnownCode, added: Iterable[range] | None = None) -> Excerpt:
    lines = document.lines
    left_out = known.find(lines, document.language) if known else set()
    if added is not None:
        left_out |= set(filled_positions(lines)).difference(*added)
    if not left_out:
        return Excerpt(document, range(len(lines)), lines)
    # Half of a comment or a string would turn the prose after it into code, or the code into prose.
    for region in multiline_regions(lines, document.language, _SURE_OPENERS):
        if len(region) <= _LONGEST_REGION and (region[0] in left_out or region[-1] in left_out):
            left_out.update(region)
    positions, keeping = [], False
    for at, line in enumerate(lines):
        keeping = at not in left_out if line.strip() else keeping
        if keeping:
            positions.append(at)
    while positions and not lines[positions[-1]].strip():
        positions.pop()
    return Excerpt.at(document, positions)
