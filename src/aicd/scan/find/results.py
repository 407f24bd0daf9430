"""What was found, and where."""

from typing import Any

import attrs

from aicd.code.lexing import is_comment, split_regions
from aicd.scan.read.documents import Document

CLASSMATE, MODEL_ANSWER, SHARED_CODE = "classmate", "model-answer", "shared-code"
_LONGEST_QUOTE = 200


@attrs.frozen(eq=False)
class SourceFile:
    submission: str | None
    path: str
    document: Document = attrs.field(repr=False)

    def bare_lines(self) -> list[str]:
        """Its lines without their comments, where authors put their names."""
        pieces = split_regions("\n".join(self.document.lines), self.document.language)
        for at in range(1, len(pieces), 2):
            if is_comment(pieces[at - 1], pieces[at]):
                pieces[at] = "\n" * pieces[at].count("\n")
        return [line.rstrip() for line in "".join(pieces).split("\n")]


@attrs.frozen
class Place:
    file: SourceFile
    lines: range = range(0)
    """Positions in `file.document.lines`. There are none when the file as a whole is meant."""

    @property
    def code(self) -> list[str]:
        return self.file.document.lines[self.lines.start : self.lines.stop]

    def record(self) -> dict[str, Any]:
        """Lines count from 1, with both ends included. In a notebook they count within their cells."""
        record: dict[str, Any] = {"path": self.file.path}
        if self.lines:
            (cell, start), (end_cell, end) = map(self.file.document.place, (self.lines[0], self.lines[-1]))
            record |= {"start_line": start, "end_line": end}
            record |= {} if cell is None else {"cell": cell, "end_cell": end_cell}
        return record

    @property
    def where(self) -> str:
        """The lines in words, such as "lines 3-9"."""
        if not self.lines:
            return "the whole file"
        (cell, start), (end_cell, end) = map(self.file.document.place, (self.lines[0], self.lines[-1]))
        if cell != end_cell:
            return f"cell {cell}, line {start} to cell {end_cell}, line {end}"
        lines = f"line {start}" if start == end else f"lines {start}-{end}"
        return lines if cell is None else f"cell {cell}, {lines}"


@attrs.frozen
class Residue:
    """Something that a chat or a coding agent left behind."""

    kind: str
    place: Place
    quote: str
    description: str

    def record(self) -> dict[str, Any]:
        return {"kind": self.kind, "description": self.description, **self.place.record(), "quote": self.quote}


@attrs.frozen
class Passage:
    own: Place
    other: Place

    def record(self) -> dict[str, Any]:
        return {**self.own.record(), "other": self.other.record()}


@attrs.frozen(kw_only=True)
class Match:
    """Code that a submission has in common with a classmate's or with a model's answer."""

    kind: str
    submission: str
    other: str
    passages: tuple[Passage, ...]
    share: float
    """How much of the submission's code lies in the passages. Starter code counts neither way."""
    other_share: float
    is_identical: bool = False
    """The two hold the same text throughout, white space aside."""
    also_in: int = 0
    """How many further submissions of the class hold most of these passages."""

    @property
    def description(self) -> str:
        """It names nobody."""
        other = "a model's answer" if self.kind == MODEL_ANSWER else "a classmate's"
        if self.is_identical:
            sentence = f"Its code is identical to {other}."
        else:
            sentence = (
                f"{self.share:.0%} of its code matches {self.other_share:.0%} of {other}, "
                "if names, comments, strings and layout are set aside."
            )
        further = "submission has" if self.also_in == 1 else "submissions have"
        return f"{sentence} {self.also_in:,} more {further} this code too." if self.also_in else sentence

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
    paths: frozenset[str] = attrs.field(repr=False)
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

    def record(self) -> dict[str, Any]:
        """It has no path, since that would be some student's."""
        counts = {"submissions": len(self.holders), "class_size": self.class_size}
        return {"kind": SHARED_CODE, "description": self.description, **counts, "quote": "\n".join(self.lines)}


def quotation(line: str) -> str:
    line = line.strip()
    return line if len(line) <= _LONGEST_QUOTE else f"{line[:_LONGEST_QUOTE]}…"
