"""What was found, and where."""

from collections.abc import Iterable, Mapping
from typing import Any

import attrs

from aicd.scan.values.documents import Document

CLASSMATE, MODEL_ANSWER, SHARED_CODE = "classmate", "model-answer", "shared-code"
_LONGEST_QUOTE = 200


@attrs.frozen
class Place:
    document: Document
    lines: range = range(0)
    """Positions in `document.lines`. There are none when the file as a whole is meant."""

    @property
    def code(self) -> list[str]:
        return self.document.lines[self.lines.start : self.lines.stop]

    def record(self) -> dict[str, Any]:
        """Lines count from 1, with both ends included. In a notebook they count within their cells."""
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
    """A few words for a summary, such as "text left from a chat". Without them it counts against nobody."""
    description: str
    """A whole sentence that names no other student."""
    place: Place
    quote: str = ""
    points_to_a_model: bool = True
    """Whether it keeps the file from being called `likely-human`."""
    details: Mapping[str, Any] = attrs.field(factory=dict, hash=False)
    """Further fields for its record."""

    def record(self) -> dict[str, Any]:
        fields = {"kind": self.kind, "description": self.description, **self.place.record(), "quote": self.quote}
        return {**fields, **self.details}


@attrs.frozen
class Passage:
    own: Place
    other: Place

    def record(self) -> dict[str, Any]:
        return {**self.own.record(), "other": self.other.record()}


@attrs.frozen(kw_only=True)
class Match(Finding):
    """Code that a file has in common with a classmate's submission or with an AI answer."""

    other: str
    passages: tuple[Passage, ...]
    share: float
    """How much of the submission's code lies in the passages. Starter code counts neither way."""
    other_share: float
    is_identical: bool = False
    """The two hold the same text throughout, white space aside."""
    also_in: int = 0
    """How many further submissions of the class hold most of these passages."""

    def record(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "description": self.description,
            "other": self.other,
            "share": round(self.share, 3),
            "other_share": round(self.other_share, 3),
            "identical": self.is_identical,
            "also_in": self.also_in,
            "passages": [passage.record() for passage in self.passages],
        }


@attrs.frozen
class SharedCode:
    """Lines that most of the class holds word for word, as they stand in one file."""

    places: tuple[Place, ...]
    holders: frozenset[str] = attrs.field(repr=False)
    documents: tuple[Document, ...] = attrs.field(repr=False)
    class_size: int
    is_built_on: bool
    """Its holders differ in the rest of their code, as they would if it was handed out."""

    @property
    def lines(self) -> list[str]:
        return [line for place in self.places for line in place.code]

    @property
    def description(self) -> str:
        return (
            f"{len(self.holders):,} of {self.class_size:,} submissions hold this code, so it is left out of the scores."
            " It is probably starter code. If you didn't hand it out, it may be one answer that they all pasted."
        )

    def findings(self) -> Iterable[Finding]:
        """Yield a finding for each file that holds this code."""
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
    """Name each kind of finding once, for a summary."""
    return ", ".join(dict.fromkeys(it.label for it in findings if it.label))


def quotation(line: str) -> str:
    line = line.strip()
    return line if len(line) <= _LONGEST_QUOTE else f"{line[:_LONGEST_QUOTE]}…"
