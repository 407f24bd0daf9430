"""A file's decoded text, and the submissions and assignments that files belong to."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto
from functools import cached_property

import attrs

from aicd.code.length import filled_positions
from aicd.code.lexing import is_comment, multiline_regions, split_regions
from aicd.scan.values.known import KnownCode

EXCLUDED = "left out by --exclude"
NOTHING_NEW = "no new code: only moved, reformatted or removed lines"

# A comment or string of more lines than this is probably a mistake of the approximate lexer.
_LONGEST_REGION = 200
# Backticks are left out: template strings nest, and the lexer then mistakes the code between them for text.
_RELIABLE_OPENERS = ("/*", '"""', "'''")


class Unjudged(str):
    """A reason for skipping a file that may contain source code, so that the scan is incomplete."""


class Exemptions(Enum):
    """Whether a file's name or header can mark it as vendored or generated."""

    TRUSTED = auto()
    CHECKED = auto()
    """The file's author controls its name and header, so it is scored even if they mark it."""
    NONE = auto()


@attrs.frozen(eq=False, slots=False)
class Document:
    """A file's text, or the reason why it has no code to judge."""

    language: str = ""
    lines: list[str] = attrs.field(factory=list, repr=False)
    places: list[tuple[int | None, int]] | None = attrs.field(default=None, repr=False)
    """For code within a larger file: each line's notebook cell, if any, and its line there, both from 1."""
    path: str = ""
    """The path that reports show. It is never absolute."""
    inner_path: str = ""
    """The path within its project or submission. Exclusion rules look only at this path."""
    own_path: str = ""
    """In a submission, the path starting at the student's own file or folder."""
    real_path: str = attrs.field(default="", repr=False)
    """The absolute path, if it has one. No report may show it."""
    submission: str | None = None
    reason: str | None = None
    """Why the file is skipped. It may still have lines, if a finder asked for them."""
    unread_lines: float = 0
    """About how many lines of its author's code could not be read. It is infinite if that is unknown."""
    exemptions: Exemptions = Exemptions.TRUSTED
    added_lines: list[range] | None = None
    """In a change, the zero-based positions of the added lines, which are the only ones to judge."""
    kept: Sequence[int] | None = attrs.field(default=None, repr=False)
    """The positions of the lines that `without` kept."""

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def judged(self) -> Sequence[int]:
        """The positions of the lines to judge, with the blank ones among them."""
        return range(len(self.lines)) if self.kept is None else self.kept

    @property
    def judged_lines(self) -> list[str]:
        return self.lines if self.kept is None else [self.lines[at] for at in self.kept]

    @cached_property
    def code(self) -> str:
        """The lines to judge, joined into one string."""
        return "\n".join(self.judged_lines) + "\n"

    def place(self, position: int) -> tuple[int | None, int]:
        """Return a line's notebook cell, if any, and its number as an editor shows it."""
        return self.places[position] if self.places else (None, position + 1)

    def bare_lines(self) -> list[str]:
        """Return all of its lines without their comments."""
        pieces = split_regions(self.text, self.language)
        for at in range(1, len(pieces), 2):
            if is_comment(pieces[at - 1], pieces[at]):
                pieces[at] = "\n" * pieces[at].count("\n")
        return [line.rstrip() for line in "".join(pieces).split("\n")]

    def without(self, known: KnownCode) -> "Document":
        """Return a copy that leaves out known code, such as starter code, and lines that the change didn't add."""
        left_out = known.find(self.lines, self.language) if known else set()
        if self.added_lines is not None:
            left_out |= set(filled_positions(self.lines)).difference(*self.added_lines)
        if not left_out:
            return self
        # Half of a comment or a string would turn the prose after it into code, or the code into prose.
        for region in multiline_regions(self.lines, self.language, _RELIABLE_OPENERS):
            if len(region) <= _LONGEST_REGION and (region[0] in left_out or region[-1] in left_out):
                left_out.update(region)
        kept, keeping = [], False
        for at, line in enumerate(self.lines):
            keeping = at not in left_out if line.strip() else keeping
            if keeping:
                kept.append(at)
        while kept and not self.lines[kept[-1]].strip():
            kept.pop()
        return attrs.evolve(self, kept=kept)


@attrs.frozen(eq=False)
class Submission:
    """What one student or group handed in, or one AI answer."""

    name: str
    documents: tuple[Document, ...]
    ids: tuple[str, ...] = ()
    """Its students' ids that stay the same from one assignment to the next: the roster's, then the platform's."""
    people: tuple[str, ...] = ()
    """Each student's name, from the roster or from the file names. It is empty for an anonymous submission."""
    is_absent: bool = False
    """Whether it stands for a student on the roster who handed in nothing."""


@attrs.frozen(eq=False)
class Assignment:
    """A class's submissions and everything they are compared with. A project is one unnamed submission."""

    submissions: tuple[Submission, ...]
    answers: tuple[Submission, ...] = ()
    """AI answers to the task."""
    reference: tuple[Submission, ...] = ()
    """Submissions that are known to be human."""
    known: tuple[Submission, ...] = ()
    """Solutions from the web or from earlier years."""
    starter: KnownCode = attrs.Factory(lambda: KnownCode(()))


def documents_of(submissions: Iterable[Submission]) -> list[Document]:
    return [document for submission in submissions for document in submission.documents]
