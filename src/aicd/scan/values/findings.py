"""Findings, matches and pairs of similar submissions, and their places in the code."""

from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import Any, NamedTuple

import attrs

from aicd.scan.values.documents import Document

CLASSMATE, MODEL_ANSWER, SHARED_CODE = "classmate", "model-answer", "shared-code"
REFERENCE, KNOWN_SOLUTION = "reference", "known-solution"
_LONGEST_QUOTE = 200


@attrs.frozen
class Place:
    document: Document
    lines: range = range(0)
    """Positions in `document.lines`. An empty range means the whole file."""

    @property
    def code(self) -> list[str]:
        return self.document.lines[self.lines.start : self.lines.stop]

    def record(self) -> dict[str, Any]:
        """Return the place as JSON fields. Line ranges are one-based and inclusive, and per cell in a notebook."""
        record: dict[str, Any] = {"path": self.document.path}
        if self.lines:
            (cell, start), (end_cell, end) = map(self.document.place, (self.lines[0], self.lines[-1]))
            record |= {"start_line": start, "end_line": end}
            record |= {} if cell is None else {"cell": cell, "end_cell": end_cell}
        return record

    @property
    def where(self) -> str:
        """The lines in words, such as "lines 3-9"."""
        if not self.lines:
            return "the whole file"
        (cell, start), (end_cell, end) = map(self.document.place, (self.lines[0], self.lines[-1]))
        if cell != end_cell:
            return f"cell {cell}, line {start} to cell {end_cell}, line {end}"
        lines = f"line {start}" if start == end else f"lines {start}-{end}"
        return lines if cell is None else f"cell {cell}, {lines}"


@attrs.frozen(kw_only=True)
class Finding:
    """Something in one file that anyone can check by reading."""

    kind: str
    """A short name for programs, such as "fence"."""
    label: str
    """A few words for summaries, such as "text left from a chat". An unlabelled finding is only informational."""
    description: str
    """A whole sentence that names no other student."""
    place: Place
    quote: str = ""
    points_to_a_model: bool = True
    """Whether it keeps the file from being called `likely-human`."""
    details: Mapping[str, Any] = attrs.field(factory=dict, hash=False)
    """Extra fields for the finding's JSON record."""

    def record(self) -> dict[str, Any]:
        fields = {"kind": self.kind, "description": self.description, **self.place.record(), "quote": self.quote}
        return {**fields, **self.details}


@attrs.frozen
class Passage:
    own: Place
    other: Place

    def record(self) -> dict[str, Any]:
        return {**self.own.record(), "other": self.other.record()}


class Extent(NamedTuple):
    """The share of each side's code that lies in the matching passages, not counting starter code."""

    share: float
    other_share: float
    is_identical: bool
    """Whether the two sides are identical apart from white space."""


@attrs.frozen(kw_only=True)
class Match(Finding):
    """Code that a file shares with a classmate's submission, an AI answer, the reference or a known solution."""

    other: str
    passages: tuple[Passage, ...]
    in_file: Extent
    """The extent of the match in this file and the files it matches. The next three fields cover whole submissions."""
    share: float
    other_share: float
    is_identical: bool = False
    also_in: int = 0
    """The number of other submissions in the class that contain most of these passages."""

    def record(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "description": self.description,
            "other": self.other,
            "share": round(self.in_file.share, 3),
            "other_share": round(self.in_file.other_share, 3),
            "identical": self.in_file.is_identical,
            "submission_share": round(self.share, 3),
            "also_in": self.also_in,
            "passages": [passage.record() for passage in self.passages],
        }


class Grade(StrEnum):
    """How alike two submissions are, from the strongest grade to the weakest."""

    IDENTICAL = "identical"
    MATCHING = "matching code"
    UNUSUAL = "unusually alike"
    ORDINARY = "ordinary"

    @property
    def advice(self) -> str:
        return {
            Grade.IDENTICAL: "They handed in the same code. Ask both about it.",
            Grade.MATCHING: "Some code is the same or nearly so. Read it, and ask both unless it is very short.",
            Grade.UNUSUAL: "This could be chance or a reworked copy. It is worth a look if it happens again.",
            Grade.ORDINARY: "Honest answers are often this alike, so there is nothing to do.",
        }[self]


@attrs.frozen
class Pair:
    """Two submissions of a class, and how alike their code is."""

    first: str
    second: str
    similarity: float
    """From 0 to 1. Starter code is not counted, and code that many classmates have counts little."""
    grade: Grade
    passages: tuple[Passage, ...] = attrs.field(default=(), repr=False)
    """Their `own` side is in the first submission."""

    @property
    def mirrored(self) -> "Pair":
        passages = tuple(Passage(it.other, it.own) for it in self.passages)
        return Pair(self.second, self.first, self.similarity, self.grade, passages)


@attrs.frozen
class SharedCode:
    """Code that most submissions contain word for word, with its places in one example file."""

    places: tuple[Place, ...]
    holders: frozenset[str] = attrs.field(repr=False)
    documents: tuple[Document, ...] = attrs.field(repr=False)
    class_size: int

    @property
    def lines(self) -> list[str]:
        return [line for place in self.places for line in place.code]

    @property
    def description(self) -> str:
        return (
            f"{len(self.holders):,} of {self.class_size:,} submissions contain this code, so it is not scored."
            " It is probably starter code. If you didn't hand it out, it may be one answer that they all pasted."
        )

    def findings(self) -> Iterable[Finding]:
        """Yield a finding for each file that contains this code."""
        details = {"submissions": len(self.holders), "class_size": self.class_size}
        description, quote = self.description, "\n".join(self.lines)
        for document in self.documents:
            yield Finding(
                kind=SHARED_CODE,
                label="",
                description=description,
                place=Place(document),
                quote=quote,
                points_to_a_model=False,
                details=details,
            )


def labels_of(findings: Iterable[Finding]) -> str:
    """Return the findings' distinct labels, separated by commas."""
    return ", ".join(dict.fromkeys(it.label for it in findings if it.label))


def quotation(line: str) -> str:
    line = line.strip()
    return line if len(line) <= _LONGEST_QUOTE else f"{line[:_LONGEST_QUOTE]}…"
